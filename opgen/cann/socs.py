"""The SoCs that CANN's operator repos build for."""

from typing import NamedTuple


class Soc(NamedTuple):
    name: str
    arch: str
    """The folder under `op_host` and `op_kernel` that holds this SoC's sources."""
    renamed_to: str | None = None
    aclnn_enum: str | None = None
    """Its enumerator in `op::SocVersion`, where it has one."""


_TABLE = (
    Soc("ascend031", "arch22"),
    Soc("ascend035", "arch22"),
    Soc("ascend310b", "arch22", aclnn_enum="ASCEND310B"),
    Soc("ascend310p", "arch22", aclnn_enum="ASCEND310P"),
    Soc("ascend350", "arch35", aclnn_enum="ASCEND350"),
    Soc("ascend610lite", "arch22", aclnn_enum="ASCEND610LITE"),
    Soc("ascend910", "arch22", aclnn_enum="ASCEND910"),
    Soc("ascend910b", "arch22", aclnn_enum="ASCEND910B"),
    Soc("ascend910_55", "arch35"),
    Soc("ascend910_93", "arch22", aclnn_enum="ASCEND910_93"),
    Soc("ascend910_95", "arch35", renamed_to="ascend950"),
    Soc("ascend950", "arch35", aclnn_enum="ASCEND950"),
    Soc("kirin9030", "arch22", aclnn_enum="KIRIN9030"),
    Soc("kirinx90", "arch22", aclnn_enum="KIRINX90"),
    Soc("mc62", "arch35"),
    Soc("mc62cm12a", "arch35", renamed_to="mc62"),
)

SOCS = {soc.name: soc for soc in _TABLE}


def find_soc(spelling: str) -> str | None:
    """The canonical name for a SoC in any letter case."""
    name = spelling.strip().lower()
    return name if name in SOCS else None


def arch_of(soc: str) -> str:
    """The SoC's source folder. A chip that is newer than this table is taken to be of the newest architecture."""
    return SOCS[soc].arch if soc in SOCS else "arch35"


def current_name(soc: str) -> str:
    """The name that a renamed SoC has now. Any other keeps its own."""
    return (soc in SOCS and SOCS[soc].renamed_to) or soc
