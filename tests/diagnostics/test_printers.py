import json

import pytest

from opgen.diagnostics import Finding, Position, Related
from opgen.diagnostics.printers import format_findings


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(tmp_path, data, line, column, length, **fields):
    (tmp_path / "a.yaml").write_bytes(data)
    return format_findings([Finding(Position("a.yaml", line, column, length), "rule", "error", "bad", **fields)])


def test_text_has_the_source_line_carets_and_hint(tmp_path):
    text = shown(tmp_path, b"types:\n  T: [flaot16, float32]\n", 2, 7, 7, hint="did you mean `float16`?")
    assert text == (
        "a.yaml:2:7: error[rule]: bad\n"
        "  |\n"
        "2 |   T: [flaot16, float32]\n"
        "  |       ^^^^^^^\n"
        "  = hint: did you mean `float16`?\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_carets_line_up_under_chinese_text(tmp_path, encoding):
    text = shown(tmp_path, "a: 1\r\n{doc: 加数, 类型: x}\r\n".encode(encoding), 2, 11, 2)
    assert text.splitlines()[2:] == ["2 | {doc: 加数, 类型: x}", "  | " + " " * 12 + "^^^^"]


def test_tabs_and_control_characters_keep_the_carets_in_place(tmp_path):
    source, carets = shown(tmp_path, b"\t\x1b[2J bad\n", 1, 7, 3).splitlines()[2:]
    assert "\x1b" not in source
    assert source.index("bad") == carets.index("^^^")


def test_a_long_line_is_cut_around_the_carets(tmp_path):
    source, carets = shown(tmp_path, b"x" * 5000 + b"bad" + b"x" * 5000, 1, 5001, 3).splitlines()[2:]
    assert len(source) < 120
    assert source.index("bad") == carets.index("^^^")


def test_the_other_side_is_shown_too(tmp_path):
    (tmp_path / "b.yaml").write_text("\n" * 9 + "op: B\n")
    text = shown(tmp_path, b"op: A\n", 1, 5, 1, related=(Related(Position("b.yaml", 10, 5), "also here"),))
    assert text.splitlines()[2:] == [
        " 1 | op: A",
        "   |     ^",
        "   = note: b.yaml:10:5: also here",
        "   |",
        "10 | op: B",
        "   |     -",
    ]


@pytest.mark.parametrize(("data", "line"), [(b"\xff\xfd\xfa", 1), (b"one line", 7)])
def test_a_line_that_cannot_be_shown_is_left_out(tmp_path, data, line):
    assert shown(tmp_path, data, line, 1, 1) == f"a.yaml:{line}:1: error[rule]: bad\n"


FINDING = Finding(
    Position("my specs/a,b.yaml", 3, 5, 4),
    "some-rule",
    "warning",
    "100% 错\n::error::",
    "fix it",
    (Related(Position("b.yaml", 1, 2), "other"),),
)


def test_json_has_the_documented_fields():
    assert json.loads(format_findings([FINDING], "json")) == [
        {
            "path": "my specs/a,b.yaml",
            "line": 3,
            "column": 5,
            "rule": "some-rule",
            "severity": "warning",
            "message": "100% 错\n::error::",
            "hint": "fix it",
            "related": [{"path": "b.yaml", "line": 1, "column": 2, "message": "other"}],
        }
    ]
    assert format_findings([], "json") == "[]\n"


def test_a_github_annotation_stays_on_one_line():
    assert format_findings([FINDING], "github") == (
        "::warning file=my specs/a%2Cb.yaml,line=3,col=5,endColumn=9,title=some-rule"
        "::100%25 错%0A::error::%0Ahint: fix it%0Ab.yaml:1: other\n"
    )


def test_sarif_names_the_rule_and_the_region():
    (run,) = json.loads(format_findings([FINDING], "sarif"))["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"] == [{"id": "some-rule"}]
    assert (result["ruleId"], result["level"]) == ("some-rule", "warning")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20specs/a%2Cb.yaml"},
        "region": {"startLine": 3, "startColumn": 5, "endColumn": 9},
    }
    assert result["relatedLocations"][0]["message"] == {"text": "other"}


def test_a_finding_about_a_whole_file_quotes_no_line(tmp_path):
    assert shown(tmp_path, b"{\n}\n", 1, 1, 1) == "a.yaml:1:1: error[rule]: bad\n"
