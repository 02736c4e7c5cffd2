"""Runs an operator's cases in Python."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from opgen.cann.platforms import platform_of
from opgen.cases.derive import ResolvedCase, all_cases, rows_without_calls
from opgen.cases.samples import lacks_values
from opgen.diagnostics import Position
from opgen.infer.calls import (
    CallError,
    CannotCompute,
    Descs,
    NoResult,
    TensorDesc,
    labelled,
    range_holds,
    shape_fits,
    tensors_of,
)
from opgen.infer.inference import infer
from opgen.runtime.outcomes import Outcome, Status
from opgen.spec.model import Case, Operator, Port, SocSpec
from opgen.tiling.compute import tile_planned
from opgen.tiling.plan import plan_tiling

if TYPE_CHECKING:
    from opgen.runtime.arrays import Arrays

_MOST_ELEMENTS = 1 << 22
"""A case that expects no data is still executed if its tensors have at most this many elements."""


class _Verdict(Exception):
    """Ends a case that did not pass."""

    def __init__(self, status: Status, message: str) -> None:
        super().__init__(message)
        self.status = status


def _expects_data(written: Case) -> bool:
    return any(tensor.data is not None for _, tensor in labelled(written.expect or {}))


def _descs_text(descs: Descs) -> str:
    return ", ".join(f"{label} {desc}" for label, desc in labelled(descs)) or "nothing"


def _lacks_shape_rule(port: Port) -> bool:
    return port.shape is None and not port.in_place


def _compare_descs(port: Port, actual: Descs, expected: Descs) -> None:
    found, wanted = tensors_of(actual[port.name]), tensors_of(expected[port.name])
    if _lacks_shape_rule(port):
        found = tuple(replace(desc, shape=other.shape) for desc, other in zip(found, wanted, strict=False)) or wanted
    if found != wanted:
        texts = [" and ".join(map(str, descs)) or "no tensors" for descs in (found, wanted)]
        raise _Verdict("failed", f"`{port.name}` is {texts[0]}, but {texts[1]} is expected")


def _is_one_of(concrete: TensorDesc, inferred: TensorDesc) -> bool:
    return shape_fits(concrete.shape, inferred.shape) and all(map(range_holds, inferred.ranges or (), concrete.shape))


def _check_soundness(case: ResolvedCase) -> None:
    """Checks a case that was made from a concrete call by hiding some of its dims.

    What is inferred without them must still hold for that call.
    """
    assert case.origin is not None
    if case.outputs is None:
        raise _Verdict("failed", f"refused, although it stands for the valid {_descs_text(case.origin.call.inputs)}")
    concrete = dict(labelled(case.origin.outputs))
    for label, desc in labelled(case.outputs):
        known = concrete.get(label)
        if known is None or (known.is_concrete and not _is_one_of(known, desc)):
            raise _Verdict("failed", f"`{label}` is {desc}, which contradicts {known} for known shapes")


class _Runner:
    def __init__(self, op: Operator, spec_dir: Path) -> None:
        self._op = op
        self._spec_dir = spec_dir
        self._warnings: dict[str, tuple[str, ...]] = {}

    def outcome(self, case: ResolvedCase) -> Outcome:
        started = time.perf_counter()
        status: Status = "passed"
        message = ""
        try:
            if case.written:
                self._check_case(case, case.written)
            else:
                self._check_derived(case)
        except _Verdict as verdict:
            status, message = verdict.status, str(verdict)
        except CannotCompute as error:
            status, message = "skipped", f"inferred, but not run: {error}"
        except CallError as error:
            status, message = "failed", error.message
        if status == "failed" and not case.written:
            attrs = "".join(f", {name}={value!r}" for name, value in case.call.attrs.items())
            message += f"\nthe call: {_descs_text(case.call.inputs)}{attrs}"
        seconds = time.perf_counter() - started
        return Outcome(case.name, status, message, seconds, self._position(case), self._warnings.get(case.name, ()))

    def _position(self, case: ResolvedCase) -> Position:
        if case.written:
            return case.written.position
        return self._op.soc(case.soc).position if case.soc else self._op.position

    def _can_run(self, case: ResolvedCase) -> bool:
        is_concrete = all(desc.is_concrete for _, desc in labelled(case.call.inputs))
        return self._op.is_executable and is_concrete and not lacks_values(self._op, case.call)

    def _run(self, case: ResolvedCase) -> "Arrays":
        from opgen.runtime.execution import execute
        from opgen.runtime.random_inputs import case_arrays, random_inputs
        from opgen.runtime.weak_data import data_warnings, unequal_dims_warnings

        given = case_arrays(case.written) if case.written else {}
        outputs = execute(self._op, case.call, random_inputs(self._op, case.call, given=given), self._spec_dir)
        # The data of a row's call is what kernels are judged on.
        if case.purpose == "row":
            warnings = data_warnings(self._op, case.call, given, outputs)
            # Shapes do not depend on the row, so the first one is enough.
            if not self._warnings:
                warnings += unequal_dims_warnings(self._op, case.call, self._spec_dir)
            self._warnings[case.name] = tuple(warnings)
        return outputs

    def _check_refused(self, case: ResolvedCase) -> None:
        try:
            outputs = infer(self._op, case.call)
        except CallError:
            return
        # Any other failure to run, such as a missing reference, is the spec's fault and no refusal.
        try:
            if case.outputs is not None:
                self._run(case)
        except NoResult:
            return
        raise _Verdict("failed", f"the call must be refused, but gives {_descs_text(outputs)}")

    def _check_case(self, case: ResolvedCase, written: Case) -> None:
        if written.expect is None:
            self._check_refused(case)
            return
        assert case.outputs is not None
        inferred = infer(self._op, case.call)
        for port in self._op.outputs:
            _compare_descs(port, inferred, case.outputs)
        elements = sum(desc.size for descs in (case.call.inputs, case.given_outputs) for _, desc in labelled(descs))
        if _expects_data(written) or (self._can_run(case) and elements <= _MOST_ELEMENTS):
            self._check_results(written, self._run(case))
            return
        for port in filter(_lacks_shape_rule, self._op.outputs):
            if any(tensor.shape is not None for tensor in tensors_of(written.expect.get(port.name))):
                raise _Verdict(
                    "skipped", f"`{port.name}` has no `shape` rule, so only the C++ tests can check its shape"
                )

    def _check_results(self, written: Case, outputs: "Arrays") -> None:
        from opgen.runtime.arrays import dtype_of, from_numbers
        from opgen.runtime.compare import compare, tolerance_for

        results = dict(labelled(outputs))
        ports = {label: port for port in self._op.outputs for label, _ in labelled({port.name: outputs[port.name]})}
        for label, tensor in labelled(written.expect or {}):
            if label not in results:
                raise _Verdict("failed", f"`{label}` is expected, but there is no such tensor")
            shape = results[label].shape
            if tensor.shape is not None and not shape_fits(shape, tensor.shape):
                raise _Verdict("failed", f"`{label}` has shape {list(shape)}, but {list(tensor.shape)} is expected")
            if tensor.data is not None:
                dtype = str(dtype_of(results[label]))
                tolerance = tolerance_for(dtype, ports[label])
                comparison = compare(results[label], from_numbers(tensor.data, shape, dtype), tolerance)
                if not comparison.passed:
                    raise _Verdict("failed", f"`{label}` {comparison.describe()}")

    def _check_tiling(self, case: ResolvedCase, soc: SocSpec) -> None:
        must_accept = case.tiles_on(self._op, soc)
        try:
            tile_planned(plan_tiling(self._op), soc.name, case.call, case.given_outputs, platform_of(soc.name))
        except CallError as error:
            if must_accept:
                raise _Verdict("failed", f"tiling on {soc.name} refuses a valid call: {error}") from None
        else:
            if not must_accept and case.outputs is not None:
                raise _Verdict("failed", f"tiling on {soc.name} accepts a call that it must refuse")

    def _check_derived(self, case: ResolvedCase) -> None:
        if case.purpose == "less_known":
            _check_soundness(case)
        is_ordinary = case.purpose in ("row", "without_optional")
        if (is_ordinary or case.purpose in ("scalar", "empty")) and case.outputs is not None and self._can_run(case):
            try:
                self._run(case)
            except CannotCompute:
                self._check_tilings(case)
                raise
            except NoResult as error:
                if is_ordinary:
                    raise
                problem = f"the rules accept this call, but it has no result: {error}"
                raise _Verdict("skipped", f"{problem}\nadd a rule under `checks` that refuses it") from None
        self._check_tilings(case)

    def _check_tilings(self, case: ResolvedCase) -> None:
        # Without the integers that its rules read, tiling can decide nothing either way.
        for soc in () if lacks_values(self._op, case.call) else self._op.socs:
            if seen := case.on(self._op, soc):
                self._check_tiling(seen, soc)


def _rows_without_calls(op: Operator, cases: list[ResolvedCase]) -> Iterator[Outcome]:
    """An outcome for each row for which no valid call was found.

    It fails where other rows have one: the rules then most likely exclude this row, so that its kernel is unreachable.
    """
    status: Status = "failed" if any(case.row for case in cases) else "skipped"
    for row in rows_without_calls(op):
        yield Outcome(row.name, status, f"{row.problem}\n{row.hint}", position=row.position)


def run_cases(op: Operator, spec_dir: Path) -> list[Outcome]:
    runner, cases = _Runner(op, spec_dir), all_cases(op)
    outcomes = [*map(runner.outcome, cases), *_rows_without_calls(op, cases)]
    if op.frameworks.onnx:
        from opgen.runtime.onnx_cases import onnx_outcomes

        outcomes += onnx_outcomes(op, spec_dir)
    return outcomes
