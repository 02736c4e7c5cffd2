"""The calls that test an operator, in Python and in C++: the spec's cases, and those derived from the spec alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from opgen.cann.socs import current_name, find_soc
from opgen.cases import edge_shapes
from opgen.cases.candidates import retyped, rules_of
from opgen.cases.expected import as_expected
from opgen.cases.samples import Sampler, ValidCall, call_of, inference_reads_soc, lacks_values, soc_for_rules
from opgen.diagnostics import Position, listing
from opgen.infer.binding import complete_variables, matching_rows, port_named
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, tensors_of
from opgen.infer.inference import infer, infer_call
from opgen.rules import tree
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.rules.limits import INT_MAX
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Case, Operator, Port, Row, SocSpec

Purpose = Literal[
    "case", "row", "outside_rows", "other_soc", "without_optional", "scalar", "empty", "less_known", "overflow"
]
"""Why a case exists. `case` is one that the spec's author wrote, and the others are derived.

A `less_known` case is a valid call with its dims, ranks, values or SoC hidden.
"""

_Edges = dict[str, tuple[Purpose, Callable[[Call], Iterator[Call]]]]

_EDGES: _Edges = {
    "scalar": ("scalar", edge_shapes.scalar),
    "empty": ("empty", edge_shapes.empty),
    "unknown_dims": ("less_known", edge_shapes.unknown_dims),
    "unknown_values": ("less_known", edge_shapes.unknown_values),
    "unknown_rank": ("less_known", edge_shapes.unknown_rank),
    "ranges": ("less_known", edge_shapes.ranges),
    "unbounded_ranges": ("less_known", edge_shapes.unbounded_ranges),
    "overflow": ("overflow", edge_shapes.overflow),
}
_FOREIGN_DTYPES = ("double", "bool", "uint64", "complex128", "uint16", "float32", "int32")
_ANY_DIM = 4


@dataclass(frozen=True)
class ResolvedCase:
    """A call to test with, and what must come of it."""

    name: str
    purpose: Purpose
    call: Call
    outputs: Descs | None
    """What inference must give, or None where it refuses the call. For a case, what its author expects comes first."""
    given_outputs: Descs
    """Concrete outputs to hand to tiling, also for a call that is refused."""
    soc: str | None = None
    """None where the case holds for every SoC."""
    row: Row | None = None
    written: Case | None = None
    origin: ValidCall | None = None
    """The valid call that this one is a variant of."""

    @property
    def has_ranges(self) -> bool:
        return any(desc.ranges for _, desc in labelled(self.call.inputs))

    def on(self, op: Operator, soc: SocSpec) -> "ResolvedCase | None":
        """The case as that SoC's tiling and kernel meet it.

        None if it is for another SoC, or has ranges: tiling only ever sees concrete shapes.
        """
        name = soc_for_rules(op, soc.name)
        if self.soc not in (None, soc.name) or self.call.soc not in (None, current_name(soc.name)) or self.has_ranges:
            return None
        if self.call.soc or name is None or self.outputs is None:
            return self
        call = replace(self.call, soc=name)
        outputs = _attempt(op, call)
        return replace(self, call=call, outputs=outputs, given_outputs=_concrete_outputs(op, call, outputs))

    def tiles_on(self, op: Operator, soc: SocSpec) -> bool:
        """Whether that SoC's tiling must accept the call, with `given_outputs`."""
        descs = [desc for ports in (self.call.inputs, self.given_outputs) for _, desc in labelled(ports)]
        if self.outputs is None or not all(desc.is_concrete and desc.size <= INT_MAX for desc in descs):
            return False
        return not lacks_values(op, self.call) and _has_row(op, soc, self.call.inputs, self.given_outputs)


def _variables(op: Operator, inputs: Descs, outputs: Descs) -> dict[str, str]:
    """The dtype or format that these tensors give to each of the spec's variables."""
    variables: dict[str, str] = {}
    for ports, descs in ((op.outputs, outputs), (op.inputs, inputs)):
        for port in ports:
            for desc in tensors_of(descs.get(port.name)):
                variables |= {port.dtype.name: desc.dtype, port.format.name: desc.format}
    return variables


def _has_row(op: Operator, soc: SocSpec, inputs: Descs, outputs: Descs) -> bool:
    return any(True for _ in matching_rows(op, _variables(op, inputs, outputs), soc))


def _attempt(op: Operator, call: Call) -> Descs | None:
    """The inferred outputs, or None for a call that is refused."""
    try:
        return infer(op, call)
    except CallError:
        return None


def _concrete_outputs(op: Operator, call: Call, outputs: Descs | None) -> Descs:
    """The outputs as far as they are known, and like the first input for the rest."""
    if outputs is not None and all(outputs.values()) and all(desc.is_concrete for _, desc in labelled(outputs)):
        return outputs
    row = complete_variables(op, _variables(op, call.inputs, outputs or {}))
    like = next((desc.shape for _, desc in labelled(call.inputs) if desc.is_concrete), (_ANY_DIM,))

    def concrete(port: Port) -> TensorDesc | tuple[TensorDesc, ...]:
        unknown = TensorDesc(UNKNOWN_RANK, port.dtype_in(row), port.format_in(row))
        descs = []
        for desc in tensors_of((outputs or {}).get(port.name)) or (unknown,):
            shape = like if desc.shape == UNKNOWN_RANK else desc.unnamed_shape
            descs.append(
                replace(desc, shape=tuple(_ANY_DIM if dim == UNKNOWN_DIM else dim for dim in shape), ranges=None)
            )
        return tuple(descs) if port.kind == "dynamic" else descs[0]

    return {port.name: concrete(port) for port in op.outputs}


def _case(op: Operator, name: str, purpose: Purpose, call: Call, outputs: Descs | None) -> ResolvedCase:
    return ResolvedCase(name, purpose, call, outputs, _concrete_outputs(op, call, outputs))


def _may_fail_on_data(op: Operator, call: Call, written: Case) -> bool:
    """Whether a case that expects an error may mean one in its data, such as an index out of range.

    Such an error comes only when the call runs, so inference and tiling must accept the call.
    """
    descs = dict(labelled(call.inputs))
    has_data = any(tensor.data is not None and descs[label].value is None for label, tensor in labelled(written.inputs))
    return has_data and op.is_executable and all(desc.is_concrete for desc in descs.values())


def _expected_outputs(op: Operator, call: Call, written: Case) -> Descs | None:
    """What inference must give for a written case: the author's `expect`, completed by what is inferred."""
    if written.expect is None:
        return _attempt(op, call) if _may_fail_on_data(op, call, written) else None
    try:
        inferred = infer_call(op, call)
        is_concrete = all(desc.is_concrete for _, desc in labelled(call.inputs))
        unrefined = (inferred if is_concrete else infer_call(op, call, refines=False)).outputs
    except CallError:
        inferred, unrefined = None, {}
    outputs = dict(inferred.outputs if inferred else _concrete_outputs(op, call, None))
    for name, entry in written.expect.items():
        port = port_named(op, op.outputs, name)
        descs = tensors_of(outputs[name]) or tensors_of(_concrete_outputs(op, call, outputs)[name])
        pairs = list(zip(descs, tensors_of(unrefined.get(name)) or descs, strict=True))
        wanted = tuple(
            as_expected(port, each, *pairs[min(i, len(pairs) - 1)], inferred)
            for i, each in enumerate(tensors_of(entry))
        )
        outputs[name] = wanted if isinstance(entry, tuple) else wanted[0]
    return outputs


def written_cases(op: Operator) -> list[ResolvedCase]:
    calls = [(written, call_of(op, written)) for written in op.cases]
    return [
        replace(_case(op, written.name, "case", call, _expected_outputs(op, call, written)), written=written)
        for written, call in calls
    ]


def named_rows(op: Operator) -> Iterator[tuple[str, SocSpec | None, Row]]:
    """Every row of every SoC, with the name of its case. Rows count from 1."""
    for soc in op.socs:
        yield from ((f"{soc.name}_row_{number}", soc, row) for number, row in enumerate(soc.rows, 1))
    if not op.socs:
        yield from ((f"row_{number}", None, row) for number, row in enumerate(op.rows, 1))


def _with_dtype(op: Operator, call: Call, row: Row, variable: str, dtype: str) -> Call:
    changed = {**row, variable: dtype}
    inputs = {name: retyped(entry, op.input(name), changed) for name, entry in call.inputs.items()}
    return Call(inputs, call.attrs, soc=call.soc)


def _combinations_outside(op: Operator, soc: SocSpec, sampler: Sampler, base: ResolvedCase) -> Iterator[Call]:
    """Calls that differ from a row in one dtype, and that no row of the SoC has."""
    assert base.row is not None
    bound = _variables(op, base.call.inputs, {})
    for variable in op.variables:
        for dtype in variable.values if variable.sort == "dtype" and variable.name in bound else ():
            if not any(matching_rows(op, {**bound, variable.name: dtype}, soc)):
                yield _with_dtype(op, base.call, base.row, variable.name, dtype)
    for variable in (port.dtype for port in op.outputs if port.dtype.name not in bound):
        for dtype in variable.values:
            is_outside = not any(matching_rows(op, {**bound, variable.name: dtype}, soc))
            if is_outside and (sample := sampler.for_row({**base.row, variable.name: dtype}, soc.name)):
                yield sample.call


def _outside_rows(op: Operator, soc: SocSpec, sampler: Sampler, base: ResolvedCase) -> ResolvedCase | None:
    """A call that the SoC's tiling must refuse for its dtypes.

    At best the prototype allows them, and only this SoC's rows do not. Failing that, one is foreign to the prototype.
    """
    assert base.row is not None
    name = f"{soc.name}_outside_rows"
    for call in _combinations_outside(op, soc, sampler, base):
        outputs = _attempt(op, call)
        if outputs is not None and not lacks_values(op, call):
            return replace(_case(op, name, "outside_rows", call, outputs), soc=soc.name)
    for port in (op.input(name) for name in base.call.inputs):
        for dtype in _FOREIGN_DTYPES:
            if not port.dtype.accepts(dtype) and not port.value_depend:
                call = _with_dtype(op, base.call, base.row, port.dtype.name, dtype)
                return ResolvedCase(name, "outside_rows", call, None, base.given_outputs, soc.name)
    return None


def _best_variant(op: Operator, purpose: Purpose, variants: Iterator[Call]) -> tuple[Call, Descs | None] | None:
    """The first variant that inference accepts, with its outputs, or else the first that it refuses.

    Among empty variants, one whose output is empty too is preferred.
    """
    attempts = []
    for call in variants:
        outputs = _attempt(op, call)
        if outputs is not None and (purpose != "empty" or any(0 in desc.shape for _, desc in labelled(outputs))):
            return call, outputs
        attempts.append((call, outputs))
    return min(attempts, key=lambda attempt: attempt[1] is None, default=None)


def _without_optional(op: Operator, call: Call) -> Iterator[Call]:
    """The call without any of its optional inputs, and then without each one in turn."""
    optional = [name for name in call.inputs if op.input(name).kind == "optional"]
    for absent in filter(None, (optional, *([name] for name in optional))):
        yield replace(call, inputs={name: entry for name, entry in call.inputs.items() if name not in absent})


def _edge_cases(op: Operator, origin: ValidCall) -> Iterator[ResolvedCase]:
    edges: _Edges = {**_EDGES, "without_optional": ("without_optional", partial(_without_optional, op))}
    for name, (purpose, variants) in edges.items():
        variant = _best_variant(op, purpose, variants(origin.call))
        if variant is None:
            continue
        call, outputs = variant
        if outputs is None:
            yield ResolvedCase(
                name, purpose, call, None, _concrete_outputs(op, origin.call, origin.outputs), origin=origin
            )
        # A test needs the number of a dynamic output's tensors, which may be what became unknown.
        elif all(outputs[port] or not entry for port, entry in origin.outputs.items()):
            yield ResolvedCase(name, purpose, call, outputs, _concrete_outputs(op, call, outputs), origin=origin)


def _named_socs(op: Operator) -> list[str]:
    """The SoCs that rules mention, though the operator has no kernel for them."""
    nodes = (node for rule in rules_of(op) if rule.reads_soc for node in tree.walk(rule.tree))
    names = (find_soc(node.value) for node in nodes if isinstance(node, tree.Const) and isinstance(node.value, str))
    return sorted({current_name(name) for name in names if name} - {current_name(soc.name) for soc in op.socs})


def _soc_cases(op: Operator, origins: list[ValidCall]) -> Iterator[ResolvedCase]:
    """For rules that read `soc`: the awkward shapes on each SoC, and the first call on the others and on none."""
    for origin in origins:
        prefix = f"{origin.call.soc}_" if origin.call.soc else ""
        yield from (replace(case, name=prefix + case.name) for case in _edge_cases(op, origin))
    first = origins[0]
    for name in _named_socs(op):
        call = replace(first.call, soc=name)
        yield _case(op, f"on_{name}", "other_soc", call, _attempt(op, call))
    if first.call.soc:
        call = replace(first.call, soc=None)
        yield replace(_case(op, "unknown_soc", "less_known", call, _attempt(op, call)), origin=first)


@once_per_operator
def _sampler(op: Operator) -> Sampler:
    return Sampler(op)


class RowWithoutCall(NamedTuple):
    name: str
    position: Position
    problem: str
    hint: str


def rows_without_calls(op: Operator) -> list[RowWithoutCall]:
    missing = []
    for name, soc, row in named_rows(op):
        if _sampler(op).for_row(row, soc.name if soc else None) is None:
            values = listing(f"{each.name}: {row[each.name]}" for each in op.variables if not each.fixed)
            problem = "found no call that the rules accept" + (f" for the row {{{values}}}" if values else "")
            obstacle = _sampler(op).obstacle(row, soc.name if soc else None)
            problem += f"; the search stuck at {obstacle.subject}" if obstacle else ""
            hint = "if there is such a call, add a small one as a case; if not, correct the rule or remove the row"
            missing.append(RowWithoutCall(name, (obstacle or soc or op).position, problem, hint))
    return missing


def derived_cases(op: Operator) -> list[ResolvedCase]:
    """A valid call for each row, one outside the rows for each SoC, and variants with awkward shapes.

    A row for which no valid call was found has no case.
    """
    sampler = _sampler(op)
    rows = []
    for name, soc, row in named_rows(op):
        soc_name = soc.name if soc else None
        if sample := sampler.for_row(row, soc_name):
            given = _concrete_outputs(op, sample.call, sample.outputs)
            rows.append(ResolvedCase(name, "row", sample.call, sample.outputs, given, soc_name, row, origin=sample))
    firsts = {case.soc: case for case in reversed(rows)}
    outside = [_outside_rows(op, soc, sampler, firsts[soc.name]) for soc in op.socs if soc.name in firsts]
    origins = [case.origin for case in rows if case.origin and case is firsts[case.soc]]
    edges = (_soc_cases(op, origins) if inference_reads_soc(op) else _edge_cases(op, origins[0])) if rows else ()

    taken = {written.name.lower() for written in op.cases}
    cases = []
    for case in (*rows, *filter(None, outside), *edges):
        while case.name in taken:
            case = replace(case, name=f"derived_{case.name}")
        cases.append(case)
    return cases


@once_per_operator
def all_cases(op: Operator) -> list[ResolvedCase]:
    """The written cases, and then the derived ones. All callers get the same list, so none may change it."""
    return [*written_cases(op), *derived_cases(op)]
