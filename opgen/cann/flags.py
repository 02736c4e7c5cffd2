"""The six flags of `OpAICoreConfig`."""

from typing import NamedTuple


class Flag(NamedTuple):
    name: str
    """The key under `config` in a spec."""
    method: str
    op_info: str
    default: bool
    """What `AddConfig(soc)` sets when it is given no config."""


FLAGS = {
    flag.name: flag
    for flag in (
        Flag("dynamic_compile_static", "DynamicCompileStaticFlag", "dynamicCompileStatic.flag", True),
        Flag("dynamic_format", "DynamicFormatFlag", "dynamicFormat.flag", True),
        Flag("dynamic_rank", "DynamicRankSupportFlag", "dynamicRankSupport.flag", True),
        Flag("dynamic_shape", "DynamicShapeSupportFlag", "dynamicShapeSupport.flag", True),
        Flag("need_check_support", "NeedCheckSupportFlag", "needCheckSupport.flag", False),
        Flag("precision_reduce", "PrecisionReduceFlag", "precision_reduce.flag", True),
    )
}


DEFAULT_OP_INFO = {flag.op_info: str(flag.default).lower() for flag in FLAGS.values()}
"""The op-info entries of a SoC that `AddConfig` is given no config for."""
