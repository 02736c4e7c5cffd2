"""The changes that `opgen breaking` reports."""

from opgen.diagnostics import LintRule

REMOVED_OPERATOR = LintRule(
    "removed-operator",
    "error",
    "An operator is gone, or has another op type. Saved graphs name their nodes by op type, and the aclnn API is "
    "named after it. Moving a spec or its folder is safe while the op type stays.",
)
REMOVED_PORT = LintRule(
    "removed-port",
    "error",
    "An input or output is gone. GE refuses a saved graph that has more outputs than the prototype, or that uses an "
    "input which the prototype lacks, and the aclnn API loses a parameter.",
)
RENAMED_PORT = LintRule(
    "renamed-port",
    "error",
    "An input or output has another name. GE compares a saved node's ports with the prototype's by name, place by "
    "place, and refuses the graph at the first difference.",
)
MOVED_PORT = LintRule(
    "moved-port",
    "error",
    "Inputs or outputs are in another order, or a new one stands before an old one. Saved graphs, the aclnn API and "
    "compiled kernels all go by position. Add new ports at the end.",
)
RETYPED_PORT = LintRule(
    "retyped-port",
    "error",
    "A port is passed in another way. GE refuses any change among required, optional and dynamic inputs, even from "
    "required to optional. `scalar` and `value_depend` change the parameter's type in the aclnn API.",
)
ADDED_REQUIRED_PORT = LintRule(
    "added-required-port",
    "error",
    "A new input or output is not optional. Saved graphs and existing callers have no tensor for it.",
)
ADDED_OPTIONAL_OUTPUT = LintRule(
    "added-optional-output",
    "warning",
    "An optional output was appended. Saved graphs still load, but `REG_OP` has no optional outputs, so a graph built "
    "with the new prototype is refused where the old one is installed, even if it leaves the output unused.",
)
REMOVED_ATTR = LintRule(
    "removed-attr",
    "error",
    "An attr is gone, or has become private. GE refuses a saved graph that sets it, and the aclnn API loses a "
    "parameter. Where a private attr is gone, what a saved graph says of it is ignored.",
)
RENAMED_ATTR = LintRule(
    "renamed-attr",
    "error",
    "An attr has another name. GE compares a saved node's attr names with the prototype's, place by place, and "
    "refuses the graph at the first difference.",
)
MOVED_ATTR = LintRule(
    "moved-attr",
    "error",
    "Attrs are in another order, or a new one stands before an old one. Inference, tiling and the aclnn API read "
    "attrs by position. Add new attrs at the end.",
)
RETYPED_ATTR = LintRule(
    "retyped-attr",
    "error",
    "An attr has another type. Saved graphs and existing callers hold values of the old one.",
)
ADDED_REQUIRED_ATTR = LintRule(
    "added-required-attr",
    "error",
    "A new attr is required, or an optional one has become so. GE fills in an attr that a saved graph lacks only "
    "where the prototype has a default.",
)
CHANGED_DEFAULT = LintRule(
    "changed-default",
    "error",
    "An attr has another default. GE fills in the installed prototype's default when it loads a graph, so a graph "
    "that leaves the attr out silently computes something else.",
)
DROPPED_CHOICE = LintRule(
    "dropped-choice", "error", "An attr refuses a value that it used to accept, since its `choices` are narrower."
)
DROPPED_DTYPE = LintRule(
    "dropped-dtype",
    "error",
    "The prototype refuses a dtype that a port used to accept, or two ports that could differ in dtype must now agree.",
)
DROPPED_FORMAT = LintRule(
    "dropped-format",
    "error",
    "A port refuses a format that it used to accept, or two ports that could differ in format must now agree.",
)
DROPPED_ROW = LintRule(
    "dropped-row",
    "error",
    "A SoC has lost a combination of dtypes and formats. No binary is built for it any longer, so calls that used it "
    "fail. The order of rows does not count.",
)
DROPPED_SOC = LintRule(
    "dropped-soc", "error", "The operator is no longer built for a SoC, so every call on that chip fails."
)
DROPPED_ORIGIN = LintRule(
    "dropped-origin",
    "error",
    "`frameworks` no longer names an operator of TensorFlow or ONNX, or one of its opsets. GE's parser then refuses "
    "the models that have it, or takes another operator for it.",
)
REMAPPED_ATTR = LintRule(
    "remapped-attr",
    "error",
    "An attr is read from another attr of a TensorFlow or ONNX node, or no longer read; or `defaults` or `formats` "
    "gives it or a port something else. The same model then gives another graph, or none.",
)
KEPT_FILE_CHANGED = LintRule(
    "kept-file-changed",
    "warning",
    "A def, prototype, binary.json, plugin or aclnn header that opgen does not generate has changed or is gone. "
    "`opgen breaking` compares specs, so it cannot say whether that breaks saved graphs or callers.",
)
NOT_COMPARED = LintRule(
    "not-compared",
    "warning",
    "The earlier version of a spec has errors, or that of a project has no specs, so `opgen breaking` cannot say what "
    "has changed.",
)
