"""The functions that `value` may call. The NumPy runtime and the kernel compilers key on this table.

Names, parameter order and keywords are NumPy's. Operators compile to these functions too: `a + b` is `add(a, b)`.
"""

from typing import Literal, NamedTuple

ParameterKind = Literal["tensor", "tensors", "int", "ints", "int or ints", "pairs", "number", "bool", "dtype"]


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind = "tensor"
    default: str | None = None
    """NumPy's default, as Python text. None for a required parameter."""


class ValueFunction(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    elementwise: bool = False
    """Each element of the result depends only on the same element of the broadcast operands."""
    gives_tuple: bool = False


def _each(names: str, *parameters: Parameter, elementwise: bool = False) -> list[ValueFunction]:
    return [ValueFunction(name, parameters, elementwise) for name in names.split()]


_A = Parameter("a")
_B = Parameter("b")
_SHAPE = Parameter("shape", "int or ints")
_DTYPE = Parameter("dtype", "dtype", "None")
_AXIS = Parameter("axis", "int", "None")
_FIRST_AXIS = Parameter("axis", "int", "0")
_LAST_AXIS = Parameter("axis", "int", "-1")
_AXES = Parameter("axis", "int or ints", "None")
_KEEPDIMS = Parameter("keepdims", "bool", "False")

_UNARY = """
    negative abs sign square reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sigmoid erf
    sin cos tan arcsin arccos arctan sinh cosh tanh floor ceil trunc rint
    isnan isinf isfinite logical_not invert real imag conj
"""
_BINARY = """
    add subtract multiply divide floor_divide remainder fmod power maximum minimum arctan2
    equal not_equal less less_equal greater greater_equal logical_and logical_or logical_xor
    bitwise_and bitwise_or bitwise_xor left_shift right_shift
"""

_TABLE = (
    *_each(_UNARY, _A, elementwise=True),
    *_each(_BINARY, _A, _B, elementwise=True),
    *_each("where", Parameter("condition"), _A, _B, elementwise=True),
    *_each("clip", _A, Parameter("min"), Parameter("max"), elementwise=True),
    *_each("astype", _A, Parameter("dtype", "dtype"), elementwise=True),
    *_each("zeros_like ones_like", _A, elementwise=True),
    *_each("full_like", _A, Parameter("fill_value", "number"), elementwise=True),
    *_each("sum prod mean var std max min all any", _A, _AXES, _KEEPDIMS),
    *_each("argmax argmin", _A, _AXIS, _KEEPDIMS),
    *_each("cumsum cumprod", _A, _AXIS),
    *_each("sort argsort", _A, _LAST_AXIS),
    *_each("matmul", _A, _B),
    *_each("take", _A, Parameter("indices"), _AXIS),
    *_each("take_along_axis", _A, Parameter("indices"), Parameter("axis", "int")),
    *_each("transpose", _A, Parameter("axes", "ints", "None")),
    *_each("swapaxes", _A, Parameter("axis1", "int"), Parameter("axis2", "int")),
    *_each("reshape broadcast_to", _A, _SHAPE),
    *_each("expand_dims", _A, Parameter("axis", "int or ints")),
    *_each("squeeze flip", _A, _AXES),
    *_each("roll", _A, Parameter("shift", "int or ints"), _AXES),
    *_each("tile", _A, Parameter("reps", "int or ints")),
    *_each("repeat", _A, Parameter("repeats", "int or ints"), _AXIS),
    *_each("pad", _A, Parameter("pad_width", "pairs"), Parameter("constant_values", "number", "0")),
    *_each("tril triu", _A, Parameter("k", "int", "0")),
    *_each("concatenate stack", Parameter("arrays", "tensors"), _FIRST_AXIS),
    ValueFunction("split", (_A, Parameter("indices_or_sections", "int or ints"), _FIRST_AXIS), gives_tuple=True),
    *_each("zeros ones", _SHAPE, _DTYPE),
    *_each("full", _SHAPE, Parameter("fill_value"), _DTYPE),
    *_each("arange", Parameter("stop", "int")),
)

VALUE_FUNCTIONS = {function.name: function for function in _TABLE}

OTHER_SPELLINGS = {
    "absolute": "abs",
    "acos": "arccos",
    "amax": "max",
    "amin": "min",
    "asin": "arcsin",
    "atan": "arctan",
    "atan2": "arctan2",
    "bitwise_not": "invert",
    "concat": "concatenate",
    "mod": "remainder",
    "pow": "power",
    "round": "rint",
    "true_divide": "divide",
}
"""NumPy's other names for the same functions. Trees hold only the table's."""
