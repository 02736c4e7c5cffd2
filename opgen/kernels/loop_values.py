"""Gives the values in an operator's loops their dtypes, row by row."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from opgen.kernels.builder import Builder
from opgen.kernels.elements import ElementLowering, Origin, PerRow
from opgen.kernels.expr import Expr, Unsupported, checked_indices, walk
from opgen.kernels.loops import Loop, Number, OfRows, Read, Store, Temporary, View
from opgen.kernels.parameters import KernelParameter, Parameters
from opgen.kernels.promotion import bits
from opgen.kernels.staging import Staging
from opgen.rules.tree import Node
from opgen.spec.model import Operator, Port, Row


class RowValues(NamedTuple):
    """What the loops compute in one row. A load's `value` is the number of its view in its loop."""

    loops: tuple[tuple[tuple[Store, Expr], ...], ...]
    """For each loop, its stores with their expressions. A loop that the row's dtypes rule out has none."""
    temporaries: dict[Temporary, str]
    """The dtype of each temporary tensor."""
    origins: dict[Expr, Origin]
    builder: Builder

    @property
    def results(self) -> tuple[Expr, ...]:
        return tuple(result for loop in self.loops for _, result in loop)


class LoopValues:
    """An operator's loops, with typed expressions for each row.

    Making it raises Unsupported if no row could have such loops. `of(row)` raises it where only that row cannot.
    """

    def __init__(self, op: Operator, widest: str, parameters: Parameters) -> None:
        self.op, self.staging, self._parameters = op, Staging(op), parameters
        self.loops, self.checks = self.staging.loops, self.staging.checks
        self._lowered = PerRow(op, lambda row: _RowLowering(self.staging, row, parameters, Builder(widest)).values())
        self.of = self._lowered.of

    def results(self, row: Row) -> tuple[Expr, ...]:
        return self.of(row).results

    @property
    def parameters(self) -> tuple[KernelParameter, ...]:
        exprs = walk(result for values in self._lowered for result in values.results)
        names = {expr.value for expr in exprs if expr.op == "parameter"}
        return tuple(each for each in self._parameters if each.name in names)

    def inputs_read(self, rows: Iterable[Row]) -> list[Port]:
        read: set[Port | Temporary] = set()
        for row in rows:
            for loop, stores in zip(self.loops, self.of(row).loops, strict=True):
                for each in reads_of(loop, (result for _, result in stores)).values():
                    read.update(view.tensor for view in each.views)
        return [port for port in self.op.inputs if port in read]

    def element_bytes(self, temporary: Temporary) -> int:
        """The bytes of one of its elements, in the row where they are widest."""
        return max(
            (bits(each.temporaries[temporary]) // 8 for each in self._lowered if temporary in each.temporaries),
            default=0,
        )


def reads_of(loop: Loop, results: Iterable[Expr]) -> dict[int, Read]:
    """The loop's reads that the results need, by the numbers of their views."""
    numbers = {expr.value for expr in walk(results) if expr.op == "load"}
    return {number: read for read in loop.reads if (number := loop.number_of(read)) in numbers}


class _RowLowering(ElementLowering[Loop]):
    def __init__(self, staging: Staging, row: Row, parameters: Parameters, builder: Builder) -> None:
        super().__init__(staging.op, row, parameters, builder)
        self._staging = staging
        self._lowered: dict[int, Expr] = {}
        self._temporaries: dict[Temporary, str] = {}

    def values(self) -> RowValues:
        loops = tuple(
            tuple((store, self._stored(store, loop)) for store in loop.stores) if self._may_hold(loop.guards) else ()
            for loop in self._staging.loops
        )
        self._check_precision(result for loop in loops for store, result in loop if isinstance(store.view.tensor, Port))
        # Loads are numbered in each loop, so an expression of several loops may stand for different values.
        counts = Counter(expr for loop in loops for expr in walk(result for _, result in loop))
        origins = {expr: Origin(text=own.text) if counts[expr] > 1 else own for expr, own in self.origins.items()}
        return RowValues(loops, self._temporaries, origins, self._build)

    def _stored(self, store: Store, loop: Loop) -> Expr:
        return self._lower_as(store.value, loop, self._dtype_of(store.view))

    def _dtype_of(self, view: View) -> str:
        """A temporary has the dtype that holds all of its pieces."""
        tensor = view.tensor
        if isinstance(tensor, Port):
            return tensor.dtype_in(self._row)
        if tensor not in self._temporaries:
            loops = (loop for loop in self._staging.loops if self._may_hold(loop.guards))
            pieces = [
                self._lower(each.value, loop) for loop in loops for each in loop.stores if each.view.tensor == tensor
            ]
            self._temporaries[tensor] = self._build.selected(pieces)[0].dtype
        return self._temporaries[tensor]

    def _within(self, frame: Loop, guard: Node) -> Loop:
        """A branch needs no frame of its own, since placing has already given every leaf its guards."""
        return frame

    def _lower(self, node: Node, frame: Loop) -> Expr:
        if id(node) not in self._lowered:
            self._count()
            self._lowered[id(node)] = expr = self._lower_once(node, frame)
            self._note(expr, let=self._staging.lets.get(id(node), ""))
        return self._lowered[id(node)]

    def _lower_once(self, node: Node, loop: Loop) -> Expr:
        match node:
            case Number():
                return self._scalar(node.rule, node.guards)
            case Read():
                indices = [self._indices(node.indices)] if node.indices else []
                return self._build.make("load", self._dtype_of(node.view), *indices, value=loop.number_of(node))
            case OfRows():
                try:
                    result = self._of_rows(node, loop)
                except Unsupported as error:
                    raise error.within(node.text) from None
                for expr in (expr for expr in walk([result]) if expr.op == "reduce"):
                    self._note(expr, text=node.text)
                return result
        return self._element(node, loop)

    def _indices(self, view: View) -> Expr:
        return checked_indices(self._build.make("indices", self._dtype_of(view)))

    def _of_rows(self, node: OfRows, loop: Loop) -> Expr:
        element = self._lower(node.operand, loop)
        if node.indices:
            return self._build.pick(element, checked_indices(self._lower(node.indices, loop)))
        return self._build.reduce(node.function, element, lambda: self._count_of(node.count))

    def _count_of(self, count: Number) -> Expr:
        return self._scalar(count.rule, count.guards, "rowLength")
