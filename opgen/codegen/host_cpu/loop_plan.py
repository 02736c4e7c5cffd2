"""What a Host CPU operator checks and plans for each call before it runs its loops."""

from collections.abc import Iterator
from typing import NamedTuple

from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import Code, braces
from opgen.codegen.tiling.loops import condition_code, view_code
from opgen.kernels.elements import Guards, value_of
from opgen.kernels.forms import Moved, Reduced
from opgen.kernels.loop_values import LoopValues
from opgen.kernels.loops import Loop, Read, View
from opgen.kernels.parameters import Parameters
from opgen.rules import Rule, build, tree
from opgen.rules.tree import Node, resolved
from opgen.rules.types import BOOL
from opgen.spec.model import Check

_EXTREMES = ("max", "min", "argmax", "argmin")


class IndexCheck(NamedTuple):
    """All indices of a `take`, and the size of the axis that they choose from."""

    view: View
    size: Node
    guards: Guards

    @staticmethod
    def of(read: Read, loop: Loop) -> "IndexCheck":
        """The indices are stretched to the result of the `take`, and from there on have the same moves."""
        assert read.indices
        moves = read.view.moves
        place = next(number for number, move in enumerate(moves) if move.kind == "take")
        size = build.index(_shape_of(read.view._replace(moves=moves[:place])), moves[place].args[0])
        own = read.indices._replace(moves=read.indices.moves[: place - len(moves)])
        return IndexCheck(own, size, (*loop.guards, *read.guards))


def _shape_of(view: View) -> Node:
    return view.moves[-1].shape if view.moves else view.shape


class LoopPlan:
    """Names the members of `Parameters` that stand for the program's loops, temporaries and checks of indices."""

    def __init__(self, program: LoopValues, parameters: Parameters) -> None:
        self.program = program
        self.loops = [parameters.claim("loop") for _ in program.loops]
        self.temporaries = {each: parameters.claim("temporary") for each in program.staging.temporaries}
        takes = (IndexCheck.of(read, loop) for loop in program.loops for read in loop.reads if read.indices)
        self.index_checks = {each: parameters.claim("indices") for each in dict.fromkeys(takes)}
        seen: dict[int, list[Guards]] = {}
        extremes = {
            rule: Check(Rule.of(rule), f"`{function}` needs at least one element", port.position)
            for port in program.op.outputs
            for function, rule in self._extremes(value_of(port).tree, (), seen)
        }
        self.checks = (*program.checks, *extremes.values())

    @property
    def members(self) -> Iterator[tuple[str, str]]:
        """The type and the name of each."""
        yield from (("element::Temporary", name) for name in self.temporaries.values())
        yield from (("element::IndexCheck", name) for name in self.index_checks.values())
        for loop, name in zip(self.program.loops, self.loops, strict=True):
            yield f"element::Loop<{len(loop.views)}>", name

    def add_to(self, body: RuleBody) -> None:
        def plan(name: str, guards: Guards, *args: Code) -> None:
            body.call(f"parameters.{name}.Plan", "call", *args, *condition_code(guards, body))

        for each, name in self.temporaries.items():
            plan(name, each.guards, body.expression(each.shape), str(self.program.element_bytes(each)))
        for (view, size, guards), name in self.index_checks.items():
            plan(name, guards, body.expression(_shape_of(view)), view_code(view, (), body), body.expression(size))
        for loop, name in zip(self.program.loops, self.loops, strict=True):
            shapes = [body.expression(shape) for shape in (loop.frame, loop.kept or loop.frame)]
            views = [
                *(view_code(view, read.guards, body) for read in loop.reads for view in read.views),
                *(view_code(store.view, (), body) for store in loop.stores),
            ]
            plan(name, loop.guards, *shapes, braces(views))

    def _extremes(self, node: Node, guards: Guards, seen: dict[int, list[Guards]]) -> Iterator[tuple[str, Node]]:
        """For each `max`, `min`, `argmax` or `argmin` in the value, the rule that it reduces at least one element.

        Only those that the spec itself calls count. The maximum inside a softmax may be of an empty row.
        """
        node = resolved(node)
        known = seen.setdefault(id(node), [])
        if not node.type.holds_tensor or any(set(each) <= set(guards) for each in known):
            return
        known.append(guards)
        if isinstance(node, tree.If):
            yield from self._extremes(node.then, (*guards, node.condition), seen)
            yield from self._extremes(node.otherwise, (*guards, build.negated(node.condition)), seen)
            return
        for child in node.children():
            yield from self._extremes(child, guards, seen)
        if isinstance(node, tree.ValueCall) and node.function in _EXTREMES:
            rule = self._has_elements(node)
            yield (
                node.function,
                build.conditional(build.conjunction(guards), rule, build.constant(True, BOOL)) if guards else rule,
            )

    def _has_elements(self, reduction: Node) -> Node:
        """The rule that no reduced axis has a dim of 0."""
        shapes = self.program.staging.shapes
        form = shapes.form(reduction)
        form = form.operand if isinstance(form, Moved) else form
        assert isinstance(form, Reduced)
        dims = shapes.dims_of_value(form.operand)
        return build.equal(*(build.length(build.without(each, 0)) for each in (dims, shapes.reduced(dims, form.axes))))
