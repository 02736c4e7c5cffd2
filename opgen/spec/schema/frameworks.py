"""The schema of `frameworks`."""

from opgen.spec.schema.parts import attr_value, either, integer, list_of, named, one_or_more, record, text

MAX_OPSET = 1000

_TF_OP = text("An op type of TensorFlow.")
_DEFAULTS = named(
    "For an attr of this operator, its value where a node does not give it. With `null`, such a node is refused.",
    either("A value of the attr, or `null`.", attr_value(""), {"type": "null"}),
)
_TENSORFLOW = either(
    "The TensorFlow operators that become this one: an op type, a list of them, or a map that says more.",
    _TF_OP,
    list_of("", _TF_OP),
    record(
        "",
        {
            "op": one_or_more("The op type in TensorFlow, or several.", _TF_OP),
            "attrs": named(
                "For an attr of this operator, its name in TensorFlow where that differs. With `null` it is not read "
                "from the node, and keeps its default. For a dynamic port, TensorFlow's attr that counts its tensors, "
                "if that is not `N`.",
                {"description": "An attr of the TensorFlow operator, or `null`.", "type": ["string", "null"]},
            ),
            "defaults": _DEFAULTS,
            "formats": named("For a required port, the format of the node's tensor.", text("A format, such as NHWC.")),
        },
        ("op",),
    ),
)

_ONNX_ORIGIN = record(
    "An ONNX operator that becomes this one.",
    {
        "op": text("The op type in ONNX."),
        "opsets": list_of("The first and the last opset, as in `[6, 22]`.", integer("An opset.", 1, MAX_OPSET)),
        "domain": text("The operator's domain. Default: `ai.onnx`."),
        "attrs": named(
            "For an attr of this operator, its name in ONNX where that differs. With `null` it is not read from the "
            "node, and keeps its default.",
            {"description": "An attr of the ONNX operator, or `null`.", "type": ["string", "null"]},
        ),
        "defaults": _DEFAULTS,
    },
    ("op", "opsets"),
)

FRAMEWORKS = record(
    "The operators of other frameworks that become this one when CANN reads a model.",
    {
        "tensorflow": _TENSORFLOW,
        "onnx": either(
            "The ONNX operator that becomes this one, as `{op, opsets}`, or a list of them.",
            _ONNX_ORIGIN,
            list_of("", _ONNX_ORIGIN),
        ),
    },
)
