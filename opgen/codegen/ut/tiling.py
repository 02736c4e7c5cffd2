"""The gtest file for one tiling function.

`ExecuteTestCase` fakes only the SoC of the build, and a test cannot learn which that is. So the file fakes each SoC's
platform itself. Of a starter it asks only what the spec states, so that it keeps passing once the starter is filled in.
The same goes for the plan of a kernel's loops, which running the kernel tests.
"""

from collections.abc import Iterator
from typing import NamedTuple

from opgen.cann.platforms import platform_of
from opgen.cases.derive import ResolvedCase
from opgen.cases.tiling import tiling_cases
from opgen.codegen.cpp import float_literal, int_literal
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.rules.layout import Code, statement
from opgen.codegen.tiling.data import field_type, split_fields
from opgen.codegen.tiling.paths import Target, data_struct
from opgen.codegen.ut.calls import braced, call_members, gtest_file, table_entries
from opgen.spec.model import Operator
from opgen.tiling.compute import Tiled
from opgen.tiling.key import key_arguments, key_choices, key_code
from opgen.tiling.plan import TilingPlan
from opgen.tiling.rules import FieldValue


class _ExpectedField(NamedTuple):
    name: str
    type: str
    length: int | None = None


def _field_code(value: FieldValue) -> Code:
    if isinstance(value, tuple):
        items = list(value)
        while items and items[-1] == 0:
            items.pop()
        return braced(map(int_literal, items))
    assert value is not None
    return float_literal(value) if isinstance(value, float) else int_literal(value)


def _launch(plan: TilingPlan, tiled: Tiled, is_complete: bool, is_simt: bool) -> Code:
    """The members of `ExpectedLaunch`."""
    if is_complete:
        return braced([f"{tiled.key}U", str(tiled.blocks), f"{tiled.workspace}U", *["0"] * is_simt])
    key = f"{tiled.key}U" if plan.op.tiling.key and plan.gives_key else "{}"
    if plan.op.tiling.workspace and not tiled.has_loops:
        return braced([key, "{}", f"{tiled.workspace}U"])
    return key if key == "{}" else braced([key])


def _fields(plan: TilingPlan, is_complete: bool) -> Iterator[_ExpectedField]:
    if is_complete:
        yield from (_ExpectedField(name, "int64_t") for name in split_fields(plan))
    for field in plan.fields if is_complete else plan.op.tiling.data:
        if field.value:
            yield _ExpectedField(field.name, field_type(field), field.length)


def _cases(
    plan: TilingPlan, target: Target, cases: list[ResolvedCase], is_complete: bool
) -> Iterator[tuple[str, list[Code]]]:
    is_simt = all(plan.socs[soc.name].style == "simt" for soc in target.socs)
    fields = list(_fields(plan, is_complete))
    for soc in target.socs:
        for case in tiling_cases(plan, soc.name, cases):
            status = "TILED" if case.is_accepted else "REFUSED"
            parts = [f"&{soc.name.upper()}_CHIP", status, *call_members(plan.op, case.call, case.outputs)]
            if case.tiled:
                launch = _launch(plan, case.tiled, is_complete, is_simt)
                if fields:
                    parts += [launch, braced(_field_code(case.tiled.data[field.name]) for field in fields)]
                elif launch != "{}":
                    parts.append(launch)
            yield f"{soc.name}_{case.name.removeprefix(soc.name + '_')}", parts


def _kernel_keys(op: Operator) -> Iterator[Code]:
    """Each selection of keys. The last argument's mask takes in all the bits that no argument has."""
    arguments = key_arguments(op)
    for choice in key_choices(op):
        bits, shift = [], 0
        for argument in arguments:
            mask = "UINT64_MAX" if argument is arguments[-1] else f"{(1 << argument.bits) - 1:#x}"
            codes = braced(f"{key_code(argument, value)}U" for value in choice[argument.name])
            bits.append(braced([str(shift), mask, codes]))
            shift += argument.bits
        yield braced(bits)


def render_tiling_test(job: Job, plan: TilingPlan, target: Target, cases: list[ResolvedCase]) -> File | None:
    op = job.op
    is_complete = all(plan.is_complete(soc.name) and not plan.socs[soc.name].loops for soc in target.socs)
    entries = table_entries(_cases(plan, target, cases, is_complete))
    if not entries:
        return None
    return gtest_file(
        job,
        target.test,
        "ut/tiling.cpp.j2",
        ["test_tiling"],
        data_header=relative(job.path("tiling_data"), target.test),
        struct=data_struct(op),
        chips={soc.name.upper(): platform_of(soc.name) for soc in target.socs},
        kernels="\n".join(statement("const KernelKeys KERNELS = ", braced(_kernel_keys(op)))),
        fields=list(_fields(plan, is_complete)),
        cases=entries,
    )
