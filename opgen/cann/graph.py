"""What GE, CANN's graph engine, decides by an operator's type. ONNX's names stand beside GE's where they differ."""

HOST_ELEMENTS = 8
"""The most elements in a tensor of a node that GE moves to the host."""

SHAPE_READERS = frozenset({"Shape", "ShapeN", "Rank", "Size", "GatherShapes"})
"""They need only their inputs' shapes. GE folds them where those are known, and otherwise runs them on the host."""

RELABELLERS = frozenset({"Reshape", "Flatten", "ExpandDims", "Squeeze", "Unsqueeze", "Identity"})
"""They change no element, so GE runs them itself, with no kernel."""

_ARITHMETIC = frozenset({"Add", "Sub", "Mul"})
_ARITHMETIC_DTYPES = frozenset(
    {"float16", "float32", "double", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"}
)

CONVOLUTIONS = frozenset({"Conv", "Conv2D", "Conv2DV2", "ExtendConv2D"})
MATMULS = frozenset({"Gemm", "MatMul", "MatMulV2", "MatMulV3", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"})


def folds_by_itself(op_type: str, dtype: str | None) -> bool:
    """Whether GE's own code folds such a node into a constant.

    GE has such code for more op types, but a toolkit's plugins decide which nodes reach it.
    """
    # GE has such code for FlattenV2, but not for Flatten.
    return op_type in RELABELLERS - {"Flatten"} or (op_type in _ARITHMETIC and dtype in _ARITHMETIC_DTYPES)
