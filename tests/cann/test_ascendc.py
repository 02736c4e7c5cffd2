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
    "Copy": ["UBToUB掩码式*(Copy).md"],
}
# Calls on the page of another. Most are older names, which only Ascend C's headers keep.
RENAMED = {"CompareScalar": "Compares", "ArithProgression": "Arange", "BroadCast": "Broadcast"}
RENAMED |= {"Log2": "Log", "Log10": "Log"}
RENAMED |= {"FusedMulAddRelu": "MulAddRelu", "PairReduceSum": "ReducePairElem", "RepeatReduceSum": "ReduceRepeat"}
for kind in ("Sum", "Max", "Min"):
    RENAMED |= {f"WholeReduce{kind}": "ReduceRepeat", f"BlockReduce{kind}": "ReduceDataBlock"}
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
    folders = [reference / "SIMD-API/基础API/Memory矢量计算", reference / "SIMD-API/高阶API"]
    call = RENAMED.get(call, call)
    names = PAGES.get(call, [f"{call}.md"])
    # A page whose title another has too carries a number.
    patterns = [[name, name.replace(".md", "-[0-9]*.md")] for name in names]
    return [next(page for each in both for folder in folders for page in folder.rglob(each)) for both in patterns]


def stand_in_table(name, soc):
    """The pairs of word lists in one of the stand-in's tables, as the preprocessor leaves them for the SoC."""
    text = (stand_in_folders("device")[0] / "src/vector/dtypes.cpp").read_text()
    integers = re.search(r'#define STANDIN_INTEGERS (".*")', text)[1]
    table = re.search(rf"(?s){name}\[\] = \{{(.*?)\n\}};", text.replace("STANDIN_INTEGERS", integers))[1]
    table = re.sub(r"(?s)#else.*" if soc == "ascend950" else r"(?s)#if.*?#e", "", table)
    rows = (row.replace('"', " ").split(",") for row in re.findall(r"\{([^}]*)\}", table))
    return [(first.split(), second.split()) for first, second in rows]


@pytest.mark.parametrize("soc", INSTRUCTIONS)
def test_each_call_has_its_dtypes_on_the_soc(reference, soc):
    missing = []
    ours = [(call, [DEVICE_TYPES[dtype] for dtype in dtypes]) for call, dtypes in INSTRUCTIONS[soc].calls.items()]
    stand_ins = [(call, dtypes) for calls, dtypes in stand_in_table("CALLS", soc) for call in calls]
    assert dict(stand_ins).keys() >= dict(ours).keys()
    for call, dtypes in ours + stand_ins:
        for page in pages_of(call, reference):
            text = as_read_for(soc, page)
            assert re.search(r"：支持", text.partition("## 功能说明")[0]), page
            lists = re.findall(r"(?m)^(?!.*- U支持)(?:.*支持(?:的数据类型为|[a-z]).*|(?:\| *[\w\\]+ *){3,}\|.*)$", text)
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
    # The reference gives this pair no modes: it ignores them, and goes by SetDeqScale.
    assert ours <= {cast for cast in stand_ins if cast[:2] != ("int32_t", "half")} <= documented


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
