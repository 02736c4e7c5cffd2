"""Prints an operator's rules as whole Python functions.

Each takes the inputs, then the attrs, in the spec's order. The SoC follows them where an output's rules read it.
"""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from opgen.cann.socs import current_name
from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.runtime.values.printer import INVOKE, OUTPUTS, SOC, Printer
from opgen.spec.model import Operator, Port

_WIDTH = 120

VALUES = "_values"
"""The name of the function that computes the outputs."""


class PythonFunction(NamedTuple):
    text: str
    needs: set[str]
    """The support functions and standard modules that it names."""


def _eager_lets(roots: Sequence[Node]) -> set[str]:
    """The lets that every call computes."""
    eager: set[str] = set()
    pending = list(roots)
    for node in pending:
        if isinstance(node, tree.Let):
            if node.name in eager:
                continue
            eager.add(node.name)
        pending.extend(tree.sure_operands(node))
    return eager


def reads_outputs(results: Sequence[Node | str]) -> bool:
    nodes = (node for result in results if isinstance(result, Node) for node in tree.walk(result))
    return any(isinstance(node, tree.PortRef) and node.side == "output" for node in nodes)


def outputs_read_soc(op: Operator) -> bool:
    return any(rule and rule.reads_soc for port in op.outputs for rule in (port.value, port.shape, port.dtype_from))


def first_soc(op: Operator) -> str | None:
    """The SoC for which a call is computed if it names none."""
    return current_name(op.socs[0].name) if op.socs else None


def function_source(
    op: Operator, name: str, results: Sequence[Node | str], any_numpy: bool = False, with_call: bool = False
) -> PythonFunction:
    """A function that returns the results as a list. A result is a tree, or Python text.

    With `any_numpy`, it gives on NumPy 1.26 what it gives on later releases. With `with_call`, it takes the SoC and the
    outputs whether it reads them or not.
    """
    roots = [result for result in results if isinstance(result, Node)]
    used = {node.name: node.tree for root in roots for node in tree.walk(root) if isinstance(node, tree.Let)}
    lazy = used.keys() - _eager_lets(roots)
    printer = Printer(op, lazy, any_numpy)
    parameters = [printer.name(port.name) for port in op.inputs] + [printer.name(attr.name) for attr in op.attrs]
    parameters += [SOC] if with_call or outputs_read_soc(op) else []
    parameters += [OUTPUTS] if with_call or reads_outputs(results) else []
    parameters += [INVOKE] if name == VALUES and op.composition.references else []
    lines = [
        textwrap.fill(
            f"def {name}({', '.join(parameters)}):", _WIDTH, subsequent_indent=" " * 8, break_long_words=False
        )
    ]
    for let in op.lets:
        if let in used:
            text = printer.text(used[let])
            lines.append(
                f"    {printer.name(let)} = {f'functools.lru_cache()(lambda: {text})' if let in lazy else text}"
            )
    printed = printer.data if name == VALUES else printer.text
    texts = [printed(result) if isinstance(result, Node) else result for result in results]
    if len(texts) == 1:
        lines.append(f"    return [{texts[0]}]")
    else:
        lines += ["    return [", *(f"        {text}," for text in texts), "    ]"]
    return PythonFunction("\n".join(lines), printer.needs | ({"functools"} if lazy else set()))


def values_of(op: Operator) -> list[Node | str]:
    """The trees of the outputs' values, for an operator whose outputs all have one."""
    return [port.value.tree for port in op.outputs if port.value]


def dynamic_indices(ports: Sequence[Port]) -> tuple[int, ...]:
    return tuple(port.index for port in ports if port.kind == "dynamic")
