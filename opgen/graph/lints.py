"""What `opgen graph` finds in a model."""

from opgen.diagnostics import LintRule

INVALID_MODEL = LintRule(
    "invalid-model",
    "error",
    """A file is no ONNX model, or its graph cannot be followed.

    That is so where nodes form a cycle, where a tensor has no source or two, and where a tensor's external data is
    missing or lies outside the model's folder.""",
    fatal=True,
)
REFUSED_NODE = LintRule(
    "refused-node",
    "error",
    """A node of a model is no valid call of its operator.

    Its tensors or attrs are outside the prototype of its spec, or fail one of the spec's rules. For a node without a
    spec, ONNX's own inference refuses it.""",
)
NODE_WITHOUT_ROW = LintRule(
    "node-without-row",
    "error",
    """A node runs on the device, but its spec has no row for the node's dtypes and formats on that SoC.

    The prototype accepts the node, so the graph is built. Compiling it then fails, or GE inserts casts.""",
)
NODE_WITHOUT_KERNEL = LintRule(
    "node-without-kernel",
    "warning",
    """A node is neither folded nor moved to the host, but its spec has only a Host CPU form.""",
)
OTHER_SHAPE = LintRule(
    "other-shape-in-model",
    "warning",
    """A model states another dtype or shape for a tensor than the spec of its node infers.

    Either the spec's rule is wrong, or the model was edited after its shapes were written.""",
)
OPSET_WITHOUT_PLUGIN = LintRule(
    "opset-without-plugin",
    "warning",
    """A spec's `frameworks` names a node's operator, but not the model's opset.

    GE's parser looks for the exact opset, so the generated plugin would not convert the node.""",
)
TWO_SPECS = LintRule(
    "two-specs-for-node",
    "warning",
    """Two specs of the project stand for one operator of a model. The first is used.""",
)
NODE_NOT_CHECKED = LintRule(
    "node-not-checked",
    "warning",
    """Part of a model is not checked.

    opgen does not look into subgraphs and functions, and can infer nothing of an operator that neither a spec nor ONNX
    defines. A node whose input then has no dtype is not checked either. Nor is one of ONNX's operators against a spec
    that only shares its op type, and has other attrs or results.""",
)
NOT_FOLDED = LintRule(
    "constant-not-computed",
    "warning",
    """GE would fold a node, but opgen cannot compute it, or its result is beyond opgen's limit for constants.

    The node's place is then `unknown`, and `--save` keeps it.""",
)
NATIVE_DIFFERS = LintRule(
    "native-result-differs",
    "error",
    """With `--native`, a node's kernel or Host CPU code fails, or gives another result than its spec.""",
)
GROUP_NOT_WRITTEN = LintRule(
    "group-not-written",
    "error",
    """`--fuse` does not write a group's spec: another file is in its place, or it would have errors.""",
)
INVALID_SAVED_MODEL = LintRule(
    "invalid-saved-model",
    "warning",
    """ONNX's checker refuses the model that `--save` wrote, for a fault that it has from the original.""",
)
