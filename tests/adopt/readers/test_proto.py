from pathlib import Path

import pytest

from opgen.adopt.readers.proto import read_proto
from tests.support.operators import PROTO


def read(text):
    return read_proto(Path("p.h"), text)


def chain(clauses, before=""):
    return read(f"{before}\nnamespace ge {{\nREG_OP(Op)\n{clauses}\n.OP_END_FACTORY_REG(Op)\n}}")


def test_ports_attrs_and_prose():
    file = read(PROTO)
    (proto,) = file.protos
    assert (file.unread, file.extras, file.faults) == ((), (), ())
    assert (file.include_guard, proto.guard) == ("BLEND_PROTO_H", None)
    assert [(port.name, port.kind, port.doc) for port in proto.inputs + proto.outputs] == [
        ("x", "required", "The tensor."),
        ("bias", "optional", "What is blended in, if given."),
        ("y", "required", "结果。"),
    ]
    assert [(attr.name, attr.default, attr.doc) for attr in proto.attrs] == [
        ("alpha", 0.5, "The weight."),
        ("mode", 1, ""),
    ]
    assert (proto.summary, proto.description) == ("Blends a tensor with a bias.", "Constraints:\nShapes are equal.")
    assert (proto.inputs[0].position.line, proto.inputs[0].position.column) == (23, 12)


def test_a_guard_around_the_operator():
    text = PROTO.replace("REG_OP(", "#ifndef ONE\n#define ONE\nREG_OP(").replace("} //", "#endif\n} //")
    assert (read(text).protos[0].guard, read(text).extras) == ("ONE", ())
    assert read(text).protos[0].summary


@pytest.mark.parametrize(
    "written",
    [
        "TensorType::IndexNumberType()",
        "ge::TensorType({ge::DT_INT64, /* or */ \\\n DT_INT32})",
        "TensorType{DT_INT32, DT_INT64}",
        "TensorType({IndexNumberType(), DT_INT32})",
        "TensorType(IndexNumberType)",
        "TensorType({BOTH})",
    ],
)
def test_spellings_of_a_dtype_list(written):
    file = chain(f".DYNAMIC_INPUT(x, {written})", "#define BOTH DT_INT32, DT_INT64")
    assert file.faults == ()
    assert file.protos[0].inputs[0].accepts == {"int32", "int64"}


def test_symbols():
    (proto,) = chain(
        '.INPUT(a, "A").INPUT(b, "B").OUTPUT(y, "C").DATATYPE(A, TensorType({DT_BOOL}))'
        '.DATATYPE(B, ListTensorType(TensorType({DT_INT8}))).DATATYPE(C, Promote({"A", "B"}))'
    ).protos
    assert [port.symbol for port in proto.inputs] == ["A", "B"]
    assert [(symbol.form, set(symbol.accepts), symbol.promotes) for symbol in proto.symbols.values()] == [
        ("TensorType", {"bool"}, ()),
        ("ListTensorType", {"int8"}, ()),
        ("Promote", set(), ("A", "B")),
    ]


@pytest.mark.parametrize(
    ("written", "default"),
    [
        ("Type, ge::DT_INT32", "int32"),
        ("Int, DT_INT32", 3),
        ("Int, 1 << 4", 16),
        ("Float, -1e-1f", -0.10000000149011612),
        ("ListInt, {1, -1}", (1, -1)),
        ('ListString, {"a,", ")"}', ("a,", ")")),
        ("Tensor, Tensor()", None),
    ],
)
def test_defaults(written, default):
    file = chain(f".ATTR(a, {written})")
    assert (file.unread, file.protos[0].attrs[0].default) == ((), default)


@pytest.mark.parametrize(
    ("clauses", "rule", "word"),
    [
        (".INPUT(x, TensorType({DT_IN16}))", "no-such-dtype", "DT_INT16"),
        (".INPUT(x, TensorType({DT_INT8 DT_INT16}))", "malformed-dtype-list", "`x`"),
        (".INPUT(x, TensorType::({DT_INT8}))", "malformed-dtype-list", "`x`"),
        (".OPTIONAL_OUTPUT(y, TensorType::ALL())", "malformed-clause", "OPTIONAL_OUTPUT"),
        (".ATTR(a, Int)", "malformed-clause", "ATTR"),
        (".ATTR(a, Integer, 1)", "malformed-clause", "Integer"),
        (".ATTR(a, Int, 1).ATTR(a, Int, 1)", "malformed-clause", "twice"),
        ("INPUT(x, TensorType::ALL())", "malformed-clause", "breaks off"),
        (".OP_END_FACTORY_REG(Other)", "malformed-clause", "Other"),
        ('.OUTPUT(y, "U").DATATYPE(T, TensorType::ALL())', "malformed-clause", "`U`"),
    ],
)
def test_faults(clauses, rule, word):
    (fault,) = chain(clauses).faults
    assert (fault.rule, fault.line) == (rule, 4)
    assert word in fault.message + fault.hint


def test_more_than_one_plain_operator_is_noted():
    more = '#include "mine.h"\n#ifdef X\n#endif\nint helper();\nREG_OP(Two).GRAPH(body).OP_END_FACTORY_REG(Two)\n'
    extras = read(PROTO + more).extras
    assert len(extras) == 5
    for word in ("mine.h", "#ifdef X", "helper", "`Two`", "`body`"):
        assert any(word in note.message for note in extras)


def test_empty_and_oversized_headers_are_refused():
    assert "no operator" in read("").unread[0].message
    assert "10,000 tokens" in chain(".GRAPH(a)" * 3000).unread[0].message
    assert "2,000 operators" in read("REG_OP(A).OP_END_FACTORY_REG(A)" * 2001).unread[0].message


def test_a_default_that_is_not_understood_is_not_guessed():
    file = chain(".ATTR(a, Int, kDefault)")
    assert (file.protos[0].attrs[0].default, file.unread[0].position.line) == (None, 4)
