"""What the scripts of the kernel build in CANN's operator repos cannot take.

They turn each def into a Python module, in which the kernel's function is a function and each attr a parameter.
"""

import keyword

from opgen.cann.dtypes import DTYPES

_PYTHON_WORDS = frozenset((*keyword.kwlist, "__debug__"))

# The attr names that the scripts check for and refuse.
_REFUSED_ATTRS = """
    __attrs__ __inputs__ __outputs__ _build_args arg ascendc_src_dir ascendc_src_dir_ex ascendc_src_file attr bisheng
    bisheng_path code_channel compile_op custom_all_compile_options custom_all_compile_options_soc
    custom_compile_options custom_compile_options_soc get_code_channel get_current_build_config get_dtype_fmt_options
    get_kernel_source impl_mode isinstance op_info op_type options origin_func_name os result shutil soc_short
    soc_version src tikcpp_path
"""
# Globals of the module that an attr or the function would hide.
_GLOBALS_CALLED = """
    OpInfo PYF_PATH check_op_cap generalize_op_params get_shortsoc_compile_option get_soc_spec list print tuple
"""
# Further globals, which the function's name would replace.
_OTHER_GLOBALS = """
    DTYPE_MAP _build_args add_dtype_fmt_option_single check_supported compile_op enumerate get_code_channel
    get_current_build_config get_dtype_fmt_options get_kernel_source get_op_specific_info get_op_support_info isinstance
    json len op_select_format os set shutil
"""

TAKEN_ATTR_NAMES = _PYTHON_WORDS.union(_REFUSED_ATTRS.split(), _GLOBALS_CALLED.split(), ["kernel_name"])
"""The names that an attr cannot have. The scripts refuse most, and the others would hide a name that they need."""

TAKEN_FUNCTION_NAMES = _PYTHON_WORDS.union(_GLOBALS_CALLED.split(), _OTHER_GLOBALS.split())
"""The names that a kernel's function cannot have."""

CHECKED_FLAGS = ("heavyOp", "enableVectorCore")
"""Op-info entries, besides the flags of `OpAICoreConfig`, that must have a `flag` of true or false."""

_UNKNOWN_DTYPES = [name for name, dtype in DTYPES.items() if dtype.build is None]
_UNKNOWN_FORMATS = ("RESERVED", "ALL", "ND_RNN_BIAS", "NYUV", "NYUV_A", "NCL", "FRACTAL_Z_WINO", "C1HWC0")

UNKNOWN_TO_OP_INFO = {
    "ops-math": frozenset((*_UNKNOWN_DTYPES, *_UNKNOWN_FORMATS, "FRACTAL_NZ_C0_8")),
    "ops-nn": frozenset((*_UNKNOWN_DTYPES, *_UNKNOWN_FORMATS, "FRACTAL_NZ_C0_16", "int2")),
    "ops-cv": frozenset(
        (
            *_UNKNOWN_DTYPES,
            *_UNKNOWN_FORMATS,
            *(f"FRACTAL_NZ_C0_{size}" for size in (2, 4, 8, 16, 32)),
            *("complex32", "float4_e1m2", "float4_e2m1", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8"),
            "int2",
        )
    ),
    # ops-transformer runs the toolkit's check, and vllm-ascend has one of its own. Both refuse these.
    "ops-transformer": frozenset((*_UNKNOWN_DTYPES, *_UNKNOWN_FORMATS)),
}
"""The dtypes and formats at which each repo's check of the op-info file stops the build."""

_COMPILED_DTYPES = [name for name, dtype in DTYPES.items() if dtype.build in ("binary", "key")]
_COMPILED_FORMATS = """
    C1HWC0 C1HWNCoC0 CHWN DHWCN FRACTAL_NZ FRACTAL_NZ_C0_16 FRACTAL_NZ_C0_2 FRACTAL_NZ_C0_32 FRACTAL_NZ_C0_4
    FRACTAL_NZ_C0_8 FRACTAL_Z FRACTAL_ZN_LSTM FRACTAL_ZN_RNN FRACTAL_Z_3D FRACTAL_Z_C04 HWCN NC NC1HWC0 NC1HWC0_C04
    NCDHW NCHW NCL ND NDC1HWC0 NDHWC ND_RNN_BIAS NHWC
"""
KNOWN_TO_COMPILER = frozenset((*_COMPILED_DTYPES, *_COMPILED_FORMATS.split()))
"""The dtypes and formats that a binary can be built for."""

FORMATS_WITHOUT_KEY = frozenset(("FRACTAL_NZ_C0_2", "FRACTAL_NZ_C0_4", "FRACTAL_NZ_C0_8"))
"""The kernel compiler derives no key for a binary with one of these."""

DROP_SPACES = ("ops-math", "ops-cv")
"""The repos whose scripts take the spaces out of a default."""

KERNEL_FILE_SUFFIXES = {**dict.fromkeys(UNKNOWN_TO_OP_INFO, ("_apt",)), "ops-nn": ("_apt", "_910b")}
"""What each repo takes off an `opFile` to find the operator's folder."""

LONGEST_BINARY_NAME = 200 - len("_high_performance")
"""The build allows 200 characters, of which it needs some for a suffix."""
