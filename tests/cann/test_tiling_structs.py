import re

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.tiling_structs import TILING_STRUCTS

BYTES = {"bool": 1, "float": 4} | {f"{sign}int{8 * size}_t": size for sign in ("", "u") for size in (1, 2, 4, 8)}


@pytest.fixture(scope="module")
def declared(cann_sources):
    """The type and name of each member, by struct."""
    headers = (cann_sources / "asc-devkit/include/adv_api").rglob("*tilingdata.h")
    text = "".join(path.read_text("utf-8") for path in headers)
    structs = re.findall(r"^BEGIN_TILING_DATA_DEF\((\w+)\)(.*?)END_TILING_DATA_DEF", text, re.DOTALL | re.MULTILINE)
    return {name: re.findall(r"^\s*TILING_DATA_FIELD_DEF\w*\((\w+), (\w+)\)", body, re.M) for name, body in structs}


def size_and_alignment(declared, name):
    if name in BYTES:
        return BYTES[name], BYTES[name]
    end, widest = 0, 1
    for size, alignment in (size_and_alignment(declared, member_type) for member_type, _ in declared[name]):
        end, widest = -(-end // alignment) * alignment + size, max(widest, alignment)
    return -(-end // widest) * widest, widest


@pytest.mark.parametrize("name", TILING_STRUCTS)
def test_each_is_laid_out_as_canns(declared, name):
    struct = TILING_STRUCTS[name]
    word = DTYPES[struct.word].bits // 8
    assert size_and_alignment(declared, name) == (struct.length * word, word)
    if struct.members:
        assert declared[name] == [(f"{struct.word}_t", member) for member in struct.members]
