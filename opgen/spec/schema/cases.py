"""The schema of `cases`."""

from opgen.cann.socs import SOCS
from opgen.spec.schema.parts import attr_value, either, integer, list_of, named, record, text
from opgen.spec.schema.ports import DTYPE, FORMAT

_ELEMENTS = "Elements go under `data`, as in `{data: [0.5, 2]}`."
_DIM = either(
    f"A dim: a size, a range such as 1~16, or a name. -1 is unknown, and a lone -2 is an unknown rank. {_ELEMENTS}",
    integer("", minimum=-2),
    text(""),
)
_SHAPE = list_of("The shape.", _DIM, may_be_empty=True)
_TENSOR = record(
    "A tensor.",
    {
        "shape": _SHAPE,
        "dtype": DTYPE,
        "format": FORMAT,
        "data": attr_value("The elements: nested lists, or one flat list beside `shape`."),
    },
)
_PORT = either(
    "A shape such as `[2, 3]`, or a map such as `{data: [0.5, 2]}`; for a dynamic port, a list of those.",
    _TENSOR,
    list_of(
        "", either(f"A dim, or one tensor of a dynamic port. {_ELEMENTS}", _DIM, _SHAPE, _TENSOR), may_be_empty=True
    ),
)

CASES = named(
    "Named examples. They run in Python and become the C++ unit tests.",
    record(
        "A call, and what it must give.",
        {
            "inputs": named("The inputs. Dtypes and formats left out come from the first row that fits.", _PORT),
            "attrs": named("The attrs that the call sets.", attr_value("The value.")),
            "output_dtypes": named("The dtypes that the caller gives to outputs.", DTYPE),
            "soc": text("The SoC that rules read as `soc`. Without one, a result must hold for every SoC.", SOCS),
            "expect": either(
                "The outputs by name, written like inputs, or `error` if the call is refused. Only what is stated is "
                "compared.",
                text("", ["error"]),
                named("", _PORT),
            ),
        },
    ),
    most=None,
)
