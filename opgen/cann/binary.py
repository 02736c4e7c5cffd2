"""How binary.json says which calls a prebuilt kernel serves, by the names that specs use."""

from opgen.cann.dtypes import DTYPES

FORMAT_MATCH_MODES = {"agnostic": "FormatAgnostic", "default": "FormatDefault", "fixed": "FormatFixed"}
DTYPE_MATCH_MODES = {"bytes": "DtypeByte"}
OPTIONAL_PORT_MODES = ("gen_placeholder", "no_placeholder")


def width_class(dtype: str) -> int | str:
    """What `DtypeByte` compares. A dtype with no fixed size matches only itself."""
    return DTYPES[dtype].bits or dtype
