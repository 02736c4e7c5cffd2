import pytest
import yaml

from opgen.adopt.importing.result import Fate
from tests.support.hand_written import FILES, PROTO, PROTO_PATH

SOURCE = """
// .PrivateAttr("in_a_comment", 1L)
const char* const NAME = "by_name";
static int64_t usual = 3;
static float ratio = 2;
#if 0
IMPL_OP_INFERSHAPE(Scale).PrivateAttr("switched_off", 0L);
#endif
IMPL_OP_INFERSHAPE(Other).PrivateAttr("of_another", 0L);
IMPL_OP_INFERSHAPE(Scale).InferShape(Infer)%s;
"""


def private_attrs(result):
    attrs = yaml.safe_load(result.text)["attrs"]
    return [(name, attr["type"], attr["default"]) for name, attr in attrs.items() if attr.get("private")]


def with_clauses(*arguments):
    return FILES | {"op_host/scale_infershape.cpp": SOURCE % "".join(f".PrivateAttr({each})" for each in arguments)}


def test_every_overload_is_read_and_the_files_are_still_adopted(imported):
    expected = {
        "NAME, usual": ("by_name", "int", 3),
        '"_a", static_cast<int64_t>(-1)': ("_a", "int", -1),
        '"b", ratio': ("b", "float", 2.0),
        '"c", 0.1f': ("c", "float", 0.1),
        '"d", false': ("d", "bool", False),
        '"e", "x , y"': ("e", "string", "x , y"),
        '"f", std::vector<int64_t>{}': ("f", "list_int", []),
        '"g", std::vector<float>{1, 0.5}': ("g", "list_float", [1.0, 0.5]),
        '"h", int64_t{7}': ("h", "int", 7),
    }
    result = imported(with_clauses('"factor", 0.1f', *expected))
    assert private_attrs(result) == list(expected.values())
    assert {verdict.fate for verdict in result.verdicts} == {Fate.ADOPTED}


@pytest.mark.parametrize(
    ("clause", "reason"),
    [('"b"', "it has no default"), ('"b", Elsewhere()', "`Elsewhere`"), ('"x", 0L', "already declared"), ("", "")],
)
def test_one_that_a_spec_cannot_hold_ends_them(imported, clause, reason):
    result = imported(with_clauses('"a", 1L', clause, '"c", 2L'))
    assert private_attrs(result) == [("a", "int", 1)]
    assert "# Not imported: the private attr" in result.text and reason in result.text


def test_none_is_taken_where_its_position_would_be_wrong(imported):
    proto = PROTO.replace("    .OP_END", "    .ATTR(more, Int, 0)\n    .OP_END")
    result = imported(with_clauses('"a", 1L') | {PROTO_PATH: proto})
    assert private_attrs(result) == [] and "it follows `more`" in result.text
