"""Joins the paths through an inference function into one rule for each output, and its refusals into checks."""

from dataclasses import dataclass, field
from typing import NamedTuple

from opgen.adopt.readers.cpp.expressions import ILL_FORMED
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.context import SUCCESS, Context
from opgen.adopt.readers.inference.loops import InferenceEvaluator
from opgen.adopt.readers.inference.paths import Route, chosen, folded
from opgen.adopt.readers.inference.scalars import Term
from opgen.adopt.readers.inference.shapes import UNKNOWN_RANK
from opgen.adopt.readers.inference.sources import Registration, Sources
from opgen.rules import build, tree
from opgen.rules.tree import Node
from opgen.rules.types import BOOL
from opgen.spec.model import Operator


class Check(NamedTuple):
    rule: Node
    message: str | None = None


@dataclass(frozen=True)
class Inference:
    """What a function amounts to for a call whose shapes are known."""

    rules: dict[str, Node]
    """By output, for those that the function sets."""
    checks: list[Check]
    treats_unknowns_otherwise: bool
    """Whether it has a branch for unknown ranks or dims that may not give what the rules give."""


@dataclass(frozen=True)
class _End:
    is_accepted: bool
    rules: dict[str, Node] = field(default_factory=dict)
    complaint: str | None = None


def _join_checks(condition: Node, then: list[Check], otherwise: list[Check]) -> list[Check]:
    sides = [(terms.negation(condition), then, otherwise), (condition, otherwise, then)]
    for elsewhere, own, other in sides:
        if own and own[0].rule == terms.FALSE:
            return [
                Check(terms.FALSE) if other and other[0].rule == terms.FALSE else Check(elsewhere, own[0].message),
                *other,
            ]
    shared = [check for check in then if check in otherwise]
    guarded = ((elsewhere, check) for elsewhere, own, _ in sides for check in own if check not in shared)
    return [*(Check(terms.logic("or", (guard, check.rule)), check.message) for guard, check in guarded), *shared]


def _checks(routes: list[Route[_End]], rules: dict[str, Node], op: Operator) -> list[Check]:
    ends = [Route(r.forks, (), [] if r.end.is_accepted else [Check(terms.FALSE, r.end.complaint)]) for r in routes]
    checks: list[Check] = []
    for check in folded(ends, _join_checks):
        # A message speaks of the whole condition.
        parts = [check.rule] if check.message else terms.parts_of("and", check.rule)
        checks += (Check(terms.with_memberships(part), check.message) for part in parts)
    return _shortened(
        [_sayable(each) for each in dict.fromkeys(checks) if not _is_implied(each.rule, routes, rules, op)]
    )


def _shortened(checks: list[Check]) -> list[Check]:
    """Equal ranks, and then equal dims, as equal shapes."""
    kept: list[Check] = []
    for check in checks:
        dims = terms.operands(check.rule.test, "equal") if isinstance(check.rule, tree.Quantifier) else ()
        shapes = [pair[0] for dim in dims if (pair := terms.operands(dim, "index")) and pair[1] == terms.PLACE]
        ranks = set(map(terms.length, shapes))
        if len(ranks) == 2 and kept and set(terms.operands(kept[-1].rule, "equal")) == ranks:
            test = terms.comparison("equal", *dims)
            if check.rule in [tree.Quantifier(BOOL, "and", *terms.over(test, terms.ZERO, rank)) for rank in ranks]:
                kept[-1] = Check(
                    terms.comparison("equal", *shapes), check.message if kept[-1].message == check.message else None
                )
                continue
        kept.append(check)
    return kept


def _is_implied(check: Node, routes: list[Route[_End]], rules: dict[str, Node], op: Operator) -> bool:
    """A rule refuses shapes that it cannot broadcast, and a call with another number of tensors than it gives."""
    if fitting := terms.operands(terms.parts_of("or", check)[-1], "fits"):
        accepted = (
            [*route.end.rules.values(), *(fork for fork, _ in route.forks if not _tests_fit(fork))]
            for route in routes
            if route.end.is_accepted and (terms.fits(fitting[0]), True) in map(_as_true, route.forks)
        )
        return all(any(_broadcasts(rule, fitting[0]) for rule in own) for own in accepted)
    counts = (
        {terms.length(build.port("output", port.name, is_dynamic=True)), terms.length(rule.source)}
        for port in op.outputs
        if port.kind == "dynamic" and isinstance(rule := rules.get(port.name), tree.Generator)
    )
    return set(terms.operands(check, "equal")) in counts


def _tests_fit(condition: Node) -> bool:
    return any(terms.operands(node, "fits") for node in tree.walk(condition))


def _as_true(fork: tuple[Node, bool]) -> tuple[Node, bool]:
    return (fork[0] if fork[1] else terms.negation(fork[0])), True


def _broadcasts(rule: Node, broadcast: Node) -> bool:
    wanted = {shape for shapes in terms.operands(broadcast, "broadcast") for shape in shapes.children()}
    found = (shapes for node in tree.walk(rule) for shapes in terms.operands(node, "broadcast"))
    return any(wanted <= set(shapes.children()) for shapes in found)


def _sayable(check: Check) -> Check:
    """That shapes fit is said by broadcasting them, but only as a whole check or as its last resort."""
    *guards, last = terms.parts_of("or", check.rule)
    if fitting := terms.operands(last, "fits"):
        last = terms.comparison("greater_equal", terms.length(fitting[0]), terms.ZERO)
    return Check(terms.logic("or", (*guards, last)), check.message)


def _loses_rank(rule: Node, unknowns: tuple[Node, ...]) -> bool:
    """Whether a shape's rank is unknown if those ranks are."""
    if isinstance(rule, tree.TupleOf):
        return False
    if isinstance(rule, tree.If):
        return _loses_rank(rule.then, unknowns) and _loses_rank(rule.otherwise, unknowns)
    return any(node in unknowns or (node.type.element and terms.length(node) in unknowns) for node in tree.walk(rule))


def _is_alike(given: Node, rule: Node, unknowns: tuple[Node, ...]) -> bool:
    """Whether a branch for unknowns gives what the rule does."""
    if given == rule:
        return True
    if given == UNKNOWN_RANK or (isinstance(given, tree.Field) and terms.length(given) in unknowns):
        return _loses_rank(rule, unknowns)
    if isinstance(given, tree.TupleOf) and isinstance(rule, tree.TupleOf) and len(given.items) == len(rule.items):
        return all(
            dim == own or (terms.number(dim) == -1 and any(_reads(own, each) for each in unknowns))
            for dim, own in zip(given.items, rule.items, strict=True)
        )
    return False


def _reads(dim: Node, unknown: Node) -> bool:
    if isinstance(unknown, tree.Field):
        return unknown.name == "rank" and terms.mentions(dim, unknown.port)
    return terms.mentions(dim, unknown)


def _treats_unknowns_otherwise(routes: list[Route[_End]], rules: dict[str, Node]) -> bool:
    known = [route for route in routes if not route.unknowns]
    for route in routes:
        if not route.unknowns:
            continue
        if route.end.is_accepted:
            is_usual = any(route.end.rules == each.end.rules for each in known)
            given = route.end.rules
            if not is_usual and not all(
                n in given and _is_alike(given[n], r, route.unknowns) for n, r in rules.items()
            ):
                return True
        elif not any(
            not each.end.is_accepted and route.forks and each.forks[-1:] == route.forks[-1:] for each in known
        ):
            return True
    return False


def _routes(
    registration: Registration, evaluator: InferenceEvaluator, op: Operator, infers_shapes: bool
) -> list[Route[_End]]:
    state = evaluator.state

    def one_call() -> _End:
        evaluator.complaint, evaluator.statics = None, {}
        context = Context(op, state, infers_shapes)
        status = evaluator.call_registered(registration.function, state.pointer(context), registration.frame)
        if not isinstance(status, int | Term):
            raise NotUnderstood("the function returns no status")
        return (
            _End(True, context.results()) if status == SUCCESS else _End(False, complaint=evaluator.complaint or None)
        )

    return state.explore(one_call)


def read_inference(registration: Registration, sources: Sources, op: Operator, infers_shapes: bool) -> Inference:
    """Raises NotUnderstood unless every path through the function is understood."""
    if registration.doubt:
        raise registration.doubt
    evaluator = InferenceEvaluator(registration.program, sources)
    try:
        routes = _routes(registration, evaluator, op, infers_shapes)
    except (RecursionError, *ILL_FORMED):
        raise NotUnderstood("the function is not understood") from None
    known = [route for route in routes if not route.unknowns]
    accepted = [route.end.rules for route in known if route.end.is_accepted]
    if not accepted:
        raise NotUnderstood("the function refuses every call of the operator as it is declared")
    rules = {}
    for name in (port.name for port in op.outputs if any(port.name in each for each in accepted)):
        if not all(name in each for each in accepted):
            raise NotUnderstood(f"`{name}` is set for some calls only")
        if rule := folded([Route(route.forks, (), route.end.rules.get(name)) for route in known], chosen):
            rules[name] = rule
    checks = _checks(known, rules, op)
    if any(map(_tests_fit, (*rules.values(), *(check.rule for check in checks)))):
        raise NotUnderstood("the function goes on where shapes cannot be broadcast")
    return Inference(rules, checks, evaluator.treats_unknowns_otherwise or _treats_unknowns_otherwise(routes, rules))
