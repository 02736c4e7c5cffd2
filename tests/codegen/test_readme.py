import json
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from opgen.codegen.operator_list import ListEntry, operator_list
from opgen.spec.model.settings import Settings
from tests.support.checkout import SPECS
from tests.support.cli import opgen

SPEC = """
    op: Scale
    summary: Scales a tensor.
    types: {T: [float16, float32, double]}
    inputs:
      x: {dtype: T, doc: The tensor.}
      gamma_0: {dtype: [float16, float32], kind: optional}
    attrs:
      mode: {type: string, default: fast, choices: [fast, exact]}
    let: {half: x.rank // 2, twice: x * 2}
    checks: [{rule: half > 0, message: x needs two axes}]
    outputs:
      y: {dtype: T, shape: x.shape, value: twice}
    socs:
      ascend950: {rows: [{T: [float16, float32]}]}
      kirinx90: {rows: [{T: float16}]}
    generate: {only: [readme]}
"""


def test_the_sections_in_english(render):
    lines = render(SPEC)["README.md"].splitlines()
    headings = ["# Scale", "## Supported products", "## Function", "## Parameters", "## Constraints"]
    assert [line for line in lines if line.startswith("#")] == headings
    for line in (
        "| <term>Ascend 950PR/Ascend 950DT</term> | √ |",
        "| <term>Atlas training products</term> | × |",
        "- `twice = x * 2`",
        "| x | Input | The tensor. | FLOAT16, FLOAT32 | ND |",
        "| gamma_0 | Optional input | - | FLOAT16, FLOAT32 | ND |",
        '| mode | Optional attribute | Allowed: "fast", "exact". Default: "fast". | STRING | - |',
        "- `x`, `y` have the same data type.",
        "- x needs two axes: `half > 0`.",
        "- `half = x.rank // 2`",
    ):
        assert line in lines
    assert lines[-5:] == [
        "These combinations are supported on Kirin X90 processors:",
        "",
        "| Data type of x, y | Data type of gamma_0 |",
        "| :--- | :--- |",
        "| FLOAT16 | FLOAT16, FLOAT32 |",
    ]


def test_the_sections_in_chinese(render):
    lines = render(SPEC, readme_language="zh")["README.md"].splitlines()
    assert [line for line in lines if line.startswith("## ")] == [
        "## 产品支持情况",
        "## 功能说明",
        "## 参数说明",
        "## 约束说明",
    ]
    assert "| 参数名 | 输入/输出/属性 | 描述 | 数据类型 | 数据格式 |" in lines
    assert "| y | 输出 | - | FLOAT16、FLOAT32 | ND |" in lines


def _shown(markdown):
    """The tags and the pieces of text that a reader's browser gets."""
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    return tags, texts


@pytest.mark.parametrize(
    "text",
    [
        "a | b \\| c",
        "<td>x</td> <!-- &amp;",
        "**b** _i_ `c` [l](u) ~~s~~ $x$",
        "# h",
        "- i",
        "1. n",
        "===",
        "```",
        "中_文_",
    ],
)
def test_users_text_stays_text(render, text):
    spec = SPEC
    for prose in ("Scales a tensor.", "The tensor.", "x needs two axes"):
        spec = spec.replace(prose, json.dumps(text))
    tags, texts = _shown(render(spec)["README.md"])
    assert tags == _shown(render(SPEC)["README.md"])[0]
    assert texts.count(text) == 2 and f"{text}: " in texts


@pytest.mark.parametrize("language", ["en", "zh"])
def test_audit_finds_nothing_in_the_shipped_readmes(tmp_path, language):
    settings = (
        f"specs: {json.dumps(str(SPECS))}\nreadme_language: {language}\ngenerate: {{only: [proto, def, readme]}}\n"
    )
    (tmp_path / "opgen.yaml").write_text(settings)
    assert opgen("generate", "--config", "opgen.yaml", cwd=tmp_path).status == 0
    assert json.loads(opgen("audit", "generated", "--format", "json", cwd=tmp_path).out) == []
    readme = tmp_path / "generated/math/add_v2/README.md"
    readme.write_text(readme.read_text(encoding="utf-8").replace("| x2 |", "| x3 |"), encoding="utf-8")
    assert "`x3`" in opgen("audit", "generated", cwd=tmp_path).out


def test_the_operator_list_is_sorted_and_links_what_exists():
    entries = [
        ListEntry("Sub", "math/sub (new)", "math", "a | b", ("ascend950", "ascend910b"), has_readme=True),
        ListEntry("Abs", "abs", "", "", (), has_readme=False),
    ]
    assert operator_list(entries, Settings()).splitlines()[-2:] == [
        "| - | Abs | - | - |",
        "| math | [Sub](math/sub%20%28new%29/README.md) | ascend950, ascend910b | a \\| b |",
    ]


@pytest.mark.parametrize("doc", ["How it rounds", "How it rounds."])
def test_a_doc_does_not_run_into_the_default(render, doc):
    spec = SPEC.replace("type: string,", f"type: string, doc: {doc},")
    assert "| How it rounds. Allowed: " in render(spec)["README.md"]
    assert "| How it rounds。取值范围" in render(spec.replace("rounds.", "rounds"), readme_language="zh")["README.md"]
