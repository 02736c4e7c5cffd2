import random
from pathlib import Path

import pytest
import yaml

from opgen.spec.edit import SpecText

SPEC = """\
# The head.
op: Scale   # 缩放
summary: |
  One # not a comment

types:
  T: &floats [fp16,   float32]  # the usual
  U: *floats
Inputs:
  # About x.
  x: &port {dtype: T, doc: "a # b"}
  # About w.
  w:
    <<: *port
    kind: optional
  v: {
    dtype: U,  # in brackets
    kind: dynamic,
  }
rows:
- T: fp16
  U: fp16   # first
# Between.
- {T: float32}
socs:
  ascend950:
generate: {only: [def]}
# The end.
"""
SHIPPED = sorted((Path(__file__).parents[2] / "specs").glob("*.yaml"))


def edited(change, text=SPEC, comments=None):
    spec = SpecText(text.encode())
    document = spec.document()
    change(document)
    return spec.holding(document, comments).decode()


@pytest.mark.parametrize("text", [SPEC, "---\n" + SPEC, SPEC.removesuffix("\n# The end.\n"), "{op: A,\n x-b: [1]}"])
def test_no_change_gives_the_same_bytes(text):
    assert edited(lambda _: None, text) == text


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (lambda spec: spec["generate"]["only"].append("proto"), "[def]", "[def, proto]"),
        (lambda spec: spec.update(op="Other"), "op: Scale ", "op: Other "),
        (lambda spec: spec["types"]["U"].pop(), "U: *floats", "U: [fp16]"),
        (lambda spec: [each.append("int8") for each in spec["types"].values()], "float32]", "float32, int8]"),
        (lambda spec: spec["inputs"]["w"].update(dtype="U"), "optional\n", "optional\n    dtype: U\n"),
        (lambda spec: spec["rows"][0].pop("T"), "- T: fp16\n  U", "- U"),
        (lambda spec: spec["rows"].pop(0), "- T: fp16\n  U: fp16   # first", "# first"),
        (lambda spec: spec["rows"].append({"T": "int8"}), "float32}\n", "float32}\n- {T: int8}\n"),
        (lambda spec: spec["socs"].update(ascend950={"config": {}}), "ascend950:", "ascend950: {config: {}}"),
    ],
)
def test_only_the_change_is_made(change, old, new):
    assert edited(change) == SPEC.replace(old, new)


def test_an_alias_keeps_its_meaning_when_its_anchor_changes():
    text = edited(lambda spec: spec["types"]["T"].append("int8"))
    assert text == SPEC.replace("float32]", "float32, int8]").replace("*floats", "[fp16, float32]")


def test_a_comment_moves_with_its_entry():
    text = edited(lambda spec: spec.update(inputs={name: spec["inputs"][name] for name in "vxw"}))
    assert "  }\n  # About x.\n  x: &port" in text


def test_comments_are_added_above_entries():
    comments = {("inputs", "x"): ["# More."], ("generate", "only"): ["# Why."]}
    expected = SPEC.replace("x.\n", "x.\n  # More.\n").replace(" {only: [def]}", "\n  # Why.\n  only: [def]")
    assert edited(lambda _: None, comments=comments) == expected
    assert SpecText(expected.encode()).comments_above()["inputs", "x"] == ["# About x.", "# More."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_the_encoding_and_the_line_ends_stay(encoding):
    def saved(text):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        return (mark + text.replace("\n", "\r\n").replace("head.\r", "head.")).encode(encoding)

    spec = SpecText(saved(SPEC))
    assert spec.holding(spec.document() | {"name": "s"}) == saved(SPEC.replace("# The end", "name: s\n# The end"))


def mutate(data, draw):
    keys = list(data) if isinstance(data, dict) else range(len(data))
    key = draw.choice(keys) if keys else None
    value = draw.choice(["a, b", "word", 3, [], ["p", "q"], {"k": {"l": ["m"]}}, "two\nlines", ["long " * 9] * 4])
    if key is not None and isinstance(data[key], dict | list) and draw.random() < 0.7:
        mutate(data[key], draw)
    elif key is None or draw.random() < 0.3:
        data.update({f"new{len(data)}": value}) if isinstance(data, dict) else data.insert(key or 0, value)
    elif draw.random() < 0.4:
        del data[key]
    elif key not in ("summary", "description", "socs", "rows"):
        data[key] = value


@pytest.mark.parametrize(
    "text", [SPEC.replace("Inputs", "inputs"), *(path.read_text("utf-8") for path in SHIPPED)], ids=len
)
def test_random_edits_give_the_data_and_keep_every_comment(text):
    spec, draw = SpecText(text.encode()), random.Random(1)
    for _ in range(300 if "缩放" in text else 10):
        document = spec.document()
        for _ in range(3):
            mutate(document, draw)
        result = spec.holding(document)
        assert SpecText(result).document() == document
        assert list(yaml.load(result, yaml.CSafeLoader)) == list(document)
        assert sorted(SpecText(result).comments()) == sorted(spec.comments())
