"""On concrete calls rules mean what they do in Python, and hiding part of a call never contradicts that result."""

import math
import random
from types import SimpleNamespace

import numpy as np
import pytest

from opgen.rules import EvaluationError
from opgen.rules.operations import UNKNOWN
from tests.support.random_rules import DTYPES, SPEC, RuleWriter, hide, random_call, scope_of
from tests.support.shipped_rules import SPECS, calls_near_cases, inferred_shapes, operator_in

FAILED = object()


def outcome(call, rule):
    try:
        return call.evaluator().result(rule)
    except EvaluationError:
        return FAILED


def allows(stated, concrete):
    if isinstance(stated, tuple):
        return len(stated) == len(concrete) and all(map(allows, stated, concrete))
    return stated is UNKNOWN or stated == concrete or (stated != stated and concrete != concrete)


def shape_allows(stated, concrete):
    return stated == (-2,) or allows(tuple(UNKNOWN if dim == -1 else dim for dim in stated), concrete)


def random_rules(load, writer, kinds, count):
    scope = scope_of(load(SPEC))
    writer.define_lets(scope, 8 if writer.floats else 0)
    texts = (writer.expression(writer.random.choice(kinds), 1 + index % 3) for index in range(count))
    return [scope.define("subject", text) for text in texts]


def test_hiding_never_contradicts_a_random_rule(load):
    rng = random.Random(2)
    compared = 0
    for rule in random_rules(load, RuleWriter(2), ("int", "bool", "ints", "ints", "shapes", "float", "dtype"), 500):
        for _ in range(10):
            call = random_call(rng)
            concrete = outcome(call, rule)
            for hidden in (hide(call, rng) for _ in range(0 if concrete is FAILED else 3)):
                stated = outcome(hidden, rule)
                compared += 1
                assert stated is not FAILED and allows(stated, concrete), (rule.text, call, hidden)
    assert compared >= 5000


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.stem)
def test_hiding_never_contradicts_a_shipped_spec(path):
    op = operator_in(path)
    rng = random.Random(3)
    for call in calls_near_cases(op, rng, 100):
        concrete = inferred_shapes(op, call)
        for hidden in (hide(call, rng) for _ in range(0 if concrete is None else 4)):
            stated = inferred_shapes(op, hidden)
            assert stated is not None and len(stated) == len(concrete), (call, hidden)
            assert all(map(shape_allows, stated, concrete)), (call, hidden)


def numpy_reduce(shape, axes, keep_dims):
    axes = {axis for axis in ((axes,) if isinstance(axes, int) else axes) if shape or axis != 0}
    axes = tuple({range(len(shape))[axis] for axis in axes})
    # NumPy says which dims survive. Their sizes are put back afterwards, as they may be huge or negative.
    survivors = range(2, len(shape) + 2)
    kept = np.broadcast_to(0, survivors).any(axis=axes, keepdims=keep_dims).shape
    return tuple(1 if dim == 1 else shape[dim - 2] for dim in kept)


def python_window(size, kernel, stride, dilation, before, after):
    if stride <= 0:
        raise ValueError
    return (size + before + after - dilation * (kernel - 1) - 1) // stride + 1


class Skip(Exception):
    """The oracle cannot judge this call."""


def small(function):
    def guarded(*args):
        shapes = args[:1] if function is numpy_reduce else args
        if any(len(shape) > 6 or not all(0 <= dim < 50 for dim in shape) for shape in shapes):
            raise Skip
        return function(*args)

    return guarded


def python_names(call):
    def port(tensor):
        return SimpleNamespace(**vars(tensor), rank=len(tensor.shape), size=math.prod(tensor.shape))

    ports = {
        name: (*map(port, given),) if isinstance(given, list) else port(given) for name, given in call.inputs.items()
    }
    return {
        **{name: name for name in (*DTYPES, "ND", "NCHW")},
        **{"bias": None, **ports, **call.attrs},
        "prod": math.prod,
        "wrap": lambda axis, rank: range(rank)[axis],
        "ceil_div": lambda a, b: -(-a // b),
        "window": python_window,
        "broadcast": small(np.broadcast_shapes),
        "reduce": small(numpy_reduce),
    }


def test_concrete_results_are_those_of_python_and_numpy(load):
    rng = random.Random(4)
    compared = 0
    for rule in random_rules(load, RuleWriter(4, floats=False), ("int", "bool", "ints", "shapes"), 500):
        code = compile(rule.text, "rule", "eval")
        for call in (random_call(rng) for _ in range(12)):
            try:
                actual = call.evaluator().result(rule)
            except EvaluationError as error:
                if "overflows" in str(error) or "limit" in str(error):
                    continue
                actual = FAILED
            try:
                expected = eval(code, python_names(call))
            except Skip:
                continue
            except (ArithmeticError, AttributeError, IndexError, ValueError):
                expected = FAILED
            compared += 1
            assert actual == expected, (rule.text, call)
    assert compared >= 5000
