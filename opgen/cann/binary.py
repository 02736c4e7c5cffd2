"""How binary.json says which calls a prebuilt kernel serves, by the names that specs use."""

FORMAT_MATCH_MODES = {"agnostic": "FormatAgnostic", "default": "FormatDefault", "fixed": "FormatFixed"}
DTYPE_MATCH_MODES = {"bytes": "DtypeByte"}
OPTIONAL_PORT_MODES = ("gen_placeholder", "no_placeholder")

_SAME_WIDTH = (
    ("int64", "uint64", "double", "complex64"),
    ("int32", "uint32", "float32", "complex32"),
    ("int16", "uint16", "float16", "bfloat16"),
    ("int8", "uint8", "bool", "hifloat8", "float8_e5m2", "float8_e4m3fn", "float8_e8m0"),
    ("float6_e3m2", "float6_e2m3"),
    ("float4_e2m1", "float4_e1m2"),
)
_WIDTH_CLASSES = {dtype: group[0] for group in _SAME_WIDTH for dtype in group}


def width_class(dtype: str) -> str:
    """What `DtypeByte` puts in a binary's key. Other dtypes, such as qint8 and int4, match only themselves."""
    return _WIDTH_CLASSES.get(dtype, dtype)
