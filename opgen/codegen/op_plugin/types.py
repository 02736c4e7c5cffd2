"""PyTorch's types for each form of parameter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    schema: str
    given: str
    """The C++ type that PyTorch passes."""
    passed: str
    """What `ACLNN_CMD` gets. It converts an argument by its exact type, and passes any other as it is."""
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
