"""Infers the outputs of a call: their dtypes, then the checks in order, then their shapes."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from opgen.infer.binding import Bound, bind, matching_rows
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, tensors_of
from opgen.infer.dtypes import Dtypes, bind_outputs
from opgen.infer.ranges import as_ranges, infer_ranges
from opgen.infer.shapes import CallRules, Extents, Shapes, rule_view, shapes_by
from opgen.rules.evaluate import UNKNOWN_RANK, Evaluator, TensorInfo
from opgen.spec.model import Operator, Port, Row, SocSpec

if TYPE_CHECKING:
    from opgen.infer.symbols import Symbols


class Inferred(NamedTuple):
    bound: Bound
    outputs: dict[str, TensorDesc | tuple[TensorDesc, ...]]
    """An output with no shape rule has an unknown rank. A dynamic one has no tensors while their number is unknown."""
    variables: Mapping[str, str]
    """The dtype or format of each variable that an input or an output has."""
    scope: Evaluator
    """Evaluates further rules on this call."""
    symbols: "Symbols | None" = None
    """What was found out about the names, in a call with named dims."""

    @property
    def guards(self) -> tuple[str, ...]:
        """The conditions on the names of dims under which the outputs hold."""
        return self.symbols.guards if self.symbols else ()

    def max_shapes(self, output: Port) -> list[tuple[int, ...]] | None:
        """For each of its tensors, the bound of the shape that the kernel decides. None without `max_shape`."""
        if output.max_shape is None:
            return None
        return shapes_by(output.max_shape, output, f"the `max_shape` of `{output.name}`", self.bound, self.scope)

    @property
    def input_formats(self) -> list[str]:
        """One for each input, ND for an absent one."""
        entries = (tensors_of(self.bound.inputs.get(port.name)) for port in self.bound.op.inputs)
        return [descs[0].format if descs else "ND" for descs in entries]

    def dtype_of(self, output: Port) -> str:
        """The dtype of the output's first tensor, or that of its variable if it has no tensors."""
        return next((desc.dtype for desc in tensors_of(self.outputs[output.name])), output.dtype_in(self.variables))


def _described(port: Port, extents: Extents, dtypes: Dtypes, tensor_format: str) -> TensorDesc | tuple[TensorDesc, ...]:
    shapes = extents[port.name]
    if isinstance(dtypes, str):
        dtypes = (dtypes,) * len(shapes)
    shapes = shapes or [(UNKNOWN_RANK, None)] * len(dtypes)
    if len(dtypes) != len(shapes):
        raise CallError(f"output `{port.name}` gets {len(shapes)} shapes but {len(dtypes)} dtypes", port.position)
    descs = tuple(
        TensorDesc(shape, dtype, tensor_format, ranges=ranges)
        for (shape, ranges), dtype in zip(shapes, dtypes, strict=True)
    )
    return descs if port.kind == "dynamic" else descs[0]


def _without_ranges(shapes: Shapes) -> Extents:
    return {name: [(shape, None) for shape in each] for name, each in shapes.items()}


def _with_ranges(rules: CallRules) -> Extents:
    return {name: list(map(as_ranges, each)) for name, each in infer_ranges(rules).outputs.items()}


def _with_unknowns(rules: CallRules, scope: Evaluator, refines: bool) -> Extents:
    """The shapes for a call without ranges or names.

    Where a check could not be decided for an unknown dim, it may tell what that dim must be. Inference over ranges
    finds that out.
    """
    are_decided = rules.check(scope)
    shapes = rules.shapes(scope)
    if refines and not are_decided and not all(desc.is_concrete for desc in rules.tensors):
        # While dims are unknown, GE's graphs may hold placeholders in attrs, with which no concrete call would pass.
        with suppress(CallError):
            shapes = {name: [shape for shape, _ in each] for name, each in _with_ranges(rules).items()}
    return _without_ranges(shapes)


def infer_call(op: Operator, call: Call, refines: bool = True) -> Inferred:
    """Raises CallError for a call that the spec refuses.

    With `refines`, the checks are used to settle a dim of -1 or an unknown rank where they can.
    """
    rules = CallRules(bind(op, call), call.soc)
    scope = rules.scope()
    dtypes, variables = bind_outputs(rules.bound, call, scope)
    for port in op.outputs:
        # All that a check may read of an output is its dtype. A dynamic output's tensors come with its shapes.
        if port.kind != "dynamic":
            rules.outputs[port.name] = TensorInfo(UNKNOWN_RANK, str(dtypes[port.name]), variables[port.format.name])
    symbols = None
    if any(desc.has_names for desc in rules.tensors):
        # SymPy takes longer to import than most commands take to run.
        from opgen.infer.symbols import infer_symbols

        extents, symbols = infer_symbols(rules)
    elif any(desc.ranges is not None for desc in rules.tensors):
        extents = _with_ranges(rules)
    else:
        extents = _with_unknowns(rules, scope, refines)
    outputs = {
        port.name: _described(port, extents, dtypes[port.name], variables[port.format.name]) for port in op.outputs
    }
    rules.outputs.update((name, rule_view(entry)) for name, entry in outputs.items())
    if any(check.rule.output_dtypes for check in op.checks) and any(port.kind == "dynamic" for port in op.outputs):
        rules.check(scope)
    return Inferred(rules.bound, outputs, variables, scope, symbols)


def row_of(soc: SocSpec | None, inferred: Inferred) -> Row | None:
    """The first of the SoC's rows, or else of the operator's, that takes the call."""
    op = inferred.bound.op
    outputs = ((port, inferred.outputs[port.name]) for port in op.outputs)
    dtypes = {port.dtype.name: desc.dtype for port, desc in outputs if isinstance(desc, TensorDesc)}
    return next(matching_rows(op, {**inferred.bound.variables, **dtypes}, soc), None)


def infer(op: Operator, call: Call) -> Descs:
    return infer_call(op, call).outputs
