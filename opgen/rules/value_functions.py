"""The functions that `value` may call: one record for each, with every back end's spelling.

Names, parameter order and keywords are NumPy's, where it has the function. Operators compile to these functions too:
`a + b` is `add(a, b)`.
"""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from opgen.rules import formulas
from opgen.rules.types import FLOAT

ParameterKind = Literal["tensor", "tensors", "int", "ints", "int or ints", "pairs", "number", "bool", "dtype", "string"]

Promotion = Literal["common", "float", "quotient", "part", "comparison", "logic"]
"""The dtype in which an element is computed, and that of the result.

`common` is the dtype that NumPy promotes the operands to. `float` turns each into a float first, and `quotient` turns
integers into doubles. `part` gives a real number for a complex one. `comparison` gives a bool, and `logic` takes bools.
"""


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind = "tensor"
    default: str | None = None
    """NumPy's default, as Python text. None for a required parameter."""
    choices: tuple[str, ...] = ()
    """For a string."""


class Spelling(NamedTuple):
    """How C++ computes one element.

    `math` is a function of C's library, to which SIMT adds an `f`, and `call` any other function. `bits` is an operator
    whose result is cast back to the dtype. `as` names the value function that does the work. With `unchanged` the
    operand is the result, and with `zero` the result is 0.
    """

    form: Literal["operator", "bits", "math", "call", "as", "unchanged", "zero"]
    text: str = ""


class VectorCall(NamedTuple):
    """An Ascend C call, with the mode of a `Compare` or `Cast`, and a factor that its result is multiplied by."""

    name: str
    mode: str | None = None
    factor: float | None = None


class Element(NamedTuple):
    """How kernels compute an element-wise function. They refuse a family of dtypes that has no spelling."""

    promotion: Promotion = "common"
    floats: Spelling | None = None
    integers: Spelling | None = None
    bools: Spelling | None = None
    complexes: Spelling | None = None
    float2: str | None = None
    """The function for complex numbers in SIMT, which holds them as float2."""
    vector: VectorCall | None = None
    vector_formula: formulas.Formula | None = None
    """How a vector kernel computes it on float32 where Ascend C has no call. It has the same form as `formula`."""
    formula: Callable[..., Any] | None = None
    """In place of spellings: the result, from a function that applies a value function by name, and the operands."""
    is_structural: bool = False
    """Whether lowering has a case of its own for it, because it selects, converts or fills."""
    on_numbers: str | Callable[..., Any] | None = None
    """How tiling computes it on plain numbers: a function of the support library, or a formula like the one above.

    None where that is `formula`, the function of C's library, or else the rules' operation of the same name.
    """


class ValueFunction(NamedTuple):
    name: str
    parameters: tuple[Parameter, ...]
    python: str | None
    """The call in generated Python, with `{}` for the arguments. `_name` is defined in `opgen.runtime.values`.

    None where `formula` is printed instead.
    """
    any_numpy: str | None = None
    """The call that gives the same on NumPy 1.26, if `python` does not."""
    operator: str | None = None
    """Python's operator, for which NumPy reuses its temporaries."""
    element: Element | None = None
    moves: bool = False
    """Whether it only passes elements on, so that its operands are not widened and keep every bit."""
    makes_array: bool = False
    """Whether even plain numbers give an array, which has a dtype of its own."""
    gives_tuple: bool = False
    formula: formulas.Formula | None = None
    """Its definition in other value functions. The result has the shape of the one operand."""

    @property
    def elementwise(self) -> bool:
        """Each element of the result depends only on the same element of the broadcast operands."""
        return self.element is not None

    @property
    def gives_bools(self) -> bool:
        is_test = self.name in ("all", "any", "isnan", "isinf", "isfinite")
        return is_test or (self.element is not None and self.element.promotion in ("comparison", "logic"))


_A = Parameter("a")
_B = Parameter("b")
_SHAPE = Parameter("shape", "int or ints")
_DTYPE = Parameter("dtype", "dtype", "None")
_AXIS = Parameter("axis", "int", "None")
_FIRST_AXIS = Parameter("axis", "int", "0")
_LAST_AXIS = Parameter("axis", "int", "-1")
_AXES = Parameter("axis", "int or ints", "None")
_KEEPDIMS = Parameter("keepdims", "bool", "False")

_UNCHANGED = Spelling("unchanged")
_ZERO = Spelling("zero")
_STRUCTURAL = Element(is_structural=True)
_AS_AND = Spelling("as", "logical_and")
_AS_OR = Spelling("as", "logical_or")


def _structural(on_numbers: Callable[..., Any]) -> Element:
    return Element(is_structural=True, on_numbers=on_numbers)


def _sign(apply: Callable[..., Any], a: Any) -> Any:
    return apply("where", apply("greater", a, 0), 1, apply("where", apply("less", a, 0), -1, apply("abs", a)))


def _call(name: str) -> Spelling:
    return Spelling("call", name)


def _plain(name: str, *parameters: Parameter, python: str | None = None, **facts: Any) -> ValueFunction:
    return ValueFunction(name, parameters, python or f"np.{name}({{}})", **facts)


def _moving(name: str, *parameters: Parameter, **facts: Any) -> ValueFunction:
    return _plain(name, *parameters, moves=True, **facts)


def _reduction(name: str, by: str = "_along") -> ValueFunction:
    return _plain(name, _A, _AXES, _KEEPDIMS, python=f"{by}(np.{name}, {{}})")


def _unary(name: str, element: Element, **facts: Any) -> ValueFunction:
    return _plain(name, _A, element=element, **facts)


def _binary(name: str, operator: str | None, element: Element, any_numpy: str | None = None) -> ValueFunction:
    return _plain(name, _A, _B, operator=operator, element=element, any_numpy=any_numpy or f"_binary(np.{name}, {{}})")


def _activation(formula: formulas.Formula, promotion: Promotion = "float") -> ValueFunction:
    return ValueFunction(formula.__name__, (_A,), None, element=Element(promotion, formula=formula), formula=formula)


def _of_floats(name: str, in_c: str, vector: VectorCall | None = None, **facts: Any) -> ValueFunction:
    return _unary(name, Element("float", Spelling("math", in_c), vector=vector), **facts)


def _composed(name: str, formula: formulas.Formula) -> ValueFunction:
    return _unary(name, Element("float", Spelling("math", name), vector_formula=formula))


def _rounding(name: str, mode: str) -> ValueFunction:
    element = Element("common", Spelling("math", name), _UNCHANGED, _UNCHANGED, vector=VectorCall("Cast", mode))
    return _unary(name, element, any_numpy=f"_rounded(np.{name}, {{}})")


def _arithmetic(symbol: str, stem: str, vector: str | None, bools: Spelling | None = None) -> Element:
    plain = Spelling("operator", symbol)
    call = VectorCall(vector) if vector else None
    return Element("common", plain, _call(f"Wrap{stem}"), bools, plain, f"Complex{stem}", call)


def _extreme(name: str, vector: str, bools: Spelling) -> ValueFunction:
    helper = _call(name.capitalize())
    return _binary(
        name, None, Element("common", helper, helper, bools, vector=VectorCall(vector), on_numbers=f"Number{vector}")
    )


def _comparison(name: str, symbol: str, mode: str, in_std: str) -> ValueFunction:
    plain = Spelling("operator", symbol)
    complexes = plain if mode in ("EQ", "NE") else None
    element = Element(
        "comparison",
        plain,
        plain,
        plain,
        complexes,
        vector=VectorCall("Compare", mode),
        on_numbers=f"Compare<std::{in_std}<double>>",
    )
    return _binary(name, symbol, element)


def _logic(name: str, symbol: str, vector: str | None, *parameters: Parameter) -> ValueFunction:
    element = Element("logic", bools=Spelling("operator", symbol), vector=VectorCall(vector) if vector else None)
    return _plain(name, *parameters, element=element)


def _on_bits(symbol: str, on_bools: str, on_numbers: str, vector: str | None = None) -> Element:
    call = VectorCall(vector) if vector else None
    return Element(
        integers=Spelling("bits", symbol), bools=Spelling("as", on_bools), vector=call, on_numbers=on_numbers
    )


_DIVIDE = Spelling("operator", "/")
_ABS = Element(
    "part", Spelling("math", "fabs"), _call("WrapAbs"), _UNCHANGED, _call("std::abs"), None, VectorCall("Abs")
)

_TABLE = (
    _unary("negative", _arithmetic("-", "Negate", None), operator="-"),
    _unary("abs", _ABS),
    _unary("sign", _structural(_sign), any_numpy="_sign({})"),
    _unary("square", Element(formula=lambda apply, a: apply("multiply", a, a))),
    _unary("reciprocal", _structural(lambda apply, a: apply("divide", 1, a) if a.type == FLOAT else None)),
    _of_floats("sqrt", "sqrt", VectorCall("Sqrt")),
    _unary(
        "rsqrt",
        Element("float", formula=lambda apply, a: apply("divide", 1, apply("sqrt", a))),
        python="(1 / np.sqrt({}))",
        any_numpy="_rsqrt({})",
    ),
    _of_floats("exp", "exp", VectorCall("Exp")),
    _composed("exp2", lambda apply, a: apply("power", 2.0, a)),
    _composed("expm1", formulas.expm1),
    _of_floats("log", "log", VectorCall("Ln")),
    _of_floats("log2", "log2", VectorCall("Ln", factor=1 / math.log(2))),
    _of_floats("log10", "log10", VectorCall("Ln", factor=1 / math.log(10))),
    _composed("log1p", formulas.log1p),
    _unary(
        "sigmoid",
        Element(
            "float", formula=lambda apply, a: apply("divide", 1, apply("add", 1, apply("exp", apply("negative", a))))
        ),
        python="(1 / (1 + np.exp(-({}))))",
        any_numpy="_sigmoid({})",
    ),
    _of_floats("erf", "erf", VectorCall("Erf"), python="_erf({})"),
    _activation(formulas.relu, "common"),
    *map(_activation, (formulas.silu, formulas.gelu, formulas.gelu_tanh)),
    _of_floats("sin", "sin", VectorCall("Sin")),
    _of_floats("cos", "cos", VectorCall("Cos")),
    _of_floats("tan", "tan"),
    _of_floats("arcsin", "asin"),
    _of_floats("arccos", "acos"),
    _of_floats("arctan", "atan"),
    _of_floats("sinh", "sinh"),
    _of_floats("cosh", "cosh"),
    _of_floats("tanh", "tanh", VectorCall("Tanh")),
    _rounding("floor", "CAST_FLOOR"),
    _rounding("ceil", "CAST_CEIL"),
    _rounding("trunc", "CAST_TRUNC"),
    _of_floats("rint", "rint", VectorCall("Cast", "CAST_RINT")),
    _unary("isnan", _structural(lambda apply, a: apply("not_equal", a, a))),
    _unary("isinf", _structural(lambda apply, a: apply("equal", apply("abs", a), math.inf))),
    _unary("isfinite", _structural(lambda apply, a: apply("less", apply("abs", a), math.inf))),
    _logic("logical_not", "!", "Not", _A),
    _unary("invert", _on_bits("~", "logical_not", "Invert", "Not")),
    _unary("real", Element("part", _UNCHANGED, _UNCHANGED, _UNCHANGED, _call("std::real"))),
    _unary("imag", Element("part", _ZERO, _ZERO, _ZERO, _call("std::imag"))),
    _unary("conj", Element("common", _UNCHANGED, _UNCHANGED, _UNCHANGED, _call("std::conj"))),
    _binary("add", "+", _arithmetic("+", "Add", "Add", _AS_OR)),
    _binary("subtract", "-", _arithmetic("-", "Subtract", "Sub")),
    _binary("multiply", "*", _arithmetic("*", "Multiply", "Mul", _AS_AND)),
    _binary(
        "divide", "/", Element("quotient", _DIVIDE, complexes=_DIVIDE, vector=VectorCall("Div"), on_numbers="Quotient")
    ),
    _binary(
        "floor_divide",
        "//",
        Element("common", _call("FloatFloorDivide"), _call("FloorDivide"), on_numbers="FloorQuotient"),
    ),
    _binary("remainder", "%", Element("common", _call("FloatRemainder"), _call("Remainder"), on_numbers="Modulus")),
    _binary("fmod", None, Element("common", Spelling("math", "fmod"), _call("TruncatedRemainder"), on_numbers="Fmod")),
    _binary(
        "power",
        "**",
        Element("common", Spelling("math", "pow"), _call("WrapPower"), vector=VectorCall("Power"), on_numbers="Power"),
        "_power({})",
    ),
    _extreme("maximum", "Max", _AS_OR),
    _extreme("minimum", "Min", _AS_AND),
    _binary("arctan2", None, Element("float", Spelling("math", "atan2"))),
    _comparison("equal", "==", "EQ", "equal_to"),
    _comparison("not_equal", "!=", "NE", "not_equal_to"),
    _comparison("less", "<", "LT", "less"),
    _comparison("less_equal", "<=", "LE", "less_equal"),
    _comparison("greater", ">", "GT", "greater"),
    _comparison("greater_equal", ">=", "GE", "greater_equal"),
    _logic("logical_and", "&&", "And", _A, _B),
    _logic("logical_or", "||", "Or", _A, _B),
    _logic("logical_xor", "!=", None, _A, _B),
    _binary("bitwise_and", "&", _on_bits("&", "logical_and", "Bits<std::bit_and<int64_t>>", "And")),
    _binary("bitwise_or", "|", _on_bits("|", "logical_or", "Bits<std::bit_or<int64_t>>", "Or")),
    _binary("bitwise_xor", "^", _on_bits("^", "logical_xor", "Bits<std::bit_xor<int64_t>>")),
    _binary("left_shift", "<<", Element(integers=_call("ShiftLeft"), on_numbers="ShiftedLeft")),
    _binary("right_shift", ">>", Element(integers=_call("ShiftRight"), on_numbers="ShiftedRight")),
    _moving("where", Parameter("condition"), _A, _B, python="_where({})", element=_STRUCTURAL),
    _plain(
        "clip",
        _A,
        Parameter("min"),
        Parameter("max"),
        any_numpy="_clip({})",
        element=_structural(lambda apply, a, low, high: apply("minimum", apply("maximum", a, low), high)),
    ),
    _moving("astype", _A, Parameter("dtype", "dtype"), python="_astype({})", element=_STRUCTURAL, makes_array=True),
    _unary("zeros_like", _STRUCTURAL),
    _unary("ones_like", _STRUCTURAL),
    _plain("full_like", _A, Parameter("fill_value", "number"), any_numpy="_full_like({})", element=_STRUCTURAL),
    _reduction("sum", "_summed"),
    _reduction("prod"),
    *(_reduction(name, "_summed") for name in ("mean", "var", "std")),
    *(_reduction(name) for name in ("max", "min", "all", "any")),
    *(_plain(name, _A, _AXIS, _KEEPDIMS) for name in ("argmax", "argmin")),
    *(_plain(name, _A, _AXIS) for name in ("cumsum", "cumprod")),
    *(
        ValueFunction(formula.__name__, (_A, Parameter("axis", "int or ints", "-1")), None, formula=formula)
        for formula in (formulas.softmax, formulas.log_softmax)
    ),
    _plain("sort", _A, _LAST_AXIS),
    _plain("argsort", _A, _LAST_AXIS, python="_argsort({})"),
    _moving(
        "topk",
        *(_A, Parameter("k", "int"), _LAST_AXIS, Parameter("largest", "bool", "True")),
        python="_topk({})",
        makes_array=True,
        gives_tuple=True,
    ),
    _plain("nonzero", _A, python="np.argwhere({})", makes_array=True),
    _plain("matmul", _A, _B, python="_matmul({})"),
    _moving("take", _A, Parameter("indices"), _AXIS, python="_take({})"),
    _moving("take_along_axis", _A, Parameter("indices"), Parameter("axis", "int"), python="_take_along_axis({})"),
    _moving(
        "scatter",
        *(_A, Parameter("indices"), Parameter("updates"), _FIRST_AXIS),
        Parameter("reduce", "string", "'none'", ("none", "add", "mul", "max", "min", "mean")),
        Parameter("include_self", "bool", "True"),
        python="_scatter({})",
        makes_array=True,
    ),
    _moving("transpose", _A, Parameter("axes", "ints", "None")),
    _moving("swapaxes", _A, Parameter("axis1", "int"), Parameter("axis2", "int")),
    *(_moving(name, _A, _SHAPE, makes_array=True) for name in ("reshape", "broadcast_to")),
    _moving("expand_dims", _A, Parameter("axis", "int or ints"), makes_array=True),
    *(_moving(name, _A, _AXES) for name in ("squeeze", "flip")),
    _moving("roll", _A, Parameter("shift", "int or ints"), _AXES),
    _moving("tile", _A, Parameter("reps", "int or ints"), makes_array=True),
    _moving("repeat", _A, Parameter("repeats", "int or ints"), _AXIS, makes_array=True),
    _moving(
        "pad",
        *(_A, Parameter("pad_width", "pairs"), Parameter("constant_values", "number", "0")),
        python="_pad({})",
        makes_array=True,
    ),
    *(_plain(name, _A, Parameter("k", "int", "0")) for name in ("tril", "triu")),
    *(
        _moving(name, Parameter("arrays", "tensors"), _FIRST_AXIS, makes_array=True)
        for name in ("concatenate", "stack")
    ),
    _moving("split", _A, Parameter("indices_or_sections", "int or ints"), _FIRST_AXIS, gives_tuple=True),
    *(_moving(name, _SHAPE, _DTYPE, python=f"_{name}({{}})", makes_array=True) for name in ("zeros", "ones")),
    _moving("full", _SHAPE, Parameter("fill_value"), _DTYPE, python="_full({})", makes_array=True),
    _plain("arange", Parameter("stop", "int"), makes_array=True),
)

VALUE_FUNCTIONS = {function.name: function for function in _TABLE}

OTHER_SPELLINGS = {
    "absolute": "abs",
    "acos": "arccos",
    "amax": "max",
    "amin": "min",
    "argwhere": "nonzero",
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
