"""The lint rules for `frameworks`."""

from opgen.diagnostics import LintRule

FRAMEWORK_ATTR_TYPE = LintRule(
    "framework-attr-type",
    "error",
    "An attr is to be read from a node of ONNX or TensorFlow, but what the node holds cannot become its type. ONNX "
    "gives ints, floats, strings and flat lists of them, and an int also serves as a bool or a dtype.",
    fatal=True,
)
UNCONVERTIBLE_NODE = LintRule(
    "unconvertible-node",
    "error",
    "No node of the ONNX operator can become this operator: one side requires an attr that the other lacks, the "
    "numbers of inputs never agree, or a dynamic port is not the last one.",
)
UNKNOWN_TO_FRAMEWORK = LintRule(
    "unknown-to-framework",
    "warning",
    "`frameworks` names what the framework most likely does not have: a misspelt ONNX operator, an attr that ONNX's "
    "operator lacks, an opset before its first, or TensorFlow's usual count `N` for an operator without such an attr.",
)
