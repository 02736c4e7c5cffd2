"""GE's tensor formats. Everywhere else a format is its canonical name: the enumerator without `FORMAT_`."""

_IN_ENUM_ORDER = """
    NCHW NHWC ND NC1HWC0 FRACTAL_Z NC1C0HWPAD NHWC1C0 FSR_NCHW FRACTAL_DECONV C1HWNC0 FRACTAL_DECONV_TRANSPOSE
    FRACTAL_DECONV_SP_STRIDE_TRANS NC1HWC0_C04 FRACTAL_Z_C04 CHWN FRACTAL_DECONV_SP_STRIDE8_TRANS HWCN NC1KHKWHWC0
    BN_WEIGHT FILTER_HWCK HASHTABLE_LOOKUP_LOOKUPS HASHTABLE_LOOKUP_KEYS HASHTABLE_LOOKUP_VALUE HASHTABLE_LOOKUP_OUTPUT
    HASHTABLE_LOOKUP_HITS C1HWNCoC0 MD NDHWC FRACTAL_ZZ FRACTAL_NZ NCDHW DHWCN NDC1HWC0 FRACTAL_Z_3D CN NC DHWNC
    FRACTAL_Z_3D_TRANSPOSE FRACTAL_ZN_LSTM FRACTAL_Z_G RESERVED ALL NULL ND_RNN_BIAS FRACTAL_ZN_RNN NYUV NYUV_A NCL
    FRACTAL_Z_WINO C1HWC0 FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_4 FRACTAL_NZ_C0_8
"""

FORMATS = {name: value for value, name in enumerate(_IN_ENUM_ORDER.split())}
"""Each format's value in `ge::Format`."""

MISSPELT_BY_OP_BUILD = frozenset(
    (
        "FRACTAL_DECONV_SP_STRIDE8_TRANS",
        "FRACTAL_ZZ",
        "RESERVED",
        "ALL",
        "NULL",
        *(name for name in FORMATS if name.startswith("HASHTABLE_")),
    )
)
"""The formats that `op_build` writes under a shorter name or as `UNKNOWN`, which no repo's scripts know."""

_SPELLINGS = {name.lower(): name for name in FORMATS} | {"nz": "FRACTAL_NZ"}


def find_format(spelling: str) -> str | None:
    """The canonical name for a spelling such as `nd` or `ge::FORMAT_ND`, in any letter case."""
    return _SPELLINGS.get(spelling.strip().lower().removeprefix("ge::").removeprefix("format_"))


def format_enum(name: str) -> str:
    """The enumerator of `ge::Format`."""
    return f"FORMAT_{name}"


PLAIN_FORMATS = ("ND", "NCHW", "NHWC", "HWCN", "CHWN", "NCDHW", "NDHWC", "DHWCN", "DHWNC", "NCL", "NC", "CN")
"""Formats that only name the axes of a row-major tensor. GE hands any of them to a port that declares ND."""


def format_fits(given: str, declared: str) -> bool:
    return given == declared or (declared == "ND" and given in PLAIN_FORMATS)
