"""PyTorch's types for dtypes and for each form of parameter."""

from dataclasses import dataclass

from opgen.spec.model import Operator

_PASSABLE = {
    "float32": "Float",
    "float16": "Half",
    "bfloat16": "BFloat16",
    "double": "Double",
    "bool": "Bool",
    "int8": "Char",
    "uint8": "Byte",
    "int16": "Short",
    "int32": "Int",
    "int64": "Long",
    "complex32": "ComplexHalf",
    "complex64": "ComplexFloat",
    "complex128": "ComplexDouble",
}
# ACLNN_CMD's table of dtypes ends before these, and reads them as float32.
_META_ONLY = {
    "uint16": "UInt16",
    "uint32": "UInt32",
    "uint64": "UInt64",
    "float8_e5m2": "Float8_e5m2",
    "float8_e4m3fn": "Float8_e4m3fn",
}
SCALAR_TYPES = _PASSABLE | _META_ONLY
"""The enumerators of `at::ScalarType`, by dtype."""


@dataclass(frozen=True)
class Form:
    schema: str
    given: str
    """The C++ type that PyTorch passes."""
    passed: str
    """The type in `Call`. `ACLNN_CMD` converts an argument by its exact type, and passes any other as it is."""
    storage: str = ""
    """What must hold the items while `passed` points at them."""


FORMS = {
    "tensor": Form("Tensor", "at::Tensor", "at::Tensor"),
    "tensors": Form("Tensor[]", "at::TensorList", "at::TensorList"),
    "integers": Form("int[]", "at::IntArrayRef", "at::IntArrayRef"),
    "int": Form("int", "int64_t", "int64_t"),
    "float": Form("float", "double", "double"),
    "bool": Form("bool", "bool", "bool"),
    "dtype": Form("ScalarType", "at::ScalarType", "int64_t"),
    "string": Form("str", "std::string", "const char*"),
    "list_int": Form("int[]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_dtype": Form("int[]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_float": Form("float[]", "std::vector<double>", "at::ArrayRef<float>", storage="std::vector<float>"),
    "list_bool": Form("bool[]", "c10::List<bool>", "at::ArrayRef<bool>", storage="c10::SmallVector<bool>"),
}


def scalar_types(op: Operator) -> dict[str, str]:
    """Those that a call can name. Older releases of PyTorch lack the later ones, so no more are listed."""
    named = {dtype for port in op.ports for dtype in port.dtype.values}
    if any(attr.type == "dtype" for attr in op.attrs):
        named |= _PASSABLE.keys()
    return {dtype: scalar for dtype, scalar in SCALAR_TYPES.items() if dtype in named}


def has_meta_only_dtype(op: Operator) -> bool:
    return not _META_ONLY.keys().isdisjoint(scalar_types(op))
