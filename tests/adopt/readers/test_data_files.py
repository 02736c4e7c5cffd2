"""binary.json, ini, CMake and README, and how every reader opens a file."""

from pathlib import Path

import pytest

from opgen.adopt.readers.binary import read_binary
from opgen.adopt.readers.cmake import read_cmake
from opgen.adopt.readers.ini import read_ini
from opgen.adopt.readers.opdef import read_def
from opgen.adopt.readers.proto import read_proto
from opgen.adopt.readers.readme import read_readme
from tests.support.operators import BINARY, TEXTS, binary, entry, tensor

FILE = Path("file")
READERS = {
    "def": read_def,
    "proto": read_proto,
    "binary": read_binary,
    "ini": read_ini,
    "cmake": read_cmake,
    "readme": read_readme,
}


def test_binary_keeps_absent_and_dynamic_ports_and_rare_keys():
    written = entry("int8") | {"inputs": [[tensor("x", 0, "int8", "dynamic") | {"range": [[1, -1]]}], None]}
    written["attrs"] = [{"name": "axes", "dtype": "listInt", "value": [1, 2]}]
    file = read_binary(FILE, binary(written))
    (x, bias), (axes,) = file.entries[0].inputs, file.entries[0].attrs
    assert (x.nested, x.shape, x.other, bias) == (True, (-2,), (("range", ((1, -1),)),), None)
    assert (axes.type, axes.spelling, axes.value) == ("list_int", "listInt", (1, 2))
    assert file.faults == ()


def test_binary_positions():
    position = read_binary(FILE, BINARY).locate(("op_list", 1, "outputs", 0, "name"))
    lines = BINARY.split("\n")
    assert lines[position.line - 1][position.column - 1 :][: position.length] == '"y"'
    assert "float16" in lines[position.line + 1]


@pytest.mark.parametrize(
    ("old", "new", "rule", "severity"),
    [
        ('"float16"', '"flaot16"', "no-such-dtype", "error"),
        ('"ND"', '"DN"', "no-such-format", "error"),
        ('"paramType"', '"param_type"', "unknown-json-key", "error"),
        ('"op_list"', '"author": 1, "op_list"', "unknown-json-key", "warning"),
        ('"index": 0', '"index": 1, "index": 0', "repeated-json-key", "warning"),
        ('"format"', '"format": "NCHW", "format"', "repeated-json-key", "error"),
        ('"index": 0', '"index": 0, "index": 0', "repeated-json-key", "warning"),
        ('"index": 0', '"index": "0"', "invalid-json", "warning"),
        ("-2", "null", "invalid-json", "error"),
        ('"optional"', '"optinal"', "invalid-json", "error"),
        ('"Blend",', '"Blend"', "invalid-json", "error"),
        ('"op_type": "Blend",', "", "invalid-json", "error"),
    ],
)
def test_binary_faults_are_reported_once(old, new, rule, severity):
    faults = read_binary(FILE, BINARY.replace(old, new)).faults
    assert [(fault.rule, fault.severity) for fault in faults] == [(rule, severity)]


def test_ini():
    file = read_ini(FILE, "; 注释\n[ Op ]\ndefault = 0 ; why\n\nascend950=None\nnonsense\nDEFAULT=1\nmc62=\n")
    assert [(section.name, section.values) for section in file.sections] == [
        ("Op", {"default": "0", "ascend950": "None"})
    ]
    assert [note.position.line for note in file.unread] == [6, 7, 8]


@pytest.mark.parametrize(
    ("text", "socs"),
    [
        ('SET(S "a;b") # c\nlist(APPEND S d)\nadd_modules_sources(COMPUTE_UNIT ${S}\n e TILING_DIR x)', "abde"),
        ("add_modules_sources(OPTYPE x)\nadd_kernel_sources(COMPUTE_UNITS a)", None),
        ("#[[ add_modules_sources(\nCOMPUTE_UNIT a) ]]", None),
    ],
)
def test_cmake(text, socs):
    file = read_cmake(FILE, text)
    assert (file.socs and "".join(word.text for word in file.socs), file.unread) == (socs, ())


def test_cmake_does_not_guess_a_conditional_list():
    file = read_cmake(FILE, "if(X)\nset(S a)\nendif()\nadd_modules_sources(COMPUTE_UNIT ${S})")
    assert (file.socs, file.unread[0].position.line) == (None, 4)


def test_readme_html_with_spans_and_markup():
    (table,) = read_readme(
        FILE,
        """<table><tr><th>Parameter</th><th>Input/Output/Attribute</th><th>Data type</th></tr>
        <tr><td><b>x</b>（可选）</td><td rowspan="2">Input</td><td>FLOAT<sup>1</sup>,<br>INT8</td></tr>
        <!-- <tr><td>old</td></tr> -->
        <tr><td>x\\_2, x3</td><td>Same as x</td></tr>
        <tr><td>y</td><td>Output</td></tr></table>""",
    ).tables
    assert [(row.name.text, row.role) for row in table] == [
        ("x", "input"),
        ("x_2", "input"),
        ("x3", "input"),
        ("y", "output"),
    ]
    assert [(word.text, word.position.line) for word in table[0].dtypes] == [("FLOAT", 2), ("INT8", 2)]
    assert (table[0].dtypes_complete, table[1].dtypes_complete) == (True, False)


def test_readme_table_in_a_list_without_outer_pipes():
    text = "- Parameters\n\n  Name | Kind | dtype\n  --|--|--\n  [`x`](#x) | Input | **INT8** \\| INT16\n"
    ((row,),) = read_readme(FILE, text).tables
    places = [(word.text, word.position.line, word.position.column) for word in (row.name, *row.dtypes)]
    assert places == [("x", 5, 5), ("INT8", 5, 25), ("INT16", 5, 35)]


def test_readme_html_that_is_indented_and_broken_by_blank_lines():
    text = "<![ x ]>\n<table><tr><th>Name<th>Kind\n\n        <tr><td>\n\nx\n\n</td><td>Input</table>\n\na <td> b"
    ((row,),) = read_readme(FILE, text).tables
    assert (row.name.text, row.name.position.line, row.role) == ("x", 6, "input")


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(kind, encoding, tmp_path):
    path = tmp_path / "a file"
    path.write_bytes(TEXTS[kind].replace("\n", "\r\n").encode(encoding))
    file = READERS[kind](path)
    assert (file, file.unread) == (READERS[kind](FILE, TEXTS[kind]), ())


@pytest.mark.parametrize("kind", READERS)
def test_files_that_cannot_be_read(kind, tmp_path):
    assert "No such file" in READERS[kind](tmp_path / "absent").unread[0].message
    assert "larger than" in READERS[kind](FILE, " " * 10_000_001).unread[0].message
    (tmp_path / "latin").write_bytes(b"// one\n// caf\xe9\n")
    (note,) = READERS[kind](tmp_path / "latin").unread
    assert (note.position.line, "UTF-8" in note.message) == (2, True)
