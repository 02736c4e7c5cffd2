"""The types and calls of Ascend C that generated kernels use. Each SoC's record says which calls it has."""

from collections.abc import Mapping
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES

DEVICE_TYPES = {name: dtype.device for name, dtype in DTYPES.items() if dtype.device}

BYTE_FLOATS = tuple(name for name in DEVICE_TYPES if (DTYPES[name].family, DTYPES[name].bits) == ("float", 8))

DATA_CACHE_RESERVE = 32 * 1024
"""The least that a kernel with SIMT threads must leave of UB for their data cache."""

SELECT_RESERVE = 8 * 1024
"""The bytes of UB that a kernel must leave free for Select's own use, on NPU architecture 2201."""

SUBNORMAL_ALGORITHMS = {
    "Div": "PRECISION_0ULP_FTZ_FALSE",
    "Exp": "PRECISION_1ULP_FTZ_FALSE",
    "Ln": "PRECISION_1ULP_FTZ_FALSE",
    "Sqrt": "PRECISION_1ULP_FTZ_FALSE",
}
"""Where a SoC `flushes_subnormals`, these calls take such a number for zero unless they are given this algorithm.

Sqrt has a more exact one, which gives 0 for the largest floats.
"""

WORK_BYTES = {"Tanh": 4, "Erf": 12, "Sin": 12, "Cos": 12, "Power": 16}
"""The temporary bytes per float32 element with which a high-level call needs only one pass."""


class Instructions(NamedTuple):
    """What CANN's API reference gives one NPU architecture. A dtype is listed only where opgen has a use for it."""

    npu_arch: int
    """The value of `__NPU_ARCH__`."""
    has_simt: bool
    flushes_subnormals: bool
    is_regbase: bool
    """Whether vector calls work in registers. That decides how they and queues are ordered, and how NaN compares."""
    calls: Mapping[str, tuple[str, ...]]
    """The dtypes of each vector call, in its form that takes a count."""
    casts: frozenset[tuple[str, str, str]]
    """Source, destination and `RoundMode`. Casts that narrow an integer saturate, so they are left out."""
