"""The lint rules for specs and settings."""

from opgen.diagnostics import LintRule

ENCODING = LintRule(
    "encoding",
    "error",
    "The file is not UTF-8, nor UTF-16 with a BOM. Encodings such as GBK cannot be told apart reliably, so save the "
    "file as UTF-8.",
    fatal=True,
)
YAML_SYNTAX = LintRule(
    "yaml-syntax",
    "error",
    "The file is not one YAML document. The usual causes are a tab in the indentation, and a rule or a sentence that "
    "holds `: ` or `[` and needs quotes.",
    fatal=True,
)
UNQUOTED_COMMA = LintRule(
    "unquoted-comma",
    "error",
    "A rule or a sentence inside `{...}` or `[...]` was cut at a comma. YAML splits there, so quote the text or write "
    "it on a line of its own.",
    fatal=True,
)
LIMIT_EXCEEDED = LintRule(
    "limit-exceeded",
    "error",
    "The input is larger than opgen accepts. The limits on file size, nesting, alias expansion, rows and rule size lie "
    "far above real operators, and keep a mistake from hanging a hook.",
    fatal=True,
)
UNSUPPORTED_VERSION = LintRule(
    "unsupported-version",
    "error",
    "The file's `version` is one that this release does not know. Upgrade opgen.",
    fatal=True,
)
UNKNOWN_KEY = LintRule(
    "unknown-key",
    "error",
    "A key has no meaning where it stands. Top-level keys that start with `x-` are free for your own use, such as "
    "holding anchors.",
)
DUPLICATE_KEY = LintRule(
    "duplicate-key",
    "error",
    "A key is given twice in one map. Most YAML readers silently keep the last, which loses a port or a row.",
    fatal=True,
)
MISSING_KEY = LintRule("missing-key", "error", "A key that is needed here is absent.", fatal=True)
WRONG_TYPE = LintRule(
    "wrong-type",
    "error",
    "A value is not of the type that its key expects. Scalars are read as that type, so `1e-6` is a float on a float "
    "attr and `no` is text on a string attr.",
    fatal=True,
)
INVALID_VALUE = LintRule("invalid-value", "error", "A value is not one of those that its key allows.", fatal=True)
UNKNOWN_DTYPE = LintRule(
    "unknown-dtype",
    "error",
    "A dtype does not exist. `REG_OP` turns dtype lists into strings, so a misspelt one compiles and fails only when "
    "a graph is built.",
    fatal=True,
)
UNKNOWN_FORMAT = LintRule("unknown-format", "error", "A format is not one of `ge::Format`.", fatal=True)
UNKNOWN_SOC = LintRule(
    "unknown-soc",
    "error",
    "A SoC is not one that CANN builds for. `AddConfig` accepts any text, and the operator is then missing on the "
    "chip that was meant. Switch this off for a chip that is newer than your opgen.",
)
RENAMED_SOC = LintRule(
    "renamed-soc", "warning", "A SoC goes by a name that CANN has replaced. Current builds do not select the old one."
)
UNKNOWN_NAME = LintRule(
    "unknown-name",
    "error",
    "A name refers to no port, attr, variable, `let` or function. In a def, a misspelt port in a SoC's settings "
    "silently adds a port.",
    fatal=True,
)
DUPLICATE_NAME = LintRule(
    "duplicate-name",
    "error",
    "One name is declared twice. Inputs, outputs, attrs and `let` share their names, except for an in-place output. "
    "CANN's library silently merges two ports of one name.",
    fatal=True,
)
DUPLICATE_VALUE = LintRule(
    "duplicate-value", "warning", "A list names one value twice, perhaps in two spellings. It counts once."
)
INVALID_NAME = LintRule(
    "invalid-name",
    "error",
    "A name cannot serve as a C++ identifier or as a folder inside the output folder.",
    fatal=True,
)
RESERVED_NAME = LintRule(
    "reserved-name",
    "error",
    "A name is a C++ keyword, or collides with a generated one. CANN's library accepts it, and the kernel entry or the "
    "aclnn API then fails to compile.",
)
DUPLICATE_ROW = LintRule(
    "duplicate-row",
    "error",
    "Two entries of `rows` yield the same combination. CANN accepts it, and builds the same binary twice.",
)
ROW_OUTSIDE_PROTOTYPE = LintRule(
    "row-outside-prototype",
    "error",
    "A row gives a variable a value that the prototype does not accept, so no graph can reach that kernel.",
)
UNUSED_NAME = LintRule(
    "unused-name", "warning", "A variable or a `let` is never used, which often means that another was named instead."
)
KIND_WITHOUT_KEY = LintRule(
    "kind-without-key",
    "warning",
    "A spec's `generate.also` asks for a kind of file that needs a key which the spec lacks, so none is written.",
)
DEFAULT_OUTSIDE_CHOICES = LintRule(
    "default-outside-choices",
    "error",
    "An attr's default is not among its `choices`, so every call that leaves the attr out is refused.",
)
ATTR_NOT_IN_DEF = LintRule(
    "attr-not-in-def",
    "error",
    "An attr of a type that `OpDef` lacks stands before other attrs. It is left out of the def, and since attrs are "
    "read by position, those after it would be misread.",
)
INVALID_PRIVATE_ATTR = LintRule(
    "invalid-private-attr",
    "error",
    "A private attr lacks a default, has a type that `PrivateAttr` does not take, stands before another attr, or is "
    "used where only the def's attrs can be. GE appends private attrs to those of the prototype, and refuses a node "
    "that lacks one without a default. No def, binary or API knows them.",
    fatal=True,
)
CONFLICTING_SETTINGS = LintRule(
    "conflicting-settings",
    "error",
    "Two settings contradict each other, or one needs another that is absent. CANN's library would drop one silently, "
    "or `op_build` would fail.",
    fatal=True,
)
FORMAT_FORCED_TO_ND = LintRule(
    "format-forced-to-nd",
    "error",
    "A value-dependent or scalar input has a format other than ND. CANN's library silently replaces it with ND.",
)
VALUE_DEPEND_DTYPES = LintRule(
    "value-depend-dtypes",
    "warning",
    "A value-dependent input has dtypes for which `op_build` cannot generate an aclnn API. They must be all float32, "
    "all bool or all integers, and each integer row needs an int64 twin. A new CMake starter then derives none. Where "
    "that is meant, say `value_depend: undeclared`, or switch this off if the def must have `ValueDepend`.",
)
KEY_DTYPE = LintRule(
    "key-dtype",
    "error",
    "A `dtype` argument of the tiling key takes a dtype that CANN's kernel compiler has no template argument for, such "
    "as complex128. Host code compiles and its tests pass, but no kernel for that key can be built.",
)
RULE_SYNTAX = LintRule(
    "rule-syntax", "error", "A rule is not a Python expression, or uses syntax that rules lack.", fatal=True
)
RULE_TYPE = LintRule(
    "rule-type",
    "error",
    "A rule combines values of the wrong types, or gives a result that its key cannot use.",
    fatal=True,
)
DEAD_COMPARISON = LintRule(
    "dead-comparison",
    "warning",
    "A rule compares with a value that no call can give: text outside an attr's `choices`, a dtype that the input "
    "lacks, a `soc` that is none of the operator's, or -1 or -2 for a dim. Inside a rule an unknown dim is not a "
    "number, and needs no test.",
)
UNGUARDED_OPTIONAL = LintRule(
    "unguarded-optional",
    "warning",
    "A rule always reads an optional input, so it refuses every call that leaves the input out. Test `bias is None` "
    "first. If the input must be given all the same, say so with the check `bias is not None`.",
)
NEGATIVE_DIM = LintRule(
    "negative-dim",
    "error",
    "A shape rule has a negative number as a dim, which refuses the call. -1 and -2 mean unknown only in the shapes "
    "that come in and go out; in a rule, that is `unknown`.",
)
UNREADABLE_REFERENCE = LintRule(
    "unreadable-reference",
    "error",
    "The file that `reference` names cannot be read. `run` and `test` execute it, and `generate` copies it beside "
    "golden.py. The path is relative to the spec's folder, and the file is UTF-8.",
    fatal=True,
)
UNREADABLE_ATTR = LintRule(
    "unreadable-attr",
    "error",
    "Shape inference, tiling or a kernel would read the items of a `list_dtype` attr. A graph stores them in 32 bits "
    "and aclnn in 64, and the context does not say which. Generated code reads 32, so switch this off for an operator "
    "that only graphs call.",
)
INVALID_CASE = LintRule(
    "invalid-case",
    "error",
    "A case does not describe a call to this operator: a tensor is malformed, or a case that is meant to pass leaves "
    "out something required or uses a dtype that the prototype lacks.",
    fatal=True,
)
