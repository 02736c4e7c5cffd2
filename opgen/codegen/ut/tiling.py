"""The gtest file for one tiling function.

`ExecuteTestCase` fakes only the SoC of the build, and a test cannot learn which that is. So the file fakes each SoC's
platform itself. Of a starter it asks only what the spec states, so that it keeps passing once the starter is filled in.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.cases.derive import ResolvedCase
from opgen.cases.tiling import tiling_cases
from opgen.codegen.cpp import fill, float_literal, int_literal
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Code
from opgen.codegen.tiling.data import field_type, split_fields
from opgen.codegen.tiling.paths import Target, data_header, data_struct
from opgen.codegen.ut.calls import braced, call_members, calls_header, table_entries
from opgen.spec.model import Operator
from opgen.tiling.compute import Tiled
from opgen.tiling.key import key_arguments, key_choices, key_code
from opgen.tiling.plan import TilingPlan
from opgen.tiling.rules import FieldValue

_GET_CONTEXT = {"ops-math": "GetContext()", "ops-nn": "GetContext<gert::TilingContext>()"}


class _Result(NamedTuple):
    """One thing that the test compares."""

    name: str
    type: str
    actual: str
    expected: Callable[[Tiled], Code]
    length: int | None = None


@lru_cache(maxsize=256)
def _array_code(values: tuple[int, ...]) -> Code:
    items = list(values)
    while items and items[-1] == 0:
        items.pop()
    return braced(map(int_literal, items))


def _field_code(value: FieldValue) -> Code:
    if isinstance(value, tuple):
        return _array_code(value)
    assert value is not None
    return float_literal(value) if isinstance(value, float) else int_literal(value)


def _field(name: str, cpp_type: str, length: int | None = None) -> _Result:
    return _Result(name, cpp_type, f"data.{name}", lambda tiled: _field_code(tiled.data[name]), length)


def _context_results(plan: TilingPlan, is_complete: bool) -> Iterator[_Result]:
    op = plan.op
    if is_complete or (op.tiling.key and plan.gives_key):
        yield _Result("key", "uint64_t", "context->GetTilingKey()", lambda tiled: f"{tiled.key}U")
    if is_complete:
        yield _Result("blockDim", "uint32_t", "context->GetBlockDim()", lambda tiled: str(tiled.blocks))
    if is_complete or op.tiling.workspace:
        yield _Result("workspace", "size_t", "context->GetWorkspaceSizes(1)[0]", lambda tiled: f"{tiled.workspace}U")


def _data_results(plan: TilingPlan, is_complete: bool) -> Iterator[_Result]:
    if is_complete:
        yield from (_field(name, "int64_t") for name in split_fields(plan))
    for field in plan.fields if is_complete else plan.op.tiling.data:
        if field.value:
            yield _field(field.name, field_type(field), field.length)


def _cases(
    plan: TilingPlan, target: Target, cases: list[ResolvedCase], groups: list[list[_Result]]
) -> Iterator[tuple[str, list[Code]]]:
    # Most rows give the same results. Those are told apart by their text, because 0.0 equals -0.0.
    printed: dict[str, list[Code]] = {}
    for soc in target.socs:
        for case in tiling_cases(plan, soc.name, cases):
            tiled = case.tiled
            status = "ge::GRAPH_SUCCESS" if case.is_accepted else "ge::GRAPH_FAILED"
            parts = [f"&{soc.name.upper()}_CHIP", status, *call_members(plan.op, case.call, case.outputs)]
            if tiled:
                seen = repr((tiled.key, tiled.blocks, tiled.workspace, *tiled.data.values()))
                if seen not in printed:
                    printed[seen] = [braced(result.expected(tiled) for result in group) for group in groups if group]
                parts += printed[seen]
            yield f"{soc.name}_{case.name.removeprefix(soc.name + '_')}", parts


def _key_tests(op: Operator) -> Iterator[str]:
    """A statement for each selection of keys. The last argument's mask takes in all the bits that no argument has."""
    arguments = key_arguments(op)
    for choice in key_choices(op):
        tests, shift = [], 0
        for argument in arguments:
            mask = "UINT64_MAX" if argument is arguments[-1] else f"{(1 << argument.bits) - 1:#x}"
            codes = [f"{key_code(argument, value)}U" for value in choice[argument.name]]
            tests.append(fill(f"             holds({shift}, {mask}, {{", codes, "}) &&").strip(" &"))
            shift += argument.bits
        yield "    found |= " + " &&\n             ".join(tests) + ";"


def render_tiling_test(job: Job, plan: TilingPlan, target: Target, cases: list[ResolvedCase]) -> File | None:
    op = job.op
    is_complete = all(plan.is_complete(soc.name) for soc in target.socs)
    launch, data = list(_context_results(plan, is_complete)), list(_data_results(plan, is_complete))
    if is_complete and all(plan.socs[soc.name].style == "simt" for soc in target.socs):
        launch.append(_Result("localMemory", "uint32_t", "context->GetLocalMemorySize()", lambda tiled: "0"))
    entries = table_entries(_cases(plan, target, cases, [launch, data]))
    if not entries:
        return None
    up = "../" * target.test.count("/")
    return job.file(
        "ut",
        target.test,
        "ut/tiling.cpp.j2",
        calls_header=("../" if target.arch else "") + calls_header(op).rpartition("/")[2],
        data_header=up + data_header(op),
        struct=data_struct(op),
        chips={soc.name.upper(): platform_of(soc.name) for soc in target.socs},
        get_context=_GET_CONTEXT[job.layout.harness],
        choices=list(_key_tests(op)),
        launch=launch,
        data=data,
        cases=entries,
    )
