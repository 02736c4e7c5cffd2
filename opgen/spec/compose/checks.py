"""Makes checks of what the calls demand. A call in one branch of a conditional demands nothing of the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from opgen.rules import Rule, build, tree
from opgen.rules.fold import FALSE, TRUE, Lacking, fold
from opgen.rules.substitute import free_names
from opgen.rules.tree import Node
from opgen.rules.types import BOOL
from opgen.spec.compose import lints
from opgen.spec.compose.calls import Composer
from opgen.spec.model import Check, Port
from opgen.spec.report import Report


def fault_of(rule: Node) -> Lacking | None:
    """Why a rule that is not a shape cannot be evaluated, if it cannot."""
    for node in tree.walk(rule):
        if isinstance(node, tree.Unknown):
            reason = "it needs the shape of a result that only the kernel decides"
            return Lacking(node.type, reason, "such a result can only be an output; go on from it with functions")
        if isinstance(node, Lacking):
            return node
    return None


def checks_of_calls(composer: Composer, outputs: Sequence[Port], report: Report) -> tuple[Check, ...]:
    if not composer.sites:
        return ()
    _Guards(composer).assign([port.value.as_written or port.value.tree for port in outputs if port.value])
    shapes = [port.shape.tree for port in outputs if port.shape]
    evaluated = {*shapes, *map(tree.resolved, _sure_lets(shapes))}
    checks: dict[Node, Check] = {}
    for site in composer.sites:
        if site.guard is None or site.position is None:
            continue
        for demand in site.demands:
            condition = fold(tree.Logic(BOOL, "or", (build.negated(site.guard), demand.condition)))
            if fault := fault_of(condition):
                report.add(lints.INVALID_CALL, site.position, fault.reason, fault.hint)
            elif outputs_read := Rule.of(condition).output_shapes:
                message = f"a check of `{site.inlined.op.op}` would read the shape of the output `{min(outputs_read)}`"
                report.add(lints.INVALID_CALL, site.position, message, "name that shape under `let`, and pass the let")
            elif demand.condition == FALSE:
                report.add(
                    lints.INVALID_CALL, site.position, demand.message, "no call could pass: change its arguments"
                )
            elif demand.shape is None or tree.resolved(demand.shape) not in evaluated:
                checks.setdefault(condition, Check(Rule.of(condition), demand.message, site.position))
    return tuple(checks.values())


def _sure_lets(shapes: Sequence[Node]) -> set[Node]:
    """Those that every call evaluates."""
    roots = list(shapes)
    lets: set[Node] = set()
    for node in roots:
        if not (isinstance(node, tree.Let) and node in lets):
            lets |= {node} if isinstance(node, tree.Let) else set()
            roots.extend(tree.sure_operands(node))
    return lets


class _Guards:
    """Follows the values as they were written, where a call's operands are its arguments."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._order: dict[int | str, list[tuple[int | str, list[Node]]]] = {}
        """For each call or let, after those that it uses: these, each with the conditions on the way to it."""

    def assign(self, values: Sequence[Node]) -> None:
        self._order[""] = [use for value in values for use in self._uses(value, [], set())]
        ways: defaultdict[int | str, list[Node]] = defaultdict(list, {"": [TRUE]})
        for key, uses in reversed(self._order.items()):
            guard = self._composer.named("is_called", fold(tree.Logic(BOOL, "or", tuple(dict.fromkeys(ways[key])))))
            if isinstance(key, int) and guard != FALSE:
                self._composer.sites[key].guard = guard
            for used, conditions in uses:
                ways[used].append(fold(tree.Logic(BOOL, "and", (guard, *conditions))))

    def _uses(self, node: Node, conditions: list[Node], variables: Set[str]) -> Iterator[tuple[int | str, list[Node]]]:
        if not node.type.holds_tensor:
            return
        if isinstance(node, tree.Let):
            key = node.call if isinstance(node, tree.Result) else node.name
            if key not in self._order:
                parts = self._composer.sites[key].arguments if isinstance(key, int) else [node.tree]
                self._order[key] = [use for part in parts for use in self._uses(part, [], set())]
            yield key, conditions
        elif isinstance(node, tree.If) and free_names(node.condition).isdisjoint(variables):
            yield from self._uses(node.then, [*conditions, node.condition], variables)
            yield from self._uses(node.otherwise, [*conditions, build.negated(node.condition)], variables)
        else:
            inner = {*variables, node.variable} if isinstance(node, tree.Generator) else variables
            for child in node.children():
                yield from self._uses(child, conditions, inner)
