"""The statements with which tiling plans a kernel's loops, and the table of what those take of UB."""

from collections.abc import Iterator, Sequence

from opgen.codegen.cpp import fill
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import Code, braces, call
from opgen.kernels.device import LoopsPlan
from opgen.kernels.elements import Guards
from opgen.kernels.loops import Loop, View
from opgen.rules import build
from opgen.spec.model import Row

_MOVES = {"stretch": "Stretched", "realign": "Realigned", "cut": "Cut", "take": "Taken"}


def costs_text(plan: LoopsPlan, rows: Sequence[Row]) -> str:
    return fill("    ", (_braced(cost) for row in rows for cost in plan.costs(row)), ",")


def _braced(numbers: Sequence[int | Sequence[int]]) -> str:
    return "{" + ", ".join(str(each) if isinstance(each, int) else _braced(each) for each in numbers) + "}"


def view_code(view: View, guards: Guards, body: RuleBody) -> Code:
    code = call("Whole", body.expression(view.shape))
    for move in view.moves:
        code = call(_MOVES[move.kind], code, *map(body.expression, (move.shape, *move.args)))
    return call("When", *condition_code(guards, body), code) if guards else code


def condition_code(guards: Guards, body: RuleBody) -> list[Code]:
    return [body.expression(build.conjunction(guards))] if guards else []


def _accesses(loop: Loop, body: RuleBody) -> Iterator[Code]:
    for read in loop.reads:
        yield call("Elements", read.level.upper(), view_code(read.view, read.guards, body))
        if read.indices:
            yield call("Indices", read.level.upper(), view_code(read.indices, read.guards, body))
    for store in loop.stores:
        yield call("Elements", store.level.upper(), view_code(store.view, (), body))


def plan_loops(plan: LoopsPlan, body: RuleBody) -> None:
    body.add(f"auto loops = PlanLoops(call, plan, plan.data.{plan.member}, SOCS, COSTS);")
    for each in plan.program.staging.temporaries:
        size = str(plan.program.element_bytes(each))
        body.call("loops.AddTemporary", body.expression(each.shape), size, *condition_code(each.guards, body))
    for loop in plan.program.loops:
        shapes = [body.expression(shape) for shape in (loop.frame, loop.kept) if shape]
        accesses = braces(_accesses(loop, body))
        method = "loops.AddReduction" if loop.kept else "loops.AddLoop"
        body.call(method, *shapes, accesses, *condition_code(loop.guards, body))
