"""The schema of `tiling`."""

from opgen.spec.schema.parts import any_text, either, integer, list_of, named, record, text, word

_DOC = any_text("What it means to the kernel.")

_FIELD = record(
    "",
    {
        "type": text("The field's dtype. Default: int64.", ["int64", "uint64", "int32", "uint32", "float32"]),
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
        "values": list_of("The values that kernels are built for.", any_text("An integer, a dtype or a format.")),
        "value": any_text("A rule that picks the value. Without one, the starter picks it."),
        "doc": _DOC,
    },
)

TILING = record(
    "The tiling data, key and workspace.",
    {
        "data": named(
            "The fields of the tiling data, in order.",
            either("A field, or just the rule of an int64 field.", any_text(""), _FIELD),
        ),
        "key": named("The template arguments that the tiling key packs, from bit 0.", _ARGUMENT),
        "workspace": any_text("A rule that gives the bytes that the kernel needs beyond the system's workspace."),
    },
)
