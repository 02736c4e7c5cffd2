"""The table of Ascend C calls against asc-devkit's API reference and headers."""

import re

import pytest

from opgen.cann.ascendc import DEVICE_TYPES
from opgen.cann.dtypes import DTYPE_BY_ENUM
from opgen.cann.socs import INSTRUCTIONS
from opgen.native.kernels.programs import stand_in_folders
from opgen.rules.value_functions import VALUE_FUNCTIONS

PRODUCTS = {"ascend910b": "910b", "ascend910_93": "A3", "ascend950": "950"}
PAGES = {
    "DataCopyPad": ["GMToUB*(DataCopyPad).md", "UBToGM*(DataCopyPad).md"],
    "DataCopy": ["UBToUB连续数据搬运(DataCopy).md"],
}
SECTION = re.compile(r'<!-- npu="([^"]*)" (id\d+) -->.*?<!-- end \2 -->', re.DOTALL)


@pytest.fixture
def reference(cann_sources):
    return cann_sources / "asc-devkit/docs/zh/api"


def as_read_for(soc, page):
    """The page without what it says only of other products."""

    def kept(section):
        inside = section[0].partition("-->")[2]
        return SECTION.sub(kept, inside) if PRODUCTS[soc] in section[1].split(",") else ""

    return SECTION.sub(kept, page.read_text(encoding="utf-8-sig"))


def pages_of(call, reference):
    folders = [reference / "SIMD-API/基础API/Memory矢量计算", reference / "SIMD-API/高阶API/数学计算"]
    names = PAGES.get(call, [f"{call}.md"])
    return [next(page for folder in folders for page in folder.rglob(name)) for name in names]


def stand_in_table(name, soc):
    """The pairs of word lists in one of the stand-in's tables, as the preprocessor leaves them for the SoC."""
    text = (stand_in_folders("device")[0] / "standin/device_dtypes.h").read_text()
    integers = re.search(r'#define STANDIN_INTEGERS (".*")', text)[1]
    tables = re.findall(rf"(?s){name}\[\] = \{{(.*?)\n\}};", text.replace("STANDIN_INTEGERS", integers))
    table = tables[-1] if soc == "ascend950" else tables[0].partition("#if")[0]
    rows = (row.replace('"', " ").split(",") for row in re.findall(r"\{([^}]*)\}", table))
    return [(first.split(), second.split()) for first, second in rows]


@pytest.mark.parametrize("soc", INSTRUCTIONS)
def test_each_call_has_its_dtypes_on_the_soc(reference, soc):
    missing = []
    ours = [(call, [DEVICE_TYPES[dtype] for dtype in dtypes]) for call, dtypes in INSTRUCTIONS[soc].calls.items()]
    stand_ins = [(call, dtypes) for calls, dtypes in stand_in_table("CALLS", soc) for call in calls]
    assert dict(stand_ins).keys() == dict(ours).keys()
    for call, dtypes in ours + stand_ins:
        for page in pages_of(call, reference):
            text = as_read_for(soc, page)
            assert re.search(r"：支持", text.partition("## 功能说明")[0]), page
            lists = [
                line for line in text.splitlines() if "支持的数据类型为" in line and not re.search(r"- U支持", line)
            ]
            documented = set(re.findall(r"[a-z0-9_]+", " ".join(lists).replace("\\", "")))
            missing += [(call, dtype) for dtype in dtypes if dtype not in documented]
    assert missing == []


@pytest.mark.parametrize("soc", INSTRUCTIONS)
def test_each_cast_has_its_rounding_on_the_soc(reference, soc):
    rows = re.findall(
        r"^\| (\w+) \| (\w+) \| (CAST\S+) \|", as_read_for(soc, *pages_of("Cast", reference)), re.MULTILINE
    )
    documented = {(source, target, mode) for source, target, modes in rows for mode in modes.split("/")}
    ours = {(DEVICE_TYPES[source], DEVICE_TYPES[target], mode) for source, target, mode in INSTRUCTIONS[soc].casts}
    table = stand_in_table("CASTS", soc)
    stand_ins = {(*pair.split(">"), f"CAST_{mode}") for pairs, modes in table for pair in pairs for mode in modes}
    assert ours <= stand_ins <= documented


def test_simt_has_each_math_function_on_ascend950(cann_sources, reference):
    declared = (cann_sources / "asc-devkit/include/simt_api/math_functions.h").read_text(encoding="utf-8")
    spellings = [each.element.floats for each in VALUE_FUNCTIONS.values() if each.element and each.element.floats]
    for name in (*(spelling.text for spelling in spellings if spelling.form == "math"), "copysign"):
        assert re.search(rf"inline float {name}f\(float \w(, float \w)?\);", declared), name
        page = next((reference / "SIMT-API").rglob(f"{name}f.md"))
        assert re.search("950DT：支持", as_read_for("ascend950", page)), name


def test_key_dtypes_are_those_with_a_template_argument(cann_sources):
    header = (cann_sources / "asc-devkit/include/utils/tiling/template_argument.h").read_text(encoding="utf-8")
    in_keys = {enum for enum, dtype in DTYPE_BY_ENUM.items() if dtype.build == "key"}
    assert set(re.findall(r"TYPE_TRANS_DEFINE\((DT_\w+)", header)) == in_keys
