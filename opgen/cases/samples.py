"""Finds a valid, concrete call for a row: from the spec's cases where they serve, else by a bounded search."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cases.candidates import Candidates, constant_inputs, retyped
from opgen.cases.draws import can_draw
from opgen.cases.search import Search
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.spec.model import Case, CaseTensor, Operator, Row

_SMALL = 1 << 16
"""Elements in an input of a case that still makes a quick sample."""
_STEPS = 10_000
"""Choices that all searches for one operator may try, beyond those that each row adds."""
_STEPS_PER_ROW = 100


class Sample(NamedTuple):
    call: Call
    outputs: Descs


def call_of(op: Operator, case: Case) -> Call:
    """The case's call. Its data becomes `value` on the inputs whose integers the rules read."""
    constants = constant_inputs(op)

    def described(name: str, tensor: CaseTensor) -> TensorDesc:
        assert tensor.shape is not None and tensor.dtype and tensor.format
        is_constant = tensor.data is not None and name in constants and DTYPES[tensor.dtype].is_integer
        value = tuple(int(item.real) for item in tensor.data or ()) if is_constant else None
        return TensorDesc(tensor.shape, tensor.dtype, tensor.format, value, tensor.ranges)

    inputs = {name: map_tensors(partial(described, name), entry) for name, entry in case.inputs.items()}
    return Call(inputs, case.attrs, case.output_dtypes, case.soc)


def inputs_without_values(op: Operator, call: Call) -> list[str]:
    """The inputs whose integers are read, but that are not constants in this call."""
    return [
        name
        for name in sorted(constant_inputs(op))
        if any(
            desc.value is None and desc.size and DTYPES[desc.dtype].is_integer
            for desc in tensors_of(call.inputs.get(name))
        )
    ]


def lacks_values(op: Operator, call: Call) -> bool:
    return bool(inputs_without_values(op, call))


def _is_small(call: Call) -> bool:
    return all(desc.size <= _SMALL for _, desc in labelled(call.inputs))


def _examples(op: Operator) -> Iterator[Call]:
    for case in op.cases:
        try:
            call = call_of(op, case)
        except CallError:
            continue
        has_elements = all(desc.is_concrete and (desc.size or desc.value == ()) for _, desc in labelled(call.inputs))
        if case.expect is not None and has_elements and not lacks_values(op, call):
            yield call


def _ignores_dtypes(op: Operator) -> bool:
    """Whether a call that is valid for one row is valid for all, with the same shapes."""
    if any(port.dtype_from for port in op.outputs):
        return False
    if not all(DTYPES[dtype].is_integer for name in constant_inputs(op) for dtype in op.input(name).dtype.values):
        return False
    rules = [*(check.rule for check in op.checks), *(port.shape for port in op.outputs if port.shape)]
    return not any(rule.reads_dtype_or_format for rule in rules)


class Sampler:
    """Starts from what served the previous row, so that most rows cost one inference or none."""

    def __init__(self, op: Operator) -> None:
        self._op = op
        examples = list(_examples(op))
        self._small = [call for call in examples if _is_small(call)]
        self._large = [call for call in examples if not _is_small(call)]
        self._candidates = Candidates(op, self._small)
        self._ignores_dtypes = _ignores_dtypes(op)
        self._steps = _STEPS
        self._found: dict[tuple[str, ...], Sample | None] = {}
        self._previous: Sample | None = None

    def for_row(self, row: Row) -> Sample | None:
        key = tuple(row[variable.name] for variable in self._op.variables)
        if key not in self._found:
            if self._previous and self._ignores_dtypes:
                self._found[key] = self._sample(self._retyped(self._previous.call, row), self._previous.outputs, row)
            else:
                samples = (self._inferred(self._retyped(call, row), row) for call in self._attempts(row))
                self._found[key] = self._best(filter(None, samples))
            self._previous = self._found[key] or self._previous
        return self._found[key]

    def _best(self, samples: Iterator[Sample]) -> Sample | None:
        """The first whose data can be drawn. Failing that the first, which still tests inference and tiling."""
        first = None
        for sample in samples:
            if can_draw(self._op, sample.call):
                return sample
            first = first or sample
        return first

    def _attempts(self, row: Row) -> Iterator[Call]:
        if self._previous:
            yield self._previous.call
            search = Search(self._op, row, self._candidates, _STEPS_PER_ROW)
            yield from filter(None, [search.repair(self._retyped(self._previous.call, row))])
        search = Search(self._op, row, self._candidates, self._steps + _STEPS_PER_ROW)
        found = search.find()
        self._steps = max(search.steps, 0)
        yield from filter(None, (found, *self._small, *self._large))

    def _retyped(self, call: Call, row: Row) -> Call:
        """With the row's dtypes and formats, also on the outputs that no input decides."""
        ports = [port for port in self._op.inputs if port.name in call.inputs]
        bound = {port.dtype.name for port in ports}
        undecided = [port for port in self._op.outputs if not (port.dtype.fixed or port.dtype.name in bound)]
        inputs = {port.name: retyped(call.inputs[port.name], port, row) for port in ports}
        return Call(inputs, call.attrs, {port.name: port.dtype_in(row) for port in undecided})

    def _inferred(self, call: Call, row: Row) -> Sample | None:
        try:
            outputs = infer(self._op, call)
        except CallError:
            return None
        ruled = {port.name for port in self._op.outputs if port.dtype_from}
        given = {name: dtype for name, dtype in call.output_dtypes.items() if name not in ruled}
        return self._sample(replace(call, output_dtypes=given), outputs, row)

    def _sample(self, call: Call, outputs: Descs, row: Row) -> Sample:
        # Inference takes an output's format from the first row with these inputs, which may be another.
        return Sample(call, {port.name: retyped(outputs[port.name], port, row) for port in self._op.outputs})
