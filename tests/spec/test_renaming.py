import re
from pathlib import Path

import pytest

from opgen.spec.edit import SpecText
from opgen.spec.loader import load_spec

TOP = Path(__file__).parents[2]
SHIPPED = sorted([*TOP.glob("specs/*.yaml"), *TOP.glob("examples/onnx_ops/specs/[a-g]*.yaml")])

SPEC = """\
op: Pad
inputs:
  x:   # the data
    dtype: [float16, float32]
    format: [ND, NCHW]
  max: {dtype: x, format: x.format, kind: optional}
attrs:
  n: {type: int, default: 1, doc: x and n}
checks:
  - rule: all(n > 0 for n in x.shape[n:])
    message: n is too large
  - max is None or max(n, 0) < max.rank
outputs:
  y: {dtype: x, shape: "tuple(d + n for d in x.shape)", follow: {port: x, aspect: dtype}}
rows:
  - {x: float16, x.format: ND}
frameworks:
  tensorflow: Pad
"""


def renaming(data, names, path="spec.yaml"):
    return SpecText(data).renaming(load_spec(data, path).op, names)


def test_only_what_names_the_port_or_attr_changes():
    text = renaming(SPEC.encode(), {"x": "from", "max": "top", "n": "width"}).decode()
    changed = [new for old, new in zip(SPEC.splitlines(), text.splitlines(), strict=True) if old != new]
    assert changed == [
        "  from:   # the data",
        "  top: {dtype: from, format: from.format, kind: optional}",
        "  width: {type: int, default: 1, doc: x and n}",
        "  - rule: all(n > 0 for n in from_.shape[width:])",
        "  - top is None or max(width, 0) < top.rank",
        "  y: {dtype: from, shape: tuple(d + width for d in from_.shape), follow: {port: from, aspect: dtype}}",
        "  - {from: float16, from.format: ND}",
        "  tensorflow: {op: Pad, attrs: {width: n}}",
    ]


def test_a_generators_variable_never_captures_the_new_name():
    findings = load_spec(renaming(SPEC.encode(), {"n": "d"}), "").findings
    assert "`n` is not a port, attr or let" in [finding.message for finding in findings]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_spec_loads_with_all_new_names_and_keeps_its_comments(path):
    data = path.read_bytes()
    op = load_spec(data, str(path)).op
    names = {each.name: f"new_{each.name}" for each in (*op.ports, *op.attrs) if not each.name.startswith("_")}
    new = renaming(data, names, str(path))
    loaded = load_spec(new, str(path))
    assert loaded.op, loaded.findings
    assert [port.name for port in loaded.op.ports] == [names[port.name] for port in op.ports]
    assert re.findall(rb" # .*", new) == re.findall(rb" # .*", data)
