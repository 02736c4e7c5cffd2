"""The schema of `binary`."""

from opgen.cann.binary import DTYPE_MATCH_MODES, FORMAT_MATCH_MODES, OPTIONAL_PORT_MODES
from opgen.spec.schema.parts import attr_value, flag, integer, list_of, named, one_or_more, record, text, word

_MATCHING = {
    "format_match": word("`agnostic` lets one binary serve every format (`format_match_mode`).", *FORMAT_MATCH_MODES),
    "dtype_match": word("`bytes` lets one binary serve every dtype of its size (`DtypeByte`).", *DTYPE_MATCH_MODES),
    "shape": list_of("The shape that the binaries are built for. Default: `[-2]`.", integer("A dim.", minimum=-2)),
}
_ATTRS = named("The attr values to build for. An attr that is left out matches any value.", attr_value("The value."))

_OWN = {
    "attrs": _ATTRS,
    "absent": one_or_more("The optional inputs that the binary is built without.", text("An optional input.")),
    "simplified_key": text("The `simplified_key` by which the runtime finds the binary."),
}
_FILE = named("Values for enough variables to single out one row.", text("A dtype or a format."), most=None) | {
    "properties": {"with": record("Settings for this binary alone.", _OWN)}
}
_VARIANT = record(
    "The settings of this variant's binaries.",
    _OWN | {"simplified_key": text("Their `simplified_key`. `{T}` stands for GE's number for the row's value of `T`.")},
)

BINARY = record(
    "Details of binary.json and simplified_key.ini, which list the kernel binaries to build. Default: one binary "
    "for each row.",
    _MATCHING
    | {
        "ports": named("Settings for single ports.", record("This port's settings.", _MATCHING)),
        "attrs": _ATTRS,
        "files": named(
            "Binaries by their `bin_filename`. Each row that none of them serves gets a binary of its own.",
            _FILE,
            most=None,
        ),
        "variants": named(
            "Several binaries for each row: one for each variant, whose name becomes the suffix of the binary's.",
            _VARIANT,
            most=32,
        ),
        "only_listed": flag("Build `files` alone, even if that leaves rows without a binary."),
        "optional_input_mode": word("Whether an absent input keeps its place in the kernel.", *OPTIONAL_PORT_MODES),
        "optional_output_mode": word("Whether an absent output keeps its place in the kernel.", *OPTIONAL_PORT_MODES),
        "simplified_key_mode": {
            "description": "The compiler's `--simplified_key_mode`; `none` passes no such option. Default: 0.",
            "type": ["integer", "string"],
            "enum": [0, 1, 2, "none"],
        },
    },
)
