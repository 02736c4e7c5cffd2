"""A model's nodes as a table for people, and as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.cells import cell_len

from opgen.commands.graph.tensors import is_numeric
from opgen.diagnostics import listing
from opgen.diagnostics.printers.text import visible
from opgen.diagnostics.wording import counted
from opgen.graph.patterns import Pattern
from opgen.graph.steps import Graph, Step
from opgen.graph.tensors import Tensor, from_array
from opgen.runtime.summary import summary

_ITEMS_SHOWN = 8
_WIDEST_COLUMN = 64
"""A longer cell pushes the rest of its own line to the right, and no other."""


def _reason(step: Step) -> str:
    return f"{step.reason}; not fused onwards, as {step.apart}" if step.apart else step.reason


def _output_record(name: str, tensor: Tensor) -> dict[str, Any]:
    desc = tensor.as_desc() if tensor.dtype else Tensor("bool", tensor.shape).as_desc()
    ranges = {"ranges": desc.ranges} if desc.ranges else {}
    return {"name": name, "shape": desc.shape, "dtype": tensor.dtype, **ranges}


def as_json(graph: Graph) -> str:
    records = (
        {
            "name": step.node.name,
            "op": step.node.op,
            "spec": step.op and step.op.position.path,
            "outputs": [_output_record(name, graph.tensors[name]) for name in step.node.results],
            "place": step.place,
            "reason": _reason(step),
            "group": step.group,
        }
        for step in graph.steps
    )
    return "[\n" + ",\n".join(f"  {json.dumps(record, ensure_ascii=False)}" for record in records) + "\n]"


def _described(tensor: Tensor) -> str:
    items = tensor.items or ()
    if len(items) > _ITEMS_SHOWN or all(item is None for item in items):
        return str(tensor)
    texts = ", ".join(
        "?" if item is None or isinstance(item, tuple) else f"{item:g}" if isinstance(item, float) else str(item)
        for item in items
    )
    return f"{tensor} = {f'[{texts}]' if tensor.shape else texts}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[cell if cell.isprintable() else visible(cell) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield "  ".join(padded).rstrip()


def _row(graph: Graph, step: Step) -> list[str]:
    node = step.node
    op = node.op if step.op_type in (node.op, "") else f"{node.op} as {step.op_type}"
    outputs = ", ".join(_described(graph.tensors[name]) for name in node.results)
    return [node.name, op, outputs, str(step.place), str(step.group or ""), step.reason]


def as_table(graph: Graph, patterns: Sequence[Pattern]) -> str:
    """Constant nodes are left out, as initializers are."""
    steps = [step for step in graph.steps if not step.node.is_onnx("Constant")]
    header = ["node", "op", "outputs", "place", "group", "reason"]
    guards = (guard for step in steps if step.verdict.inferred for guard in step.verdict.inferred.guards)
    blocks = [
        [f"input {visible(name)}: {tensor}" for name, tensor in graph.inputs.items()],
        list(_aligned([header, *(_row(graph, step) for step in steps)])),
        [f"assuming {guard}" for guard in dict.fromkeys(guards)],
        [f"{each.op} could replace group {listing(group.number for group in each.groups)}" for each in patterns],
        [visible(f"`{step.node.name}` is not fused onwards: {step.apart}") for step in steps if step.apart],
    ]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def tally(graph: Graph) -> str:
    places = Counter(step.place for step in graph.steps if not step.node.is_onnx("Constant"))
    parts = [f"{places[place]} {place}" for place in ("folded", "host", "device", "unknown") if places[place]]
    return f"Checked {counted(places.total(), 'node')}" + (f" ({', '.join(parts)})" if parts else "")


def outputs_text(outputs: Mapping[str, Any]) -> str:
    lines = []
    for name, data in outputs.items():
        lines.append(f"output {visible(name)}: {from_array(data) if is_numeric(data) else 'no tensor of numbers'}")
        lines += [summary(data)] if is_numeric(data) else []
    return "\n".join(lines)
