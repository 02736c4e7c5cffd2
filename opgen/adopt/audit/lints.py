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
    "A prototype or binary.json names another op type than the def beside it. CANN joins these files by op type. A "
    "prototype that a graph pass in the folder turns into the def's operator is not reported.",
)
PORT_MISMATCH = LintRule(
    "port-mismatch",
    "error",
    "The def has other ports than the prototype or a binary.json, or has them in another order. Kernels and tiling "
    "take ports by position, GE finds no kernel for a node with a port that the def lacks, and the kernel compiler "
    "refuses an entry with another number of ports. A SoC's override of a name that the def lacks adds a port, and is "
    "reported too. It is a warning for an AI CPU def, whose kernel takes its ports from the node.",
)
PORT_NAME_MISMATCH = LintRule(
    "port-name-mismatch",
    "warning",
    "The port at one position has another name in the def than in the prototype or a binary.json. GE then matches it "
    "by position. It is an error for a prototype with dynamic ports, which GE can match only by name. It is also one "
    "where the entries of a binary.json differ in the name and the aclnn API is derived from the def: the build then "
    "leaves the operator out of `binary_info_config.json`, where that API looks for it.",
)
PORT_KIND_MISMATCH = LintRule(
    "port-kind-mismatch",
    "error",
    "A port is required, optional or dynamic in the def, and something else in the prototype or a binary.json. A "
    "graph may then leave out what the kernel needs, and a binary's lookup key, which holds no optional port, differs "
    "from the call's. It is a warning where the prototype requires what the def leaves optional, where the binaries "
    "have a `simplified_key` of their own, where only the `paramType` of a single tensor says dynamic, and for an AI "
    "CPU def. Required against optional in a binary.json is also a warning where the aclnn API is written by hand, "
    "since such an API takes the kinds from the binaries. `REG_OP` has no optional output, so that difference is not "
    "reported.",
)
ATTR_MISMATCH = LintRule(
    "attr-mismatch",
    "error",
    "The def has other attrs than the prototype or a binary.json, or has them in another order. Tiling and inference "
    "read attrs by position: the prototype's in a graph, and the def's in an aclnn call. It is a warning where one of "
    "them only lacks optional attrs at the end, unless that is the prototype and inference or tiling is known to need "
    "them. The kernel compiler orders a binary.json's attrs by name and fills in the optional ones, so there it is an "
    "error only for a missing required attr, or for more attrs than the def has.",
)
ATTR_NAME_MISMATCH = LintRule(
    "attr-name-mismatch",
    "error",
    "The attr at one position has another name in the def than in the prototype or a binary.json. GE looks the def's "
    "attrs up on the node by name, and refuses the node or takes the default. In a binary.json it is a warning: the "
    "usual lookup key holds no attr.",
)
ATTR_KIND_MISMATCH = LintRule(
    "attr-kind-mismatch",
    "warning",
    "An attr is optional in the prototype and required in the def, or the reverse. In the def it stays required, "
    "default or not, until it is marked `AttrType(OPTIONAL)`. No graph notices, since GE gives every node the "
    "prototype's defaults before it looks for the def's required attrs.",
)
ATTR_TYPE_MISMATCH = LintRule(
    "attr-type-mismatch",
    "error",
    "An attr has another type in the def than in the prototype or a binary.json. GE reads the node's attr as the "
    "def's type, and tiling gets another type from a graph than from an aclnn call. In a binary.json it is a warning: "
    "the build takes the type from the def. `Type` in the prototype is `Int` elsewhere, and is not reported.",
)
ATTR_DEFAULT_MISMATCH = LintRule(
    "attr-default-mismatch",
    "error",
    "An optional attr has another default in the def than in the prototype, so one of them is wrong. A graph that "
    "leaves the attr out computes with the prototype's. The def's is used only by an aclnn API that is derived from "
    "the def, for a string or list that is null. So it is an error for such an attr, and where the prototype's "
    "comment promises the def's default. Otherwise it is a warning, as it also is where the def states no default, "
    "and where two floats differ only by rounding.",
)
DTYPE_NOT_IN_PROTOTYPE = LintRule(
    "dtype-not-in-prototype",
    "warning",
    "The def has a kernel for a dtype that the prototype does not list for that port. GE keeps a port's list as text "
    "that it never parses, so this misleads only readers. It is an error where the list is in a `DATATYPE` clause, "
    "which GE's dtype inference enforces. A wider prototype is fine.",
)
RAGGED_UNKNOWN_SHAPE_FORMAT = LintRule(
    "ragged-unknown-shape-format",
    "error",
    "An `UnknownShapeFormat` list does not have one entry for each row. `op_build` writes it to the op-info file as "
    'it is. GE then stops with "Inconsistent format size" while it loads that file, which takes the file\'s other '
    "operators with it.",
)
REPEATED_ROW = LintRule(
    "repeated-row",
    "warning",
    "A def or binary.json has the same row twice. Often one of them was meant to be another row.",
)
BINARY_ROW_NOT_IN_DEF = LintRule(
    "binary-row-not-in-def",
    "warning",
    "A binary.json builds a kernel for dtypes or formats that are not a row of the def for that SoC. The build "
    "compiles it without looking at the def, and no call that the def accepts reaches it. Where it was meant for a "
    "row of the def, that row is reported as `def-row-without-binary`.",
)
DEF_ROW_WITHOUT_BINARY = LintRule(
    "def-row-without-binary",
    "error",
    "No entry of the SoC's binary.json serves a row of the def, so an aclnn call with that row fails with "
    '"Cannot find bin of op". An API that is written by hand may refuse or convert such a call, and GE compiles the '
    "kernel for a graph. There it is a warning, unless the L0 function lists a dtype of the row that no binary has. "
    "`DtypeByte`, the format match modes and optional ports are taken into account.",
)
REPEATED_BIN_FILENAME = LintRule(
    "repeated-bin-filename",
    "error",
    "Two entries of a binary.json have the same `bin_filename`, so one kernel overwrites the other.",
)
WRONG_INDEX = LintRule(
    "wrong-index",
    "warning",
    "The `index` of a tensor in a binary.json is not its position. The kernel compiler and the runtime go by "
    "position. It is an error where the entries differ in it and the aclnn API is derived from the def: the build "
    "then leaves the operator out of `binary_info_config.json`, where that API looks for it.",
)
SOC_MISMATCH = LintRule(
    "soc-mismatch",
    "error",
    "The def, the folders under `op_host/config` and CMakeLists.txt name different SoCs. The build leaves out the "
    "tiling in the `arch` folder for a SoC that CMakeLists.txt lacks. It builds nothing for a config folder whose SoC "
    "the def misnames. The rest are warnings, such as a folder that is left over or has an old name: the build then "
    "derives the binaries from the def.",
)
INI_SECTION_MISMATCH = LintRule(
    "ini-section-mismatch",
    "error",
    "A simplified_key.ini has no section for this operator, so the build ignores what it sets. It is a warning where "
    "it only sets mode 0, which is also the fallback.",
)
ASCENDC_CONFIG_MISMATCH = LintRule(
    "ascendc-config-mismatch",
    "warning",
    "The operator's entry in the repo's `ascendc_config.json` lists other SoCs than the def. The build applies the "
    "entry's `auto_sync`, `impl_mode` and `compile_options` only on the SoCs that its line names, in `compute_units` "
    "or elsewhere, as it finds the entry with grep. So it is an error where the entry is not on one line. An operator "
    "needs no entry, and `add_kernel_sources` in its CMakeLists.txt takes the place of one.",
)
OP_LIST_MISMATCH = LintRule(
    "op-list-mismatch",
    "warning",
    "The repo's operator list, `op_list.md`, lacks an operator with an AI Core def, or has it only on the AI CPU. The "
    "build does not read the list. Operators under `experimental` and `examples` are not expected in it.",
)
README_NAME = LintRule(
    "readme-name",
    "warning",
    "The README's parameter table names a port or attr that the operator does not have. A table that describes the "
    "aclnn API is not reported, nor is one about something else, such as settings or the symbols of a formula.",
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
    "The baseline file is damaged, for example by a merge, or was written by a newer opgen.",
    fatal=True,
)
