"""Whole Python functions from an operator's rules. Each takes the inputs, then the attrs, in the spec's order."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.runtime.values.printer import OUTPUTS, Printer
from opgen.spec.model import Operator, Port

_WIDTH = 120

VALUES = "_values"
"""The name of the function that computes the outputs."""

TABLES: dict[str, dict[Any, Any]] = {
    "_DTYPE_NAMES": {dtype.value: dtype.name for dtype in DTYPES.values()},
    "_DTYPE_NUMBERS": {dtype.name: dtype.value for dtype in DTYPES.values()},
    "_FORMAT_NUMBERS": FORMATS,
}
"""The constants that printed source may name, beside the support functions."""


def _always_evaluated(node: Node) -> Iterator[Node]:
    match node:
        case tree.If():
            yield node.condition
        case tree.Logic():
            yield node.operands[0]
        case tree.Generator() | tree.Quantifier():
            yield node.source
        case tree.Let():
            yield node.tree
        case _:
            yield from node.children()


def _eager_lets(roots: Sequence[Node]) -> set[str]:
    """The lets that every call computes."""
    eager: set[str] = set()
    pending = list(roots)
    for node in pending:
        if isinstance(node, tree.Let):
            if node.name in eager:
                continue
            eager.add(node.name)
        pending.extend(_always_evaluated(node))
    return eager


def reads_outputs(results: Sequence[Node | str]) -> bool:
    nodes = (node for result in results if isinstance(result, Node) for node in tree.walk(result))
    return any(isinstance(node, tree.PortRef) and node.side == "output" for node in nodes)


def function_source(op: Operator, name: str, results: Sequence[Node | str], any_numpy: bool = False) -> str:
    """A function that returns the results as a list. A result is a tree, or Python text.

    With `any_numpy`, it gives on NumPy 1.26 what it gives on later releases.
    """
    roots = [result for result in results if isinstance(result, Node)]
    used = {node.name for root in roots for node in tree.walk(root) if isinstance(node, tree.Let)}
    lazy = used - _eager_lets(roots)
    printer = Printer(op, lazy, any_numpy)
    parameters = [printer.name(port.name) for port in op.inputs] + [printer.name(attr.name) for attr in op.attrs]
    parameters += [OUTPUTS] if reads_outputs(results) else []
    lines = [
        textwrap.fill(
            f"def {name}({', '.join(parameters)}):", _WIDTH, subsequent_indent=" " * 8, break_long_words=False
        )
    ]
    for let, rule in op.lets.items():
        if let in used:
            text = printer.text(rule.tree)
            lines.append(
                f"    {printer.name(let)} = {f'functools.lru_cache()(lambda: {text})' if let in lazy else text}"
            )
    printed = printer.data if name == VALUES else printer.text
    texts = [printed(result) if isinstance(result, Node) else result for result in results]
    if len(texts) == 1:
        return "\n".join([*lines, f"    return [{texts[0]}]"])
    return "\n".join([*lines, "    return [", *(f"        {text}," for text in texts), "    ]"])


def values_of(op: Operator) -> list[Node | str]:
    """For an operator whose outputs all have a `value`."""
    return [port.value.tree for port in op.outputs if port.value]


def dynamic_indices(ports: Sequence[Port]) -> tuple[int, ...]:
    return tuple(port.index for port in ports if port.kind == "dynamic")
