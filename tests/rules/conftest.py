import pytest

from opgen.rules import Scope


@pytest.fixture
def scope():
    return Scope(
        inputs={
            "x": "required",
            "w": "required",
            "bias": "optional",
            "ts": "dynamic",
            "axes": "required",
            "mean": "required",
        },
        outputs={"y": "required", "parts": "dynamic"},
        attrs={
            "n": "int",
            "dims": "list_int",
            "eps": "float",
            "mode": "string",
            "to": "dtype",
            "from": "bool",
            "table": "tensor",
        },
        input_dtypes={"x": ("float16", "float32"), "axes": ("int32", "int64"), "ts": ("int32",)},
    )
