"""What tiling learns from the platform, for the chip that CANN's operator repos build each SoC for.

Other chips of a SoC have fewer cores, so generated C++ asks the platform at run time. These figures serve Python's
own tiling and the platforms that generated tests fake.
"""

from dataclasses import dataclass

from opgen.cann.socs import Chip, soc_named


@dataclass(frozen=True)
class Platform(Chip):
    short_name: str

    @property
    def usable_ub(self) -> int:
        """What `PlatformAscendC::GetCoreMemSize` reports."""
        return self.ub_size - self.kept_back


def is_described(soc: str) -> bool:
    """Whether `platform_of` gives the SoC's own figures."""
    return isinstance(soc_named(soc).chip, Chip)


def _chip_of(soc: str) -> Chip:
    chip = soc_named(soc).chip
    return chip if isinstance(chip, Chip) else _chip_of(chip)


def platform_of(soc: str) -> Platform:
    return Platform(**vars(_chip_of(soc)), short_name=soc_named(soc).short_name)
