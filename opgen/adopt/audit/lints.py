"""Disagreements among the files of an operator folder. Faults within one file are in `readers.lints`."""

from opgen.diagnostics import LintRule

NOT_UNDERSTOOD = LintRule(
    "not-understood",
    "warning",
    "opgen cannot read part of a hand-written file. It does not guess, so the file is left out of the comparisons.",
)
OP_TYPE_MISMATCH = LintRule(
    "op-type-mismatch",
    "error",
    "A prototype or binary.json names another op type than the def beside it. CANN joins these files by op type.",
)
PORT_MISMATCH = LintRule(
    "port-mismatch",
    "error",
    "The def has other ports than the prototype or a binary.json, or has them in another order. Kernels and tiling "
    "take ports by position. A SoC's override of a name that the def lacks adds a port, and is reported too.",
)
PORT_NAME_MISMATCH = LintRule(
    "port-name-mismatch",
    "warning",
    "The port at one position has another name in the def than in the prototype or a binary.json. It is an error for "
    "a prototype with dynamic ports, since GE can then match ports only by name.",
)
PORT_KIND_MISMATCH = LintRule(
    "port-kind-mismatch",
    "error",
    "A port is required, optional or dynamic in the def, and something else in the prototype or a binary.json. "
    "`REG_OP` has no optional output, so that difference is not reported.",
)
ATTR_MISMATCH = LintRule(
    "attr-mismatch",
    "error",
    "The def has other attrs than the prototype or a binary.json, or has them in another order. Tiling and inference "
    "read attrs by position. It is a warning where the def only lacks optional attrs at the end.",
)
ATTR_NAME_MISMATCH = LintRule(
    "attr-name-mismatch",
    "error",
    "The attr at one position has another name in the def than in the prototype or a binary.json. GE looks attrs up "
    "by name. Binaries are matched by position, so there it is a warning.",
)
ATTR_KIND_MISMATCH = LintRule(
    "attr-kind-mismatch",
    "error",
    "An attr is optional in the prototype and required in the def, where it stays required, default or not, until it "
    "is marked `AttrType(OPTIONAL)`. The reverse is a warning: a graph always has the attr.",
)
ATTR_TYPE_MISMATCH = LintRule(
    "attr-type-mismatch",
    "error",
    "An attr has another type in the def than in the prototype or a binary.json. `Type` in the prototype is `Int` "
    "elsewhere, and is not reported.",
)
ATTR_DEFAULT_MISMATCH = LintRule(
    "attr-default-mismatch",
    "error",
    "An optional attr has another default in the def than in the prototype, so the result depends on how the operator "
    "is called. It is a warning where the def states no default, and so holds the type's zero, or where two "
    "floats differ only by rounding.",
)
DTYPE_NOT_IN_PROTOTYPE = LintRule(
    "dtype-not-in-prototype",
    "error",
    "The def has a kernel for a dtype that the prototype does not list for that port. A wider prototype is fine.",
)
RAGGED_UNKNOWN_SHAPE_FORMAT = LintRule(
    "ragged-unknown-shape-format",
    "error",
    "An `UnknownShapeFormat` list does not have one entry for each row. CANN's library does not check it, and writes "
    "it to the op-info file as it is.",
)
REPEATED_ROW = LintRule(
    "repeated-row",
    "warning",
    "A def or binary.json has the same row twice. Often one of them was meant to be another row.",
)
BINARY_ROW_NOT_IN_DEF = LintRule(
    "binary-row-not-in-def",
    "error",
    "A binary.json builds a kernel for dtypes or formats that are not a row of the def for that SoC. It is a "
    "warning where only optional ports differ.",
)
DEF_ROW_WITHOUT_BINARY = LintRule(
    "def-row-without-binary",
    "error",
    'No entry of the SoC\'s binary.json serves a row of the def, so such a call fails with "Cannot find bin of op". '
    "`DtypeByte`, the format match modes and optional ports are taken into account.",
)
REPEATED_BIN_FILENAME = LintRule(
    "repeated-bin-filename",
    "error",
    "Two entries of a binary.json have the same `bin_filename`, so one kernel overwrites the other.",
)
WRONG_INDEX = LintRule(
    "wrong-index",
    "error",
    "The `index` of a tensor in a binary.json is not its position. The build copies it to the index of binaries.",
)
SOC_MISMATCH = LintRule(
    "soc-mismatch",
    "error",
    "The def, the folders under `op_host/config` and CMakeLists.txt name different SoCs. The build skips a SoC that "
    "the def lacks, and leaves out the `arch` folder for one that CMakeLists.txt lacks. The rest are warnings.",
)
INI_SECTION_MISMATCH = LintRule(
    "ini-section-mismatch",
    "error",
    "A simplified_key.ini has no section for this operator, so the build ignores what it sets. It is a warning where "
    "it only sets mode 0, which is also the fallback.",
)
README_NAME = LintRule(
    "readme-name",
    "warning",
    "The README's parameter table names a port or attr that the operator does not have. A table that describes the "
    "aclnn API is not reported.",
)
README_DTYPE = LintRule(
    "readme-dtype",
    "warning",
    "The README's parameter table names a dtype or format that does not exist, or leaves out a dtype that the def has "
    "a kernel for.",
)
BAD_BASELINE = LintRule(
    "bad-baseline",
    "error",
    "The baseline file of `opgen audit` is damaged, for example by a merge, or was written by a newer opgen.",
    fatal=True,
)
