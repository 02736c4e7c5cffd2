"""What tiling learns from the platform, for the chip that CANN's operator repos build each SoC for.

Other chips of a SoC have fewer cores, so generated C++ asks the platform at run time. These figures serve Python's
own tiling and the platforms that generated tests fake.
"""

from dataclasses import dataclass

from opgen.cann.socs import arch_of, current_name

_MIB = 1024 * 1024
_MESSAGE_BUFFER = 256


@dataclass(frozen=True)
class Platform:
    short_name: str
    """`Short_SoC_version`."""
    npu_arch: int
    cores: int
    """The cores that run vector code."""
    ub_size: int
    """In bytes, as the platform's description states it."""

    @property
    def usable_ub(self) -> int:
        """What `PlatformAscendC::GetCoreMemSize` reports: it keeps a little back on architecture 2201."""
        return self.ub_size - (_MESSAGE_BUFFER if self.npu_arch == 2201 else 0)

    @property
    def system_workspace(self) -> int:
        """What `PlatformAscendC::GetLibApiWorkSpaceSize` reports."""
        return (16 if self.npu_arch in (2201, 3510) else 2) * _MIB


_DESCRIBED = {
    platform.short_name.lower(): platform
    for platform in (
        Platform("Ascend031", 3004, 1, 30720),
        Platform("Ascend035", 3505, 1, 32768),
        Platform("Ascend310B", 3002, 1, 253952),
        Platform("Ascend310P", 2002, 8, 262144),
        Platform("Ascend350", 3510, 32, 253952),
        Platform("Ascend910", 1001, 32, 262144),
        Platform("Ascend910B", 2201, 48, 196608),
        Platform("Ascend910_93", 2201, 48, 196608),
        Platform("Ascend950", 3510, 72, 253952),
        Platform("Kirin9030", 3113, 1, 131072),
        Platform("KirinX90", 3003, 1, 131072),
    )
}

# CANN publishes no description of the other SoCs. Each borrows the figures of a SoC of its arch folder.
_STAND_INS = {"arch22": _DESCRIBED["ascend310p"], "arch35": _DESCRIBED["ascend950"]}
_UNDESCRIBED_NAMES = {"ascend610lite": "Ascend610Lite", "mc62": "MC62"}


def is_described(soc: str) -> bool:
    """Whether `platform_of` gives the SoC's own figures."""
    return current_name(soc) in _DESCRIBED


def platform_of(soc: str) -> Platform:
    if is_described(soc):
        return _DESCRIBED[current_name(soc)]
    like = _STAND_INS[arch_of(soc)]
    return Platform(_UNDESCRIBED_NAMES.get(soc, soc.capitalize()), like.npu_arch, like.cores, like.ub_size)
