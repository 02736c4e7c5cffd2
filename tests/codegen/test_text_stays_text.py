import ast
import configparser
import csv
import io
import json
import re
import subprocess

import pytest
from markdown_it import MarkdownIt

from opgen.codegen.comments import banner, cpp_comment_lines
from opgen.codegen.cpp import fill, string_literal
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render as render_job
from opgen.spec.model.settings import Settings
from tests.support.checkout import needs_gxx

HOSTILE = 'a */ b /* "c" \\ ??/ ???= %s\x01f\u202e 中文\nends in a backslash \\\n#error next line ??/'


@needs_gxx
def test_the_compiler_reads_literals_and_comments_as_text(tmp_path):
    comment = "".join(f"// {line}\n" for line in cpp_comment_lines(HOSTILE, 100))
    source = tmp_path / "main.cpp"
    source.write_text(
        banner("main.cpp", HOSTILE, HOSTILE, starter=False)
        + f"#include <cstdio>\n{comment}int main() {{ std::fputs({string_literal(HOSTILE)}, stdout); }}\n",
        "utf-8",
    )
    subprocess.run(["g++", "-Wall", "-Wextra", "-Werror", "-trigraphs", source, "-o", tmp_path / "main"], check=True)
    assert subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout == HOSTILE.encode()


def test_a_python_banner_is_only_comments():
    assert compile(banner("golden.py", HOSTILE, HOSTILE, starter=False), "golden.py", "exec").co_names == ()


def test_a_long_list_wraps_under_its_first_item():
    lines = fill("    f({", [f"item{number}" for number in range(50)], "});").split("\n")
    assert max(map(len, lines)) <= 120
    assert {line.index("item") for line in lines} == {7}
    assert "".join(lines).count("item") == 50


EVERY_TEXT = """
op: Wordy
summary: TEXT
description: TEXT
inputs:
  x: {dtype: [float16, float32], doc: TEXT}
attrs:
  k: {type: int, default: 3, doc: TEXT}
checks: [{rule: k > 0, message: TEXT}]
outputs:
  y: {dtype: x, shape: x.shape, value: x + x, doc: TEXT}
socs: [ascend910b, ascend950]
binary: {simplified_key_mode: 0}
host_cpu: {languages: [cpp, python]}
cases:
  TEXT: {inputs: {x: [2]}, expect: {y: [2]}}
"""
TEXTS = [
    HOSTILE,
    "Video Transcoding: Copyright",
    "first line\nencoding=latin-1 é",
    "a\rb",
    "a\r\nb\x00c\x0cd\x1ae\x85f\u2028g",
    "quotes ''' \"\"\" , ; ]] #[[ ${x} {{ y }} [section] k=v",
    "a ---> b <!-- c --!> | d",
    "The prototype is required by default: _take, math.floor and copy.copy of a float.",
]
_CPP_TEXT = re.compile(r'//(?:\\\n|.)*|/\*[\s\S]*?\*/|(?:"(?:\\.|[^"\\\n])*"\s*)+')


def structure(path, text):
    """What a reader of that type of file finds in it, apart from comments and the words of its strings."""
    suffix = path.rpartition(".")[2]
    if suffix == "py":
        return [type(node) for node in ast.walk(ast.parse(text.encode()))]
    if suffix == "csv":
        return [cells[1:] for cells in csv.reader(io.StringIO(text, newline=""))]
    if suffix == "json":
        return json.loads(text)
    if suffix == "ini":
        parser = configparser.ConfigParser()
        parser.read_file(io.StringIO(text, newline=None))
        return {name: dict(section) for name, section in parser.items()}
    if suffix == "txt":
        return [line for line in text.splitlines() if line and line != "#" and not line.startswith("# ")]
    if suffix == "md":
        assert text.index("-->") == text.index("\n") - 3
        return [token.type for token in MarkdownIt().enable("table").parse(text)]
    assert suffix in ("h", "cpp"), path
    return "".join(_CPP_TEXT.sub("", text).split())


@pytest.mark.parametrize("layout", ["ops-math", "aclnn-launch"])
def test_no_text_changes_the_structure_of_any_file(load, layout):
    def files(text):
        op = load(EVERY_TEXT.replace("TEXT", json.dumps(text)))
        job = Job(op, LAYOUTS[layout], Settings(layout=layout, license_header=text), f"{text}.yaml")
        return {file.path: structure(file.path, file.text) for file in render_job(job).files}

    plain = files("plain")
    assert {path.rpartition(".")[2] for path in plain} >= {"py", "txt", "md", "h", "cpp"}
    for text in TEXTS:
        assert [path for path, found in files(text).items() if found != plain[path]] == [], text


def test_python_is_read_as_utf_8_whatever_its_banner_says():
    for header, spec in (("Transcoding: latin-1", "a.yaml"), ("", "encoding=ascii.yaml"), ("coding: utf-8", "a.yaml")):
        source = banner("golden.py", header, spec, starter=False) + "'é'"
        assert ast.literal_eval(ast.parse(source.encode()).body[0].value) == "é"
        assert header in source and source.count("coding: utf-8") == 1


def test_a_case_s_name_comes_back_from_the_csv(render):
    text = render(EVERY_TEXT.replace("TEXT", '"a\\rb"'))["tests/st/arch22/ttk_kernel_wordy_spec.csv"]
    assert next(csv.DictReader(io.StringIO(text, newline="")))["testcase_name"] == "wordy_a\rb"


def test_prose_takes_no_fact_out_of_the_prototype_s_comment(render):
    prose = "A prototype, required by default."
    header = render(EVERY_TEXT.replace("TEXT", json.dumps(prose)))["op_graph/wordy_proto.h"]
    assert f"@li x: {prose} Must be one of the following types: float16, float32.\n" in header
    assert f"@li k: {prose} Defaults to 3.\n" in header


def test_a_fact_that_the_prose_states_word_for_word_is_not_repeated(render):
    header = render(EVERY_TEXT.replace("TEXT", "Votes. Defaults to 3."))["op_graph/wordy_proto.h"]
    assert "@li k: Votes. Defaults to 3.\n" in header
