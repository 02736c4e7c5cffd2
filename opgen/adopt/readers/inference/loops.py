"""Evaluates a loop whose count depends on the call, from one turn that stands for all.

Such a loop may set or append one item of each tuple in each turn, and may return. A return becomes `any(...)`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node as Syntax

from opgen.adopt.readers.cpp.evaluator import _Jump
from opgen.adopt.readers.cpp.objects import Frame
from opgen.adopt.readers.cpp.syntax import declarator_of, part, text_of
from opgen.adopt.readers.cpp.values import NotUnderstood, Place
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.evaluator import InferenceExpressions, type_name
from opgen.adopt.readers.inference.paths import Route, chosen, folded
from opgen.adopt.readers.inference.scalars import Term, node_of
from opgen.adopt.readers.inference.shapes import Turn
from opgen.adopt.readers.inference.terms import ONE, PLACE, ZERO
from opgen.rules import tree
from opgen.rules.tree import Node
from opgen.rules.types import BOOL

MOST_OPEN_TURNS = 4


@dataclass(frozen=True)
class _End:
    turn: Turn
    returned: _Jump | None
    complaint: str | None


class InferenceEvaluator(InferenceExpressions):
    treats_unknowns_otherwise = False
    """Whether a turn does something special for an unknown dim, other than to pass it on."""

    def _execute_statement(self, node: Syntax, frame: Frame) -> _Jump | None:
        if node.type == "if_statement" and part(node, "condition").child_by_field_name("initializer"):
            raise NotUnderstood("an `if` with a declaration is not understood")
        if node.type == "for_statement" and (counted := self._counted(node, inner := frame.inner())):
            return self._all_turns(part(node, "body"), inner, *counted)
        return super()._execute_statement(node, frame)

    def _turns(self, loop: Syntax, frame: Frame) -> Iterator[Frame]:
        """Any other loop is followed turn by turn, which ends only if a check has bounded it."""
        depth, open_turns = self.state.depth, 0
        for turn in super()._turns(loop, frame):
            open_turns += self.state.depth > depth
            if open_turns > MOST_OPEN_TURNS:
                raise NotUnderstood("how often this loop runs depends on the call")
            yield turn
            depth = self.state.depth

    def _counted(self, loop: Syntax, frame: Frame) -> tuple[Node, Node, Turn] | None:
        """For `for (T i = start; i < stop; ++i)` with ends that depend on the call: those, and what the test reads."""
        first, test, step = map(loop.child_by_field_name, ("initializer", "condition", "update"))
        if not (first and test and step) or first.type != "declaration" or test.type != "binary_expression":
            return None
        declared = [declarator_of(each) for each in first.children_by_field_name("declarator")]
        name, symbol = text_of(declared[0].name or first), text_of(part(test, "operator"))
        counts_up = "".join(text_of(step).split()) in (f"++{name}", f"{name}++", f"{name}+=1")
        if not counts_up or symbol not in ("<", "<=") or len(declared) > 1:
            return None
        # The ends are evaluated here once more than in C++, and so must change nothing.
        with self.state.watching(head := Turn()):
            self._execute(first, frame)
            head.read.clear()
            start = frame.names[name].get()
            if not isinstance(start, Term | int):
                return None
            frame.names[name] = Place.of(counter := Term(PLACE, self.state).converted(type_name(start)))
            ahead, stop = (self.evaluate(part(test, side), frame) for side in ("left", "right"))
        if not isinstance(start, Term) and not isinstance(stop, Term):
            return None
        lead = terms.minus(node_of(ahead), PLACE)
        low, high = node_of(start), terms.plus(terms.minus(node_of(stop), lead), ONE if symbol == "<=" else ZERO)
        if self.state.facts.pinned(low) is not None and self.state.facts.pinned(high) is not None:
            return None
        is_unsigned = any(type_name(each).startswith("u") for each in (counter, stop))
        if is_unsigned and not self.state.decide(terms.comparison("greater_equal", low, ZERO)):
            return None
        if terms.mentions(high, PLACE) or self.state.turn:
            raise NotUnderstood("a loop whose count depends on the call is inside another, or changes its own end")
        return low, high, head

    def _all_turns(self, body: Syntax, frame: Frame, start: Node, stop: Node, head: Turn) -> _Jump | None:
        state, before = self.state, self.complaint

        def one_turn() -> _End:
            self.complaint = before
            state.facts.learn(terms.comparison("greater_equal", PLACE, start))
            state.facts.learn(terms.comparison("less", PLACE, stop))
            with state.watching(turn := Turn()):
                jump = self._execute(body, frame.inner())
            if jump and jump.kind == "break":
                raise NotUnderstood("a loop whose count depends on the call is left early")
            return _End(turn, jump if jump and jump.kind == "return" else None, self.complaint)

        routes = state.explore(one_turn)
        known = [route for route in routes if not route.unknowns]
        effects = (effect for route in routes for effect in route.end.turn.effects)
        if any(index is None and filled in head.read for filled, index, _ in effects):
            raise NotUnderstood("this loop appends to the shape that tells how often it runs")
        for route in routes:
            is_special = (
                route.unknowns and route.end.returned and not any(_returns_alike(route, each) for each in known)
            )
            if is_special and state.is_unknown(terms.over(route.unknowns[0], start, stop)[1]):
                return route.end.returned
        self.treats_unknowns_otherwise |= not all(_is_usual(route, known) for route in routes if route.unknowns)
        leaving = [route for route in known if route.end.returned]
        if leaving and self._leaves(known, leaving, start, stop):
            complaints = {route.end.complaint for route in leaving}
            self.complaint = complaints.pop() if len(complaints) == 1 else None
            for filled, _, _ in (effect for route in known for effect in route.end.turn.effects):
                filled.spoil()
            return leaving[0].end.returned
        self.complaint = before
        self._apply(known, start, stop)
        return None

    def _leaves(self, known: list[Route[_End]], leaving: list[Route[_End]], start: Node, stop: Node) -> bool:
        if not all(_returns_alike(route, leaving[0]) for route in leaving):
            raise NotUnderstood("what this loop returns depends on the turn")
        ends = [Route(route.forks, (), terms.TRUE if route.end.returned else terms.FALSE) for route in known]
        test = folded(ends, terms.either)
        return self.state.decide(tree.Quantifier(BOOL, "or", *terms.over(test, start, stop)))

    def _apply(self, known: list[Route[_End]], start: Node, stop: Node) -> None:
        staying = [route.end.turn for route in known if not route.end.returned]
        targets = [effect[:2] for effect in staying[0].effects] if staying else []
        written = [filled for filled, _ in targets]
        if any([effect[:2] for effect in turn.effects] != targets for turn in staying):
            raise NotUnderstood("this loop sets a dim in some turns only")
        if len(set(written)) < len(written) or any(
            filled in route.end.turn.read for route in known for filled in written
        ):
            raise NotUnderstood("this loop reads a shape that it changes, or changes it twice")
        count = terms.minus(stop, start)
        for at, (filled, index) in enumerate(targets):
            ends = [
                Route(each.forks, (), None if each.end.returned else each.end.turn.effects[at][2]) for each in known
            ]
            element = folded(ends, chosen)
            offset = terms.minus(index, PLACE) if index else terms.minus(filled.count(), start)
            if element is None or terms.mentions(offset, PLACE):
                raise NotUnderstood("this loop does not set one dim after the other")
            element = terms.at_place(element, terms.minus(PLACE, offset))
            if index:
                self.state.put_all(filled, terms.plus(start, offset), count, element)
            elif self.state.decide(terms.comparison("greater_equal", count, ZERO)):
                self.state.put_all(filled, None, count, element)


def _is_usual(route: Route[_End], known: list[Route[_End]]) -> bool:
    """For a turn with unknowns. One that returns something of its own is judged with the path that follows."""
    if route.end.returned:
        alike = [each for each in known if _returns_alike(route, each)]
        return not alike or any(route.forks and route.forks[-1:] == each.forks[-1:] for each in alike)
    usual = [effect[2] for each in known for effect in each.end.turn.effects]
    return all(effect[2] in usual or terms.number(effect[2]) == -1 for effect in route.end.turn.effects)


def _returns_alike(first: Route[_End], second: Route[_End]) -> bool:
    values: list[Any] = [route.end.returned.value for route in (first, second) if route.end.returned]
    return len(values) == 2 and all(isinstance(each, int | None) for each in values) and values[0] == values[1]
