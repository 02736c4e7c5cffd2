import configparser
import re

import pytest

from opgen.cann.platforms import is_described, platform_of
from opgen.cann.socs import CURRENT_SOCS, SOCS

CHIPS = {
    "ascend031": "Ascend031",
    "ascend035": "Ascend035",
    "ascend310b": "Ascend310B1",
    "ascend310p": "Ascend310P3",
    "ascend350": "Ascend350_355e",
    "ascend910": "Ascend910A",
    "ascend910b": "Ascend910B1",
    "ascend910_93": "Ascend910_9391",
    "ascend910_95": "Ascend950PR_9599",
    "ascend950": "Ascend950PR_9599",
    "kirin9030": "Kirin9030",
    "kirinx90": "KirinX90",
}


def test_every_soc_has_a_platform_and_says_whether_it_is_its_own():
    assert {soc for soc in SOCS if is_described(soc)} == set(CHIPS)
    assert platform_of("mc62").short_name == "MC62"
    assert platform_of("ascend1000").cores == platform_of("ascend950").cores


@pytest.mark.parametrize("soc", CHIPS)
def test_figures_are_those_of_canns_descriptions(cann_sources, soc):
    [path] = (cann_sources / "runtime/src/platform/platform_config").glob(f"*/{CHIPS[soc]}.ini")
    described = configparser.ConfigParser(strict=False, interpolation=None, allow_no_value=True)
    described.read(path, encoding="utf-8")
    has_own_vector_cores = described["SoCInfo"]["core_type_list"] == "CubeCore,VectorCore"

    platform = platform_of(soc)

    assert platform.short_name == described["version"]["Short_SoC_version"]
    assert platform.npu_arch == int(described["version"]["NpuArch"])
    assert platform.cores == int(described["SoCInfo"]["vector_core_cnt" if has_own_vector_cores else "ai_core_cnt"])
    assert platform.cube_cores == int(described["SoCInfo"]["cube_core_cnt" if has_own_vector_cores else "ai_core_cnt"])
    assert platform.ub_size == int(described["AICoreSpec"]["ub_size"])


def test_each_soc_has_the_version_that_ascend_c_gives_its_name(cann_sources):
    [path] = (cann_sources / "asc-devkit/impl").rglob("platform_ascendc.cpp")
    versions = dict(re.findall(r'\{"(\w+)", SocVersion::(\w+)\}', path.read_text("utf-8")))
    for soc in CURRENT_SOCS.values():
        assert soc.tiling_enum == versions.get(soc.short_name), soc.name
