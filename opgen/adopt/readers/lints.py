"""Faults that a reader sees in one file by itself."""

from opgen.diagnostics import LintRule

NO_SUCH_DTYPE = LintRule(
    "no-such-dtype",
    "error",
    "A def, prototype or binary.json names a dtype that GE does not have. The def, a `DATATYPE` clause or an attr's "
    "default then does not compile, and the binary serves no call. In a port's list it is a warning: `REG_OP` turns "
    "that list into a string, which GE never parses.",
)
NO_SUCH_FORMAT = LintRule(
    "no-such-format",
    "error",
    "A def or binary.json names a format that GE does not have. No call can match that row.",
)
REJECTED_CALL = LintRule(
    "rejected-call",
    "error",
    "CANN's `OpDef` library logs an error for this call and goes on without it. Examples are an empty list, "
    "`DataType` together with `DataTypeList`, a repeat in a `DataTypeList`, and `Follow` of a port that is not an "
    "input.",
)
MISALIGNED_LISTS = LintRule(
    "misaligned-lists",
    "error",
    "The `DataType` and `Format` lists of a SoC differ in length. They are the columns of one table, so CANN's "
    "library drops every row of that SoC.",
)
INCOMPLETE_PORT = LintRule(
    "incomplete-port",
    "error",
    "A port of a def resolves to no dtypes or no formats, which crashes `op_build`. A per-SoC override replaces the "
    "port's lists even where it states none, so it must restate the whole port.",
)
REPEATED_DECLARATION = LintRule(
    "repeated-declaration",
    "warning",
    "A def declares a port or attr, or adds a SoC, a second time. CANN's library merges the ports or attrs into one, "
    "and keeps only the later config of a SoC.",
)
MALFORMED_CLAUSE = LintRule(
    "malformed-clause",
    "error",
    "A `REG_OP` chain has a clause that GE does not have, arguments of the wrong form, a repeated name or an end "
    "that names another operator.",
)
MALFORMED_DTYPE_LIST = LintRule(
    "malformed-dtype-list",
    "warning",
    "The dtype list of a `REG_OP` port has wrong punctuation. It compiles only because `REG_OP` "
    "turns it into a string.",
)
INVALID_JSON = LintRule(
    "invalid-json",
    "error",
    "A binary.json is not JSON, lacks a key that the build needs, or has a value of the wrong type. It is a warning "
    "for `index`, which nothing reads.",
)
REPEATED_JSON_KEY = LintRule(
    "repeated-json-key",
    "error",
    "An object in a binary.json has a key twice, and the build reads only the last value. It is a warning where both "
    "values are equal, and for `bin_filename` and `index`, by which no call is matched.",
)
UNKNOWN_JSON_KEY = LintRule(
    "unknown-json-key",
    "error",
    "A binary.json has a key that the build does not read. It is an error where the key is close to a known one that "
    "the object lacks, since that setting is lost, and in a tensor, for which the kernel compiler then writes no "
    "lookup key. Otherwise it is a warning.",
)
CONDITIONAL_SOC = LintRule(
    "conditional-soc",
    "warning",
    "A def adds a SoC under an `#if` whose macro only the build defines. opgen reads the def without that macro, so "
    "`audit` does not check the SoC, and `import` leaves it out of the spec and does not adopt the def.",
)
