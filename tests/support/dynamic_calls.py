"""Operators with seeded calls, for tests of inference over ranges and names against inference on concrete shapes."""

import itertools
import json
import random
from dataclasses import replace
from functools import cache

from opgen.infer.calls import Call, CallError, TensorDesc, labelled, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.spec.loader import load_spec
from tests.support import random_rules
from tests.support.checkout import ROOT
from tests.support.shipped_rules import SPECS, calls_near_cases, operator_in

_WITH_RANGES = [ROOT / "tests/examples" / name for name in ("batch_mat_mul_v3.yaml", "quant_conv3d.yaml")]

# Random rules seldom compute with dims and succeed, so half of them are made of these forms.
_DIMS = ("x.shape[0]", "x.shape[-1]", "x.shape[-1]", "ts[0].shape[0]", "x.size", "n", "1", "2", "3")
_ARITHMETIC = (
    *("({} + {})", "({} - {})", "({} * {})", "({} // {})", "({} % {})", "({} // 2)", "({} % 3)", "ceil_div({}, {})"),
    *("min({}, {})", "max({}, {})", "abs({} - {})", "window({}, {}, 2, 1, 1, 0)", "({} if {} > {} else {})"),
    *("({} if {} == {} else {})", "broadcast(({},), ({},))[0]", "(7 - {})"),
)


def _arithmetic(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(_DIMS)
    form = rng.choice(_ARITHMETIC)
    return form.format(*(_arithmetic(rng, depth - 1) for _ in range(form.count("{}"))))


def _random_rules(writer, index):
    rng = writer.random
    if index % 2:
        return writer.expression("bool", 1 + index % 3), writer.expression("ints", 1 + index % 3)
    check = f"{_arithmetic(rng, 1)} {rng.choice(('<=', '>=', '!=', '==', '>='))} {_arithmetic(rng, 1)}"
    return check, f"({_arithmetic(rng, 2)}, {_arithmetic(rng, 3)})"


def _as_call(rule_call):
    def desc(info):
        return TensorDesc(info.shape, info.dtype, info.format, info.value)

    inputs = {
        name: tuple(map(desc, port)) if isinstance(port, list) else desc(port)
        for name, port in rule_call.inputs.items()
    }
    return Call(inputs, rule_call.attrs)


def _probe_call(rng):
    call = random_rules.random_call(rng).with_tensors(
        lambda info: info if info.value is not None else replace(info, dtype="float32")
    )
    return _as_call(
        replace(call, inputs={**call.inputs, "ts": call.inputs["ts"] or [replace(call.inputs["x"], format="ND")]})
    )


def outputs_of(op, call):
    """Every output tensor in one list, or None where the call is refused."""
    try:
        outputs = infer(op, call)
    except CallError:
        return None
    return [desc for port in op.outputs for desc in tensors_of(outputs[port.name])]


@cache
def random_operators(count, calls):
    """Pairs of an operator and concrete calls, of which it accepts some."""
    writer, found = random_rules.RuleWriter(5), []
    indices = itertools.count()
    while len(found) < count:
        index = next(indices)
        check, shape = map(json.dumps, _random_rules(writer, len(found)))
        text = random_rules.SPEC.replace("Probe", f"Probe{index}").replace("x.shape}", f"{shape}}}")
        op = load_spec(f"{text}checks: [{check if index % 3 else True}]".encode(), "probe.yaml").op
        tried = [_probe_call(writer.random) for _ in range(3 * calls)] if op else []
        accepted = [call for call in tried if outputs_of(op, call) is not None][: calls - 1]
        if len(accepted) >= calls // 2:
            found.append((op, [*accepted, tried[-1]]))
    return found


@cache
def shipped_operators(calls):
    """Of each operator's calls, all but the last are accepted. Most calls near a convolution's cases would not be."""
    rng, found = random.Random(2), []
    for op in map(operator_in, [*SPECS, *_WITH_RANGES]):
        tried = map(_as_call, calls_near_cases(op, rng, 100 * calls))
        accepted = (call for call in tried if outputs_of(op, call) is not None)
        found.append((op, [*itertools.islice(accepted, calls - 1), *itertools.islice(tried, 1)]))
    return found


def with_dims(call, change):
    """`change` gets a tensor that is no constant and its number, and gives the fields to replace."""
    numbers = itertools.count()

    def changed(desc):
        return desc if desc.value is not None else replace(desc, **change(desc, next(numbers)))

    return replace(call, inputs={name: map_tensors(changed, entry) for name, entry in call.inputs.items()})


def some_dims(call, rng, most):
    """Places of dims, each as a tensor's number and an axis."""
    tensors = [desc for _, desc in labelled(call.inputs) if desc.value is None]
    places = [(number, axis) for number, desc in enumerate(tensors) for axis in range(len(desc.shape))]
    return {place: tensors[place[0]].shape[place[1]] for place in rng.sample(places, min(most, len(places)))}


def with_sizes(call, sizes):
    """`sizes` has a size or a name for some places."""
    return with_dims(
        call,
        lambda desc, number: {"shape": tuple(sizes.get((number, axis), dim) for axis, dim in enumerate(desc.shape))},
    )


def random_ranges(call, rng):
    """For up to three places, a range around the size that is there."""
    return {
        place: (max(size - rng.randint(0, 2), 0), size + rng.randint(1, 2) if rng.random() < 0.8 else -1)
        for place, size in some_dims(call, rng, 3).items()
    }


def with_ranges(call, ranges):
    def ranged(desc, number):
        pairs = tuple(ranges.get((number, axis), (dim, dim)) for axis, dim in enumerate(desc.shape))
        return {"shape": tuple(low if low == high else -1 for low, high in pairs), "ranges": pairs}

    return with_dims(call, ranged)
