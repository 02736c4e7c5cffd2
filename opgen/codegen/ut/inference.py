"""The gtest file for dtype and shape inference, which it runs in GE's order.

The repos' op_host tests do not link `op_graph`, so the file includes the dtype inference that it tests.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.cases.derive import ResolvedCase
from opgen.codegen.cpp import ge_dtype, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.rules import shape_rule
from opgen.codegen.rules.layout import Code
from opgen.codegen.ut.calls import braced, call_members, gtest_file, table_entries, without_choices
from opgen.infer.binding import bind, matching_rows
from opgen.infer.calls import CallError, Descs, tensors_of
from opgen.infer.inference import infer
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator


@once_per_operator
def _with_only_dtype_rules(op: Operator) -> Operator:
    shapeless = tuple(replace(port, shape=None) for port in op.outputs)
    return replace(without_choices(op), checks=(), outputs=shapeless)


def _with_inferred_dtypes(op: Operator, case: ResolvedCase) -> Descs | None:
    """The outputs of a refused call as shape inference meets them, or None where dtype inference refuses it."""
    try:
        typed = infer(_with_only_dtype_rules(op), case.call)
    except CallError:
        return None
    outputs = dict(case.given_outputs)
    for name, entry in typed.items():
        if not isinstance(entry, tuple) or entry:
            outputs[name] = entry
    return outputs


def _unstated_shapes(op: Operator, case: ResolvedCase, outputs: Descs) -> int:
    """How many tensors, from the last, have a shape that neither a rule nor the case's author states."""
    stated = (case.written and case.written.expect) or {}
    unknown = 0
    for port in op.outputs:
        expected = tensors_of(stated.get(port.name))
        if unknown or not (shape_rule(port) or (expected and all(each.shape is not None for each in expected))):
            unknown += len(tensors_of(outputs.get(port.name)))
    return unknown


def _yields_to_rows(op: Operator, case: ResolvedCase) -> bool:
    """Whether the caller gives an output float32, which a graph cannot tell from GE's preset, and the rows differ."""
    if "float32" not in case.call.output_dtypes.values():
        return False
    try:
        bound = bind(_with_only_dtype_rules(op), case.call).variables
    except CallError:
        return False
    given = {port.dtype.name: case.call.output_dtypes.get(port.name) for port in op.outputs}
    chosen = {name: dtype for name, dtype in given.items() if dtype and dtype != "float32"}
    presets = {name: dtype for name, dtype in given.items() if dtype == "float32"}
    rows = list(matching_rows(op, {**chosen, **bound}))
    return bool(rows) and not any(presets.items() <= row.items() for row in rows)


class _Tested(NamedTuple):
    """The stages that opgen writes or has started."""

    dtypes: bool
    shapes: bool


def _verdict(op: Operator, case: ResolvedCase, tested: _Tested) -> tuple[str | None, Descs]:
    """None where the tested stages have nothing to show."""
    if case.outputs is None:
        outputs = _with_inferred_dtypes(op, case)
        if outputs is None:
            return "DTYPES_REFUSED" if tested.dtypes else None, case.given_outputs
        return "SHAPES_REFUSED" if tested.shapes else None, outputs
    # A starter's own code may refuse any call but those that the author vouches for.
    if tested.shapes and (case.written or all(map(shape_rule, op.outputs))):
        return "ACCEPTED", case.outputs
    return "DTYPES_ACCEPTED" if tested.dtypes else None, case.outputs


def _members(op: Operator, case: ResolvedCase, verdict: str, outputs: Descs) -> list[Code]:
    members = [verdict, *call_members(op, case.call, outputs)]
    given = [braced([string_literal(name), "{}", ge_dtype(dtype)]) for name, dtype in case.call.output_dtypes.items()]
    unstated = _unstated_shapes(op, case, outputs) if verdict == "ACCEPTED" else 0
    if given or unstated:
        members += [braced(given)] if op.attrs else ["{}", braced(given)]
    return [*members, str(unstated)] if unstated else members


def _cases(op: Operator, cases: list[ResolvedCase], tested: _Tested) -> Iterator[tuple[str, list[Code]]]:
    rows_seen = set()
    for case in cases:
        if tested.dtypes and _yields_to_rows(op, case):
            continue
        # Inference does not depend on the SoC, so a row is tested once.
        if case.purpose == "row" and case.row:
            row = frozenset(case.row.items())
            if row in rows_seen:
                continue
            rows_seen.add(row)
        verdict, outputs = _verdict(op, case, tested)
        if verdict:
            yield case.name, _members(op, case, verdict, outputs)


def render_inference_test(job: Job, cases: list[ResolvedCase]) -> File | None:
    op = job.op
    tested = _Tested(job.wants("graph_infer") and bool(op.outputs), job.wants("infershape"))
    entries = table_entries(_cases(op, cases, tested))
    if not entries:
        return None
    path = job.path("ut_infershape")
    return gtest_file(
        job,
        path,
        "ut/inference.cpp.j2",
        ["test_infer_dtype"] * tested.dtypes + ["test_infershape"] * tested.shapes,
        cases=entries,
        dtype_source=relative(job.path("graph_infer"), path),
        tests_dtypes=tested.dtypes,
        tests_shapes=tested.shapes,
    )
