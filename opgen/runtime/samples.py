"""Finds a valid, concrete call for a row: from the spec's cases where they serve, else by a bounded search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from opgen.runtime.calls import Call, CallError, Descs, TensorDesc, labelled, tensors_of
from opgen.runtime.candidates import Candidates, constant_inputs, holds_integers, retyped
from opgen.runtime.inference import infer
from opgen.runtime.search import Search
from opgen.spec.model import Case, CaseTensor, Operator, Row

_SMALL = 1 << 16
"""Elements in an input of a case that still makes a quick sample."""
_STEPS = 10_000
"""Choices that all searches for one operator may try, beyond those that each row adds."""
_STEPS_PER_ROW = 100


@dataclass(frozen=True)
class Sample:
    call: Call
    outputs: Descs


def call_of(op: Operator, case: Case) -> Call:
    """The case's call. Its data becomes `value` on the inputs whose integers the rules read."""
    constants = constant_inputs(op)

    def described(name: str, tensor: CaseTensor) -> TensorDesc:
        assert tensor.shape is not None and tensor.dtype and tensor.format
        is_constant = tensor.data is not None and name in constants and holds_integers(tensor.dtype)
        value = tuple(int(item.real) for item in tensor.data or ()) if is_constant else None
        return TensorDesc(tensor.shape, tensor.dtype, tensor.format, value)

    inputs: Descs = {
        name: tuple(described(name, each) for each in entry) if isinstance(entry, tuple) else described(name, entry)
        for name, entry in case.inputs.items()
    }
    return Call(inputs, case.attrs, case.output_dtypes)


def inputs_without_values(op: Operator, call: Call) -> list[str]:
    """The inputs whose integers are read, but that are not constants in this call."""
    return [
        name
        for name in sorted(constant_inputs(op))
        if any(
            desc.value is None and desc.size and holds_integers(desc.dtype)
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


class Sampler:
    """Tries what served the previous row first, so that most rows cost one inference."""

    def __init__(self, op: Operator) -> None:
        self._op = op
        examples = list(_examples(op))
        self._small = [call for call in examples if _is_small(call)]
        self._large = [call for call in examples if not _is_small(call)]
        self._candidates = Candidates(op, self._small)
        self._steps = _STEPS
        self._found: dict[tuple[str, ...], Sample | None] = {}
        self._previous: Call | None = None

    def for_row(self, row: Row) -> Sample | None:
        key = tuple(row[variable.name] for variable in self._op.variables)
        if key not in self._found:
            samples = (self._fitted(call, row) for call in self._attempts(row))
            self._found[key] = sample = next(filter(None, samples), None)
            self._previous = sample.call if sample else self._previous
        return self._found[key]

    def _attempts(self, row: Row) -> Iterator[Call]:
        if self._previous:
            yield self._previous
        search = Search(self._op, row, self._candidates, self._steps + _STEPS_PER_ROW)
        found = search.find()
        self._steps = max(search.steps, 0)
        if found:
            yield found
        yield from (*self._small, *self._large)

    def _fitted(self, call: Call, row: Row) -> Sample | None:
        """The call with the row's dtypes and formats, if it is accepted and then gives the row's outputs."""
        op = self._op
        inputs = {
            port.name: retyped(call.inputs[port.name], port, row) for port in op.inputs if port.name in call.inputs
        }
        bound = {op.input(name).dtype.name for name in inputs}
        open_outputs = [port for port in op.outputs if not (port.dtype.fixed or port.dtype.name in bound)]
        fitted = Call(inputs, call.attrs, {port.name: port.dtype_in(row) for port in open_outputs})
        try:
            outputs = infer(op, fitted)
        except CallError:
            return None
        # A caller cannot give an output's format, and another row with these inputs may come first.
        outputs = {port.name: retyped(outputs[port.name], port, row) for port in op.outputs}
        given = {port.name: port.dtype_in(row) for port in open_outputs if not port.dtype_from}
        return Sample(replace(fitted, output_dtypes=given), outputs)


def sample_call(op: Operator, row: Row) -> Sample | None:
    return Sampler(op).for_row(row)
