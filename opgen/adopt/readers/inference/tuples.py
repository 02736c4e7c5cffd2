"""A tuple that code fills item by item: the dims of a shape, or the tensors of a dynamic output."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.inference import terms
from opgen.adopt.readers.inference.paths import Facts
from opgen.adopt.readers.inference.terms import ONE, PLACE, ZERO
from opgen.rules import build, tree
from opgen.rules.limits import MAX_RANK
from opgen.rules.tree import Node


class Write(NamedTuple):
    start: Node
    stop: Node
    element: Node
    """An expression over `PLACE`."""


@dataclass(eq=False)
class Filled:
    size: Node | None = None
    """None until the code sets it."""
    writes: list[Write] = field(default_factory=list)
    """A later one hides an earlier one."""
    whole: Node | None = None
    """The tuple, for as long as it is one that was assigned at once."""

    def assign(self, whole: Node) -> None:
        self.size, self.whole = terms.length(whole), whole
        if isinstance(whole, tree.TupleOf):
            bounds = ((build.constant(at), each) for at, each in enumerate(whole.items))
            self.writes = [Write(at, terms.plus(at, ONE), each) for at, each in bounds]
        else:
            self.writes = [Write(ZERO, self.size, terms.item(whole, PLACE))]

    def count(self) -> Node:
        if self.size is None:
            raise NotUnderstood("the rank of an output is used before it is set")
        return self.size

    def resize(self, size: Node) -> None:
        self.size, self.whole = size, self.whole if size == self.size else None

    def write(self, write: Write) -> None:
        if len(self.writes) > 2 * MAX_RANK:
            raise NotUnderstood("the dims of one shape are set too many times")
        self.writes, self.whole = [*self.writes, write], None

    def spoil(self) -> None:
        """After a loop that stopped at some turn, no item can be told."""
        self.writes, self.whole = [], None

    def item(self, index: Node, facts: Facts) -> Node:
        """Reading outside the tuple is undefined in C++, so the first write need not be shown to hold the index."""
        options = []
        for write in reversed(self.writes):
            if terms.minus(write.stop, write.start) == ONE:
                inside = terms.comparison("equal", index, write.start)
            else:
                ends = (
                    terms.comparison("greater_equal", index, write.start),
                    terms.comparison("less", index, write.stop),
                )
                inside = terms.logic("and", ends)
            if (inside := facts.simplified(inside)) != terms.FALSE:
                options.append((inside, terms.at_place(write.element, index)))
            if inside == terms.TRUE:
                break
        if not options or not (options[-1][0] == terms.TRUE or self._is_covered(facts)):
            raise NotUnderstood("a dim is used that may not have been set")
        value = options.pop()[1]
        for inside, element in reversed(options):
            value = terms.choice(inside, element, value)
        return value

    def _is_covered(self, facts: Facts) -> bool:
        reached, left = [ZERO], list(self.writes)
        while found := [write for write in left if any(facts.is_at_most(write.start, end) for end in reached)]:
            reached += (write.stop for write in found)
            left = [write for write in left if write not in found]
        return any(facts.is_at_most(self.count(), end) for end in reached)

    def rule(self, facts: Facts) -> Node:
        if self.whole:
            return self.whole
        size = self.count()
        if not self._is_covered(facts):
            raise NotUnderstood("not every dim of a shape is sure to be set")
        if (count := facts.pinned(size)) is not None and 0 <= count <= MAX_RANK:
            return terms.tuple_node([self.item(build.constant(at), facts) for at in range(count)])
        if (spans := self._spans(facts)) is not None:
            return terms.joined(spans)
        inside = facts.copy()
        inside.learn(terms.comparison("greater_equal", PLACE, ZERO))
        inside.learn(terms.comparison("less", PLACE, size))
        return terms.span(self.item(PLACE, inside), ZERO, size)

    def _spans(self, facts: Facts) -> list[Node] | None:
        """The visible part of each write, in order. None where the order depends on the call."""
        size = self.count()
        if self.writes and self.writes[-1].start == ZERO and facts.is_at_most(size, self.writes[-1].stop):
            return [terms.span(self.writes[-1].element, ZERO, size)]
        cuts = [ZERO, size]
        for cut in (end for write in self.writes for end in write[:2]):
            if any(facts.pinned(terms.minus(cut, each)) == 0 for each in cuts) or facts.is_at_most(size, cut):
                continue
            below = [each for each in cuts if facts.is_at_most(each, cut)]
            if not below or not facts.is_at_most(cut, cuts[min(len(below), len(cuts) - 1)]):
                return None
            cuts.insert(len(below), cut)
        visible: list[Write] = []
        for start, stop in pairwise(cuts):
            holding = (
                w for w in self.writes[::-1] if facts.is_at_most(w.start, start) and facts.is_at_most(stop, w.stop)
            )
            if (write := next(holding, None)) is None:
                return None
            is_continued = visible and visible[-1].element == write.element
            visible.append(Write(visible.pop().start if is_continued else start, stop, write.element))
        return [terms.span(element, start, stop, size) for start, stop, element in visible]
