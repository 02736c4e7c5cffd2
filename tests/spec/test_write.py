import itertools
import random

import pytest
import yaml

from opgen.spec.write import dump_spec
from opgen.spec.write.rows import compress_rows

PIECES = [
    *"ab ,:#-[]{}'\"\\\n\t&*!|>%@`?",
    "  ",
    "no",
    "1e5",
    "0x1f",
    "~",
    "中文",
    "\u2028",
    "\x85",
    "\x7f",
    "word " * 30,
]


def test_any_text_is_read_back_unchanged():
    generator = random.Random(1)
    for _ in range(400):
        text = "".join(generator.choices(PIECES, k=generator.randrange(8)))
        document = {
            "op": "X",
            "summary": text,
            "attrs": {"a": {"type": "string", "default": text, "doc": text}},
            "socs": {soc: {"config": {"extend": {"key": text}}} for soc in ("ascend950", "ascend910b")},
        }
        assert yaml.safe_load(dump_spec(document, [text])) == document, repr(text)


def test_numbers_are_numbers_to_any_reader():
    document = {"x": [1e-5, 1e20, -0.5, float("-inf"), -3, True, None]}
    assert yaml.safe_load(dump_spec(document)) == document


def test_layout():
    rows = [{"T": ["float16", "bfloat16"], "index": ["int32", "int64"]}, {"T": "float32", "index": "int64"}]
    document = {
        "op": "Pick",
        "inputs": {"x": {"dtype": "T", "doc": "Long. " * 18 + "End."}},
        "socs": {"ascend950": {}, "ascend910b": {"rows": rows}, "ascend910_93": {"rows": rows}},
    }
    assert dump_spec(document, ["A remark."]).splitlines() == [
        "op: Pick",
        "",
        "inputs:",
        "  x: {dtype: T,",
        "    doc: " + "Long. " * 17 + "Long.",
        "      End.}",
        "",
        "socs:",
        "  ascend950: {}",
        "  ascend910b:",
        "    rows: &rows1",
        "      - {T: [float16, bfloat16], index: [int32, int64]}",
        "      - {T: float32, index: int64}",
        "  ascend910_93:",
        "    rows: *rows1",
        "# A remark.",
    ]


DECLARED = {"a": ["int8", "int16", "int32"], "b": ["int8", "int16", "int32"], "c": ["int8", "int16"]}
PRODUCT = [dict(zip(DECLARED, values, strict=True)) for values in itertools.product(*DECLARED.values())]


@pytest.mark.parametrize(
    ("rows", "entries"),
    [
        (PRODUCT, None),
        (sorted(PRODUCT, key=lambda row: row["c"] != "int8"), [{key: DECLARED[key] for key in "cab"}]),
        (
            [row for row in PRODUCT if row["a"] == row["b"] and row["c"] == "int8"],
            [{"a": DECLARED["a"], "b": "a", "c": "int8"}],
        ),
    ],
)
def test_products_and_ties_are_found(rows, entries):
    assert repr(compress_rows(rows, DECLARED)) == repr(entries)


def test_compressed_rows_expand_to_the_same_rows_in_the_same_order(load):
    generator = random.Random(2)
    for _ in range(100):
        order = generator.sample(list(DECLARED), 3)
        share = generator.choice((0.3, 0.9, 1))
        rows = [
            row for row in sorted(PRODUCT, key=lambda row: [row[name] for name in order]) if generator.random() < share
        ]
        rows = rows or PRODUCT[:1]
        inputs = {name: {"dtype": values} for name, values in DECLARED.items()}
        op = load(dump_spec({"op": "X", "inputs": inputs, "rows": compress_rows(rows, DECLARED) or [{}]}))
        assert [{name: row[name] for name in DECLARED} for row in op.rows] == rows
