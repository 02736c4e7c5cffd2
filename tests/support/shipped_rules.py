"""The shipped specs, and random calls near their cases, for tests of the rules in them."""

from dataclasses import replace
from functools import cache

from opgen.cases.derive import written_cases
from opgen.infer.binding import bind
from opgen.infer.calls import labelled
from opgen.rules import EvaluationError
from opgen.rules.evaluate import TensorInfo
from opgen.spec.loader import load_spec
from tests.support.checkout import ROOT
from tests.support.random_rules import RuleCall, random_dim, random_int

SPECS = sorted(path for path in (ROOT / "specs").rglob("*.yaml") if path.name != "opgen.yaml")


@cache
def operator_in(path):
    loaded = load_spec(path.read_bytes(), path.name)
    assert loaded.op is not None, loaded.findings
    return loaded.op


def _infos(descs):
    def info(desc):
        return TensorInfo(desc.shape, desc.dtype, desc.format, desc.value)

    return {name: [*map(info, port)] if isinstance(port, tuple) else info(port) for name, port in descs.items()}


def _has_names(case):
    return any(desc.has_names for _, desc in labelled(case.call.inputs))


def calls_near_cases(op, rng, count):
    """Concrete calls: the spec's valid cases, with now and then another dim, rank, integer or choice."""

    def number(value, other):
        return other(rng) if rng.random() < 0.07 else value

    def tensor(info):
        if info.value is not None:
            return replace(info, value=tuple(number(item, random_int) for item in info.value))
        shape = tuple(random_dim(rng) if dim < 0 else number(dim, random_dim) for dim in info.shape)
        return replace(info, shape=shape[1:] if rng.random() < 0.04 else shape)

    def attr(declared, value):
        if declared.choices and not isinstance(value, tuple):
            return rng.choice((value, value, rng.choice(declared.choices)))
        if declared.type == "list_int":
            return tuple(number(item, random_int) for item in value)
        if declared.type == "bool":
            return value != (rng.random() < 0.2)
        return number(value, random_int) if declared.type == "int" else value

    cases = [case for case in written_cases(op) if case.outputs is not None and not _has_names(case)]
    for _ in range(count if cases else 0):
        case = rng.choice(cases)
        bound = bind(op, case.call)
        attrs = {declared.name: attr(declared, bound.attrs[declared.name]) for declared in op.attrs}
        yield RuleCall(_infos(bound.inputs), attrs, _infos(case.outputs)).with_tensors(tensor)


def inferred_shapes(op, call):
    """The shapes of each output that has a rule, in one list; None where the call is refused."""
    evaluator = call.evaluator()
    try:
        if not all(evaluator.passes(check.rule) for check in op.checks):
            return None
        shapes = []
        for port in op.outputs:
            if port.shape is not None:
                shapes += evaluator.shapes(port.shape) if port.kind == "dynamic" else [evaluator.shape(port.shape)]
        return shapes
    except EvaluationError:
        return None
