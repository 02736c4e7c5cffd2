"""Finds a valid, concrete call for a row: from the spec's cases where they serve, else by a bounded search."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from opgen.cann.dtypes import DTYPES
from opgen.cann.socs import current_name
from opgen.cases.candidates import Candidates, constant_inputs, retyped
from opgen.cases.conditions import Condition
from opgen.cases.draws import can_draw
from opgen.cases.search import Search
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Case, CaseTensor, Operator, Row

_SMALL = 1 << 16
"""The most elements that an input of a case may have, for the case to serve as a quick test of a row."""
_STEPS = 3_000_000
"""The evaluator's steps that all searches for one operator may take, beyond those that each row adds."""
_STEPS_PER_ROW = 50_000


class ValidCall(NamedTuple):
    """A call that the spec accepts, with its inferred outputs."""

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


@once_per_operator
def inference_reads_soc(op: Operator) -> bool:
    of_outputs = (rule for port in op.outputs for rule in (port.shape, port.max_shape, port.dtype_from, port.value))
    return any(rule and rule.reads_soc for rule in (*(check.rule for check in op.checks), *of_outputs))


def soc_for_rules(op: Operator, soc: str | None) -> str | None:
    """A call's `soc` on one of the spec's SoCs. None where no result depends on it."""
    return current_name(soc) if soc and inference_reads_soc(op) else None


def _is_small(call: Call) -> bool:
    return all(desc.size <= _SMALL for _, desc in labelled(call.inputs))


def _examples(op: Operator) -> Iterator[Call]:
    """The calls of those written cases that are valid, concrete and not empty."""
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
    """Finds a valid call for each row of one operator.

    It starts from the call that served the previous row, so that most rows cost one inference or none.
    """

    def __init__(self, op: Operator) -> None:
        self._op = op
        examples = list(_examples(op))
        self._small = [call for call in examples if _is_small(call)]
        self._large = [call for call in examples if not _is_small(call)]
        self._candidates = Candidates(op, self._small)
        self._ignores_dtypes = _ignores_dtypes(op)
        self._steps = _STEPS
        self._found: dict[tuple[str | None, ...], ValidCall | None] = {}
        self._obstacles: dict[tuple[str | None, ...], Condition] = {}
        self._previous: ValidCall | None = None

    def _key(self, row: Row, soc: str | None) -> tuple[str | None, ...]:
        return (soc, *(row[variable.name] for variable in self._op.variables))

    def for_row(self, row: Row, soc: str | None = None) -> ValidCall | None:
        """None if no valid call was found. The call names the SoC only if inference tells SoCs apart."""
        soc = soc_for_rules(self._op, soc)
        key = self._key(row, soc)
        if key not in self._found:
            if self._previous and self._ignores_dtypes and self._previous.call.soc == soc:
                call = self._retyped(self._previous.call, row, soc)
                self._found[key] = self._sample(call, self._previous.outputs, row)
            else:
                samples = (self._inferred(self._retyped(call, row, soc), row) for call in self._attempts(row, soc))
                self._found[key] = self._best(filter(None, samples))
            self._previous = self._found[key] or self._previous
        return self._found[key]

    def obstacle(self, row: Row, soc: str | None = None) -> Condition | None:
        """For a row that got no call, the condition at which the search stuck most often."""
        return self._obstacles.get(self._key(row, soc_for_rules(self._op, soc)))

    def _best(self, samples: Iterator[ValidCall]) -> ValidCall | None:
        """The first call for which random data can be drawn.

        Failing that, the first of all, which still tests inference and tiling.
        """
        first = None
        for sample in samples:
            if can_draw(self._op, sample.call):
                return sample
            first = first or sample
        return first

    def _attempts(self, row: Row, soc: str | None) -> Iterator[Call]:
        """Calls that may be valid for the row, the cheapest to come by first. Each is made only when asked for."""
        if self._previous:
            yield self._previous.call
            search = Search(self._op, row, soc, self._candidates, _STEPS_PER_ROW)
            yield from filter(None, [search.repair(self._retyped(self._previous.call, row, soc))])
        search = Search(self._op, row, soc, self._candidates, self._steps + _STEPS_PER_ROW)
        found = search.find()
        self._steps = max(search.steps, 0)
        self._obstacles.update((self._key(row, soc), condition) for condition, _ in search.dead_ends.most_common(1))
        yield from filter(None, (found, *self._small, *self._large))

    def _retyped(self, call: Call, row: Row, soc: str | None) -> Call:
        """The call with the row's dtypes and formats. Outputs whose dtype no input decides are given the row's."""
        ports = [port for port in self._op.inputs if port.name in call.inputs]
        bound = {port.dtype.name for port in ports}
        undecided = [port for port in self._op.outputs if not (port.dtype.fixed or port.dtype.name in bound)]
        inputs = {port.name: retyped(call.inputs[port.name], port, row) for port in ports}
        return Call(inputs, call.attrs, {port.name: port.dtype_in(row) for port in undecided}, soc)

    def _inferred(self, call: Call, row: Row) -> ValidCall | None:
        try:
            outputs = infer(self._op, call)
        except CallError:
            return None
        ruled = {port.name for port in self._op.outputs if port.dtype_from}
        given = {name: dtype for name, dtype in call.output_dtypes.items() if name not in ruled}
        return self._sample(replace(call, output_dtypes=given), outputs, row)

    def _sample(self, call: Call, outputs: Descs, row: Row) -> ValidCall:
        # Inference takes an output's format from the first row with these inputs, which may be another.
        return ValidCall(call, {port.name: retyped(outputs[port.name], port, row) for port in self._op.outputs})
