"""PyTorch's types for each form of parameter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    schema: str
    python: str
    given: str
    """The C++ type that PyTorch passes."""
    passed: str
    """What `ACLNN_CMD` gets. It converts an argument by its exact type, and passes any other as it is."""
    storage: str = ""
    """What must hold the items while `passed` points at them."""


FORMS = {
    "tensor": Form("Tensor", "torch.Tensor", "at::Tensor", "at::Tensor"),
    "tensors": Form("Tensor[]", "Sequence[torch.Tensor]", "at::TensorList", "at::TensorList"),
    "integers": Form("int[]", "Sequence[int]", "at::IntArrayRef", "at::IntArrayRef"),
    "int": Form("int", "int", "int64_t", "int64_t"),
    "float": Form("float", "float", "double", "double"),
    "bool": Form("bool", "bool", "bool", "bool"),
    "dtype": Form("ScalarType", "torch.dtype", "at::ScalarType", "int64_t"),
    "string": Form("str", "str", "std::string", "const char*"),
    "list_int": Form("int[]", "Sequence[int]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_dtype": Form("int[]", "Sequence[int]", "std::vector<int64_t>", "at::IntArrayRef"),
    "list_float": Form(
        "float[]", "Sequence[float]", "std::vector<double>", "at::ArrayRef<float>", storage="std::vector<float>"
    ),
    "list_bool": Form(
        "bool[]", "Sequence[bool]", "c10::List<bool>", "at::ArrayRef<bool>", storage="c10::SmallVector<bool>"
    ),
}
