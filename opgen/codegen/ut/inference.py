"""The gtest file for dtype and shape inference, which it runs in GE's order.

The repos' op_host tests do not link `op_graph`, so the file includes the dtype inference that it tests.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from opgen.cann.socs import soc_named
from opgen.cases.derive import ResolvedCase
from opgen.cases.samples import inference_reads_soc
from opgen.codegen.cpp import ge_dtype, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.codegen.range_inference import needs_range_function
from opgen.codegen.rules import shape_rule
from opgen.codegen.rules.layout import Code
from opgen.codegen.ut.calls import braced, call_members, gtest_file, table_entries
from opgen.infer.binding import bind, matching_rows, without_choices
from opgen.infer.calls import CallError, Descs, labelled, tensors_of
from opgen.infer.inference import infer, infer_call
from opgen.rules.evaluate import UNKNOWN_RANK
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
    """How many of the last output tensors the test must not compare.

    They start at the first output whose shape neither a rule nor the case's author states.
    """
    stated = (case.written and case.written.expect) or {}
    unknown = 0
    for port in op.outputs:
        expected = tensors_of(stated.get(port.name))
        if unknown or not (shape_rule(port) or (expected and all(each.shape is not None for each in expected))):
            unknown += len(tensors_of(outputs.get(port.name)))
    return unknown


def _yields_to_rows(op: Operator, case: ResolvedCase) -> bool:
    """Whether dtype inference would replace a float32 that the case gives to an output, so that it is no test.

    GE presets every output to float32, so inference cannot tell that the caller chose it, and follows the rows.
    """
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
    owns_shapes: bool
    """Whether opgen wrote all of shape inference, and none of it is a starter's."""
    has_range_function: bool


def _has_testable_ranges(case: ResolvedCase, tested: _Tested) -> bool:
    """Whether a case with ranges is worth a test.

    Where inference is a starter, only the author's own cases are. An unknown rank needs opgen's own range function,
    since GE's fallback has no minima to give it.
    """
    has_ranks = all(desc.shape != UNKNOWN_RANK for _, desc in labelled(case.call.inputs))
    return tested.shapes and bool(case.written or tested.owns_shapes) and (has_ranks or tested.has_range_function)


def _is_refined(op: Operator, case: ResolvedCase) -> bool:
    """Whether a shape is known only because the checks tell about an unknown dim. A starter need not find that out."""
    try:
        return not case.has_ranges and infer_call(op, case.call, refines=False).outputs != infer(op, case.call)
    except CallError:
        return False


def _verdict(op: Operator, case: ResolvedCase, tested: _Tested) -> tuple[str | None, Descs]:
    """What the test expects of the case, as the name of a C++ constant, and the outputs that it runs with.

    The name is None where the stages that are tested would show nothing.
    """
    if case.outputs is None:
        outputs = _with_inferred_dtypes(op, case)
        if outputs is None:
            return "DTYPES_REFUSED" if tested.dtypes else None, case.given_outputs
        return "SHAPES_REFUSED" if tested.shapes else None, outputs
    # A starter's own code may refuse any call but those that the author vouches for.
    if tested.shapes and (case.written or all(map(shape_rule, op.outputs))):
        return "ACCEPTED", case.outputs
    return "DTYPES_ACCEPTED" if tested.dtypes else None, case.outputs


def _members(op: Operator, case: ResolvedCase, verdict: str, outputs: Descs, tested: _Tested) -> list[Code]:
    """The members of the case's entry in the table, without the last ones where those have their defaults."""
    given = [braced([string_literal(name), "{}", ge_dtype(dtype)]) for name, dtype in case.call.output_dtypes.items()]
    unstated = 0
    if verdict == "ACCEPTED":
        is_open = not tested.owns_shapes and _is_refined(op, case)
        unstated = len(list(labelled(outputs))) if is_open else _unstated_shapes(op, case, outputs)
    soc = string_literal(soc_named(case.call.soc).short_name) if case.call.soc and inference_reads_soc(op) else "{}"
    rest = [*["{}"] * (not op.attrs), braced(given), str(unstated), soc]
    while rest and rest[-1] in ("{}", "0"):
        rest.pop()
    return [verdict, *call_members(op, case.call, outputs), *rest]


def _cases(op: Operator, cases: list[ResolvedCase], tested: _Tested) -> Iterator[tuple[str, list[Code]]]:
    rows_seen = set()
    for case in cases:
        if tested.dtypes and _yields_to_rows(op, case):
            continue
        if case.has_ranges and not _has_testable_ranges(case, tested):
            continue
        # Unless a rule reads the SoC, a row is tested once.
        if case.purpose == "row" and case.row:
            row = (frozenset(case.row.items()), case.call.soc)
            if row in rows_seen:
                continue
            rows_seen.add(row)
        verdict, outputs = _verdict(op, case, tested)
        if verdict:
            yield case.name, _members(op, case, verdict, outputs, tested)


def render_inference_test(job: Job, cases: list[ResolvedCase]) -> File | None:
    op = job.op
    owns_shapes = all(map(shape_rule, op.outputs)) and job.path("infershape_starter") not in job.kept.edited
    has_range_function = owns_shapes and needs_range_function(op)
    tested = _Tested(
        job.wants("graph_infer") and bool(op.outputs), job.wants("infershape"), owns_shapes, has_range_function
    )
    reads_soc = inference_reads_soc(op)
    entries = table_entries(_cases(op, cases, tested))
    if not entries:
        return None
    path = job.path("ut_infershape")
    return gtest_file(
        job,
        path,
        "ut/inference.cpp.j2",
        ["test_soc"] * reads_soc + ["test_infer_dtype"] * tested.dtypes + ["test_infershape"] * tested.shapes,
        cases=entries,
        dtype_source=relative(job.path("graph_infer"), path),
        tests_dtypes=tested.dtypes,
        reads_soc=reads_soc,
        tests_shapes=tested.shapes,
    )
