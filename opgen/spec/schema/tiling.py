"""The schema of `tiling`."""

from opgen.cann.tiling_structs import TILING_STRUCTS
from opgen.spec.model.tiling import FIELD_DTYPES
from opgen.spec.schema.parts import any_text, either, integer, list_of, named, one_or_more, record, text, word

_DOC = any_text("What it means to the kernel.")
_KEY_VALUE = any_text("An integer, a bool, a dtype or a format.")

_FIELD = record(
    "",
    {
        "type": text("A dtype, or one of CANN's tiling structs. Default: int64.", [*FIELD_DTYPES, *TILING_STRUCTS]),
        "length": integer("Makes the field an array of this length.", minimum=1, maximum=4096),
        "value": any_text("A rule that gives the value. Without one, the starter sets the field."),
        "doc": _DOC,
    },
)
_ARGUMENT = record(
    "A template argument of the kernel.",
    {
        "type": word("The argument's type. Default: uint.", "uint", "bool", "dtype", "format"),
        "bits": integer("The bits that a uint takes in the key. Default: 8.", minimum=1, maximum=64),
        "values": list_of("The values that kernels are built for. For a port's dtype: those of the rows.", _KEY_VALUE),
        "value": any_text("A rule that picks the value. Without one, the starter picks it."),
        "doc": _DOC,
    },
)

TILING = record(
    "What tiling, the host function that plans a call, hands to a kernel of your own: data, key and workspace. A "
    "generated kernel needs none of it.",
    {
        "data": named(
            "The fields of the struct that the kernel reads, in order, such as `columns: x.shape[-1]`. They follow "
            "`totalNum` and the other fields with which opgen splits the work among the cores.",
            either("A field, or just the rule of an int64 field.", any_text(""), _FIELD),
        ),
        "key": named("The template arguments that the tiling key packs, from bit 0.", _ARGUMENT),
        "select": list_of(
            "The keys that kernels are built for. Default: every combination of the arguments' values.",
            named(
                "Values by argument. It stands for their product, with all the values of the arguments left out.",
                one_or_more("One value, or several.", _KEY_VALUE),
            ),
        ),
        "workspace": any_text("A rule that gives the bytes that the kernel needs beyond the system's workspace."),
        "split": word(
            "`elementwise` asks for the element-wise split where no `value` shows that it fits. `custom` makes tiling "
            "and kernel starters.",
            "elementwise",
            "custom",
        ),
        "ub_scratch": integer(
            "Bytes of a core's unified buffer (UB) that each element of a tile needs, beyond those that opgen counts.",
            maximum=4096,
        ),
        "schedule": word(
            "`batch` starts all blocks together, which a kernel that calls `SyncAll` needs. Default: normal.",
            "normal",
            "batch",
        ),
    },
)
