"""Orders the steps that compute expressions on the buffers of one tile, and computes each expression once."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from opgen.cann.ascendc import Instructions
from opgen.kernels.calls import Calls, is_scalar
from opgen.kernels.elements import Origin
from opgen.kernels.expr import Expr, Unsupported, walk
from opgen.kernels.extents import Extents
from opgen.kernels.loops import Level
from opgen.kernels.promotion import NARROW_FLOATS, bits
from opgen.kernels.sharing import share_buffers
from opgen.kernels.steps import Buffer, Schedule, Step, stored_as
from opgen.spec.model import Port


def _is_discrete(expr: Expr) -> bool:
    return expr.is_integer or expr.dtype == "bool"


class Scheduler(Calls):
    def __init__(self, instructions: Instructions, extents: Extents, origins: Mapping[Expr, Origin]) -> None:
        super().__init__(instructions)
        self.extents, self._origins = extents, origins
        self.held: dict[tuple[Expr, Level], Buffer] = {}
        self._wide: dict[Expr, Buffer] = {}
        self._slow: dict[str, None] = {}

    def schedule(self) -> Schedule:
        return Schedule(share_buffers(self.steps), tuple(self._slow), self.constants)

    @contextmanager
    def block(self, call: str, *operands: Buffer | Expr, ends: bool = True) -> Iterator[None]:
        """What is computed inside is not there after it."""
        self.steps.append(Step(call, None, operands))
        outside = dict(self.held)
        yield
        self.held = outside
        if ends:
            self.steps.append(Step("End"))

    def input(self, load: Expr) -> Buffer:
        level: Level = "rows" if self.extents(load) == "rows" else "tile"
        return Buffer("input", str(load.value), stored_as(load.dtype), level)

    def value(self, expr: Expr) -> Buffer:
        key = (expr, self.level)
        if key not in self.held:
            origin = self._origins.get(expr, Origin())
            try:
                self.held[key] = buffer = self._computed(expr)
            except Unsupported as error:
                raise error.within(origin.text) from None
            if self.steps and self.steps[-1].result == buffer and not self.of_rows(expr):
                self.steps[-1] = self.steps[-1]._replace(let=origin.let or self.steps[-1].let)
        return self.held[key]

    def let_of(self, expr: Expr) -> str:
        return self._origins.get(expr, Origin()).let

    def text_of(self, expr: Expr) -> str:
        return self._origins.get(expr, Origin()).text

    def of_rows(self, expr: Expr) -> Buffer | None:
        return self.held[expr, "rows"] if self.level == "tile" and self.extents(expr) == "rows" else None

    def store(self, outputs: Sequence[tuple[Buffer, Expr]]) -> None:
        """Computes each result into its output's buffer, the shortest first.

        That frees their operands early, and a result that a longer one reads is computed straight into its own output.
        """
        for output, result in sorted(outputs, key=lambda pair: len(list(walk([pair[1]])))):
            self._store(result, output)

    def _store(self, expr: Expr, output: Buffer) -> None:
        if expr.op == "load" and not self.of_rows(expr):
            self._move(self.input(expr), output)
        elif expr.dtype == "bool":
            self._move(self.converted(self.as_number(self.value(expr)), "uint8"), output)
        else:
            self.into(expr, output)

    def into(self, expr: Expr, target: Buffer) -> None:
        if expr.op == "choice" and (expr, self.level) not in self.held and not self.of_rows(expr):
            self.held[expr, self.level] = self._choice(expr, target)
        else:
            self._move(self.value(expr), target)

    def note_slow(self, reason: str, expr: Expr | None = None) -> None:
        if self.level == "tile":
            origin = self._origins.get(expr, Origin()) if expr else Origin()
            self._slow[Unsupported(reason).within(origin.text).reason] = None

    def integer_cast(self, source: Buffer, dtype: str) -> Buffer:
        self.note_slow(f"Ascend C's Cast does not turn {source.dtype} into {dtype} there")
        return self._by_lanes(Expr("cast", dtype), source)

    def _move(self, source: Buffer, target: Buffer) -> None:
        """Brings a value into `target`. If the last step computed it, that step writes there and no copy is needed."""
        if source.role == "temporary" and self.steps[-1].result == source:
            self.steps[-1] = self.steps[-1]._replace(result=target)
            self.held = {known: target if held == source else held for known, held in self.held.items()}
        else:
            self.steps.append(Step("DataCopy", target, (source,)))

    def _computed(self, expr: Expr) -> Buffer:
        if self.of_rows(expr):
            return self._spread(expr)
        if expr.op == "load":
            return self.as_mask(self.input(expr)) if expr.dtype == "bool" else self.input(expr)
        if expr.op == "choice":
            return self._choice(expr, self.temporary("bool" if expr.dtype == "bool" else stored_as(expr.dtype)))
        if not all(map(_is_discrete, (expr, *expr.args))):
            return self.function(expr)
        return self._on_integers(expr)

    def _on_integers(self, expr: Expr) -> Buffer:
        """Computes a function of integers or bools by vector calls alone, or else in one loop of the scalar unit."""
        # The operands come first, so that an attempt which fails leaves nothing of theirs to take back.
        operands = [
            each if is_scalar(each) else self.value(each) for each in ([expr] if is_scalar(expr) else expr.args)
        ]
        count, held, slow = len(self.steps), dict(self.held), dict(self._slow)
        reason = f"Ascend C has no vector call for it on {(*expr.args, expr)[0].dtype} there"
        try:
            result = self.function(expr)
        except Unsupported as error:
            reason = error.reason
        else:
            if all(step.call != "Scalar" for step in self.steps[count:]):
                return result
        del self.steps[count:]
        self.held, self._slow = held, slow
        self.note_slow(reason, expr)
        return self._by_lanes(Expr("cast", expr.dtype) if is_scalar(expr) else expr, *operands)

    def _by_lanes(self, expr: Expr, *operands: Buffer | Expr) -> Buffer:
        self.steps.append(Step("Scalar", result := self.temporary(expr.dtype), operands, expr=expr))
        return result

    def prepare_spread(self, expr: Expr) -> None:
        """Computes a value of the rows that a pass reads. Only lanes of four bytes are spread by vector calls."""
        rows = self.value(expr)
        is_narrow = expr.dtype in ("bool", *NARROW_FLOATS)
        self._wide[expr] = self.converted(self.as_number(rows), "float32") if is_narrow else rows

    def _spread(self, expr: Expr) -> Buffer:
        rows = self._wide[expr]
        if expr.dtype in ("bool", *NARROW_FLOATS):
            wide = self.add("SpreadRows", rows.dtype, rows)
            return self.as_mask(wide) if expr.dtype == "bool" else self.converted(wide, expr.dtype)
        if bits(rows.dtype) == 32:
            return self.add("SpreadRows", rows.dtype, rows)
        self.note_slow(f"no vector call repeats a row's {expr.dtype} along it", expr)
        return self.add("SpreadRowsByLane", rows.dtype, rows)

    def _choice(self, expr: Expr, target: Buffer) -> Buffer:
        condition, then, otherwise = expr.args
        for shared in list(self._sure(expr, {}))[:-1]:
            self.value(shared)
        with self.block("If", condition, ends=False):
            self.into(then, target)
        with self.block("Else"):
            self.into(otherwise, target)
        return target

    def _sure(self, expr: Expr, known: dict[Expr, dict[Expr, None]]) -> dict[Expr, None]:
        """The parts of it that are still to be computed whichever branches are taken, operands first."""
        if expr not in known:
            parts = [self._sure(arg, known) for arg in expr.args if self._remains(arg)]
            if expr.op == "choice":
                parts = [{each: None for each in parts[0] if each in parts[1]}] if parts[1:] else []
            known[expr] = {each: None for part in parts for each in part} | {expr: None}
        return known[expr]

    def _remains(self, expr: Expr) -> bool:
        return not ((expr, self.level) in self.held or self.of_rows(expr) or self.extents(expr) == "scalar")


def schedule_tile(scheduler: Scheduler, results: Sequence[Expr], outputs: Sequence[Port]) -> Schedule:
    """The steps of a flat kernel, whose ports all have one shape."""
    pairs = zip(outputs, results, strict=True)
    scheduler.store([(Buffer("output", port.name, stored_as(result.dtype)), result) for port, result in pairs])
    return scheduler.schedule()
