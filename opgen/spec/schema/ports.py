"""The schema of variables, ports, rows and attrs."""

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES, GROUPS, as_spelt_in_specs
from opgen.cann.formats import FORMATS
from opgen.spec.schema.parts import (
    Schema,
    any_text,
    attr_value,
    either,
    flag,
    integer,
    list_of,
    named,
    one_or_more,
    record,
    text,
    word,
)
from opgen.spec.schema.testing import SAMPLE, TOLERANCE

DTYPE = text("A dtype.", DTYPES)
FORMAT = text("A format.", FORMATS)
_DTYPE_OR_GROUP = text(
    "A dtype, or a group of them such as `NumberType`.",
    [*DTYPES, *as_spelt_in_specs(GROUPS)],
)
_SINCE = integer("The version of the aclnn API that added it (`Version`).", maximum=2**32 - 1)

TYPES = named(
    "Dtype variables, such as `T: [float16, float32]`. Ports that share one agree in every call.",
    one_or_more("The dtypes that the prototype accepts.", _DTYPE_OR_GROUP),
)
FORMAT_VARIABLES = named(
    "Format variables. Ports that share one agree in every call.", one_or_more("The formats accepted.", FORMAT)
)

ROW = named(
    "Values for variables, such as `{T: [float16, float32]}`. Each combination of them is a row. The first variable "
    "varies slowest, and those left out take all their values.",
    one_or_more("One value, a list of values, or another variable to be tied to.", text("A dtype or a format.")),
    most=None,
)
ROWS = list_of("The combinations of dtypes and formats that have a kernel. Default: every combination.", ROW)

_TYPED_INIT_VALUE = record(
    "A value and its dtype.",
    {"dtype": DTYPE, "value": {"description": "The value.", "type": "number"}},
    required=("dtype", "value"),
)

_SETTINGS: dict[str, Schema] = {
    "kind": word(
        "An `optional` port may be absent, a `dynamic` one holds a list of tensors, and a `virtual` one is hidden from "
        "the aclnn API. Default: required.",
        *("required", "optional", "dynamic", "virtual"),
    ),
    "contiguous": word(
        "`auto` makes a strided tensor contiguous before the kernel; `ignore` hands it over as it is.",
        *("auto", "ignore", "unset"),
    ),
    "unknown_shape_format": either(
        "The format while shapes are unknown: `same` as `format`, `unset`, a format, or a format variable. A list of "
        "formats goes into the def as it is, whatever the rows are.",
        text("", ["same", "unset", "ND"]),
        list_of("", FORMAT),
    ),
}
_INPUT_SETTINGS = _SETTINGS | {
    "value_depend": word(
        "Host code reads the tensor's data. A rule that uses `.value` implies `optional`. `undeclared` tells inference "
        "and tiling, but leaves `ValueDepend` out of the def.",
        *("optional", "required", "undeclared", "unset"),
    ),
    "value_depend_scope": word("Whether inference and tiling read the data, or tiling alone.", "all", "tiling"),
    "scalar": word("The aclnn API takes a scalar, or a list of scalars, for it.", "single", "list", "unset"),
    "scalar_to": text("The dtype, or the input whose dtype, the scalar is converted to."),
}
_OUTPUT_SETTINGS = _SETTINGS | {
    "init_value": either(
        "What the output holds before the kernel starts: an integer, `{dtype, value}`, one of those per row, or "
        "`unset`.",
        integer("", maximum=2**64 - 1),
        text(""),
        _TYPED_INIT_VALUE,
        list_of("", _TYPED_INIT_VALUE),
    ),
}

_PORT: dict[str, Schema] = {
    "dtype": one_or_more(
        "One dtype, a variable from `types`, or a list of dtypes. A list declares a variable named after the port, so "
        "`dtype: x` on another port means the dtype of `x`.",
        _DTYPE_OR_GROUP,
    ),
    "format": one_or_more("A variable, one format, or a list, which declares `<port>.format`. Default: ND.", FORMAT),
    "doc": any_text("What the tensor is."),
    "since": _SINCE,
    "follow": either(
        "An input whose dtype, format and shape `op_build` copies to this port (`Follow`).",
        text(""),
        record(
            "",
            {"port": text("The input."), "aspect": word("What is copied.", "all", "dtype", "format", "shape")},
            required=("port",),
        ),
    ),
    "bin_query_dtype": text("The dtype, or the variable, by which a binary is looked up instead of `dtype`."),
    "bin_query_format": text("The format, or the variable, by which a binary is looked up instead of `format`."),
}

INPUTS = named(
    "The input tensors by name, in order. An input takes any shape that `checks` allow.",
    record("An input.", _PORT | _INPUT_SETTINGS | {"sample": SAMPLE}, required=("dtype",)),
)
OUTPUTS = named(
    "The output tensors by name, in order. One that is named like an input is in place, and shares its variables.",
    record(
        "An output.",
        _PORT
        | _OUTPUT_SETTINGS
        | {
            "shape": text(
                "A rule that gives the shape, such as `x.shape` or `x.shape[:-1] + (1,)`; for a dynamic output, a "
                "tuple of shapes. Without one, shape inference is left for you to write."
            ),
            "max_shape": text(
                "A rule that bounds a shape which the kernel decides. This much is allocated for the output."
            ),
            "dtype_from": any_text(
                "A rule that gives the dtype, where no input does. An integer is its value in `ge::DataType`."
            ),
            "value": any_text(
                "What the output holds, as a NumPy expression without `np.`, such as `maximum(x, 0)`. Tests compute "
                "it, and opgen writes the kernel from it where it can."
            ),
            "tolerance": TOLERANCE,
        },
    ),
)

SOC_INPUTS = named("Input settings that differ on this SoC.", record("The settings that differ.", _INPUT_SETTINGS))
SOC_OUTPUTS = named("Output settings that differ on this SoC.", record("The settings that differ.", _OUTPUT_SETTINGS))

ATTRS = named(
    "The attrs by name: the parameters that are not tensors. CANN reads them by position, so their order counts.",
    record(
        "An attr.",
        {
            "type": text("The attr's type, such as `int`, `float`, `bool`, `string` or `list_int`.", ATTR_TYPES),
            "default": attr_value("The value of a call that leaves it out. Without one, the attr is required."),
            "choices": list_of("The values allowed; for a list, those allowed for each item.", any_text("A value.")),
            "required": flag(
                "Seldom needed: `true` requires an attr although it has a default, and `false` makes one without a "
                "default optional."
            ),
            "private": flag(
                "Leave the attr out of the prototype, the def and the APIs, and register it with `PrivateAttr`. It "
                "needs a default, and comes after the other attrs."
            ),
            "doc": any_text("What the attr means."),
            "since": _SINCE,
        },
        required=("type",),
    ),
)
