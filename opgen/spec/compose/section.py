"""Completes a composed operator: its graph of calls, the lets that those brought in, and the findings on its rows."""

from collections.abc import Iterator
from dataclasses import replace

from opgen.rules import Rule, tree
from opgen.rules.fold import TRUE
from opgen.rules.tree import Node
from opgen.rules.types import BOOL
from opgen.spec import lints
from opgen.spec.compose.calls import Composer, Site
from opgen.spec.compose.operands import source_of
from opgen.spec.compose.rows import check_rows
from opgen.spec.model import Operator, Port, SocSpec
from opgen.spec.model.composition import Composition, FromCall, OperatorCall, Source
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report


def with_composition(op: Operator, root: YamlNode, composer: Composer, checks: int, report: Report) -> Operator:
    if report.failed:
        return op
    for op_type, entry in composer.uses.entries.items():
        if op_type not in composer.called:
            report.add(lints.UNUSED_NAME, entry, f"no rule calls `{op_type}`", "call it or remove it")
    made = [number for number, site in enumerate(composer.sites) if site.guard]

    def renumbered(source: Source) -> Source:
        return replace(source, call=made.index(source.call)) if isinstance(source, FromCall) else source

    def call_of(site: Site) -> OperatorCall:
        call = site.inlined
        inputs = (
            tuple(replace(each, source=renumbered(each.source)) for each in bound.arguments) for bound in call.inputs
        )
        guard = None if site.guard == TRUE else site.guard
        assert site.position is not None
        return OperatorCall(
            call.op,
            tuple(inputs),
            dict(call.given.attrs),
            tuple(call.dtypes),
            tuple(call.formats),
            guard,
            site.position,
        )

    calls = tuple(call_of(composer.sites[number]) for number in made)
    sources = tuple(
        renumbered(source_of(port.value.as_written or port.value.tree)) if port.value else None for port in op.outputs
    )
    reached = composer.uses.reached
    # What an operator with neither a value nor a reference computes is unknown. Its shapes and checks still count.
    outputs = tuple(
        port if all(reached[name].op.reference for name in _invoked(port)) else replace(port, value=None)
        for port in op.outputs
    )
    references = {name: reached[name] for port in outputs for name in _invoked(port)}
    lets = _all_lets(op)
    composition = Composition(reached, calls, sources, frozenset(lets.keys() - op.lets.keys()), references, checks)
    op = replace(op, outputs=outputs, lets=lets, composition=composition, socs=tuple(_with_outputs(op, outputs)))
    check_rows(op, report)
    return op


def _with_outputs(op: Operator, outputs: tuple[Port, ...]) -> Iterator[SocSpec]:
    for soc in op.socs:
        own = (replace(port, value=outputs[port.index].value) for port in soc.outputs)
        yield replace(soc, outputs=tuple(own))


def _invoked(port: Port) -> list[str]:
    return [node.op for node in tree.walk(port.value.tree) if isinstance(node, tree.Invocation)] if port.value else []


def _all_lets(op: Operator) -> dict[str, Rule]:
    """Each after those that it uses."""
    rules = [rule for port in op.outputs for rule in (port.shape, port.max_shape, port.dtype_from) if rule]
    roots: list[Node] = [tree.Let(rule.type, name, rule.tree) for name, rule in op.lets.items()]
    roots += [rule.tree for rule in (*rules, *(check.rule for check in op.checks))]
    roots += [port.value.as_written or port.value.tree for port in op.outputs if port.value]
    lets: dict[str, Rule] = {}
    for node in tree.walk(tree.TupleOf(BOOL, tuple(roots))):
        if isinstance(node, tree.Let) and node.name not in lets:
            lets[node.name] = op.lets.get(node.name) or Rule.of(node.tree)
    return lets
