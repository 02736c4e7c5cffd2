"""How binary.json says which calls a prebuilt kernel serves, by the names that specs use."""

from opgen.cann.dtypes import DTYPES

FORMAT_MATCH_MODES = {"agnostic": "FormatAgnostic", "default": "FormatDefault", "fixed": "FormatFixed"}
DTYPE_MATCH_MODES = {"bytes": "DtypeByte"}
OPTIONAL_PORT_MODES = ("gen_placeholder", "no_placeholder")


def width_class(dtype: str) -> str:
    """What `DtypeByte` puts in a binary's key: the dtype's width, or its name where it matches only itself."""
    return f"{DTYPES[dtype].bits} bits" if DTYPES[dtype].by_width else dtype
