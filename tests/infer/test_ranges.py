"""Inference over ranges, against every concrete call in them."""

import itertools
import random

import pytest

from opgen.infer.calls import Call, CallError, TensorDesc
from opgen.infer.inference import infer
from tests.support import dynamic_calls
from tests.support.dynamic_calls import outputs_of, random_ranges, with_ranges, with_sizes

MOST = 2**63 - 1


def spec(shape, checks="[]", more=""):
    inputs = "{x: {dtype: float32}, w: {dtype: float32, kind: optional}}"
    return f'op: Probe\ninputs: {inputs}\nchecks: {checks}\noutputs: {{y: {{dtype: x, shape: "{shape}"{more}}}}}'


def ranged(*dims):
    ranges = tuple(dim if isinstance(dim, tuple) else (dim, dim) for dim in dims)
    return TensorDesc(tuple(-1 if isinstance(dim, tuple) else dim for dim in dims), "float32", ranges=ranges)


def concrete_results(op, call, ranges):
    sizes = (range(low, high + 1) if high >= 0 else (low, low + 1, low + 2, low + 9) for low, high in ranges.values())
    calls = (with_sizes(call, dict(zip(ranges, each, strict=True))) for each in itertools.product(*sizes))
    return [outputs for each in calls if (outputs := outputs_of(op, each)) is not None]


def covers(desc, concrete):
    if desc.shape == (-2,):
        return desc.ranges is None
    if not concrete.is_concrete:
        return True
    ranges = desc.ranges or [(0, -1) if dim == -1 else (dim, dim) for dim in desc.shape]
    return len(ranges) == len(concrete.shape) and all(
        low <= size and (high == -1 or size <= high) for size, (low, high) in zip(concrete.shape, ranges, strict=True)
    )


@pytest.mark.parametrize("source", ["random", "shipped"])
def test_a_result_holds_for_every_accepted_call_in_the_ranges(source):
    rng, bounded, refused = random.Random(1), 0, 0
    for op, calls in (
        dynamic_calls.random_operators(60, 4) if source == "random" else dynamic_calls.shipped_operators(6)
    ):
        for call in calls:
            ranges = random_ranges(call, rng)
            results, accepted = outputs_of(op, with_ranges(call, ranges)), concrete_results(op, call, ranges)
            unknown = outputs_of(op, with_sizes(call, dict.fromkeys(ranges, -1)))
            for outputs, found in itertools.product(accepted, (results, unknown)):
                assert found is not None, (op.checks, op.outputs[0].shape.text, call, ranges)
                assert all(map(covers, found, outputs)), (op.checks, op.outputs[0].shape.text, call, ranges)
            refused += results is None
            bounded += any(0 <= low < high for desc in results or () for low, high in desc.ranges or ())
    assert bounded >= 30
    assert refused >= 1


MONOTONE = ("{} + {}", "{} - {}", "{} * {}", "{} // ({} + 1)", "ceil_div({}, {} + 1)", "min({}, {})", "max({}, {})")


def test_a_monotone_rule_that_reads_each_dim_once_is_exact(load):
    rng = random.Random(2)
    for _ in range(60):
        operands = [f"x.shape[{axis}]" for axis in range(3)] + [str(rng.randint(1, 4))]
        rng.shuffle(operands)
        forms = [*rng.choices([each for each in MONOTONE if each != "{} - {}"], k=2), rng.choice(MONOTONE)]
        for form in forms:
            operands.insert(rng.randint(0, 1), f"({form.format(operands.pop(), operands.pop())})")
        ranges = [(low := rng.randint(0, 6), low + rng.randint(1, 3)) for _ in range(3)]
        rule = compile(operands[0].replace("x.shape", "shape"), "rule", "eval")
        shapes = itertools.product(*(range(low, high + 1) for low, high in ranges))
        sizes = [eval(rule, {"shape": shape, "ceil_div": lambda a, b: -(-a // b)}) for shape in shapes]
        found = outputs_of(load(spec(f"({operands[0]},)")), Call({"x": ranged(*ranges)}))
        if max(sizes) < 0:
            assert found is None
        else:
            ((low, high),) = found[0].ranges
            assert high == max(sizes)
            assert max(min(sizes), 0) <= low <= min(size for size in sizes if size >= 0)


@pytest.mark.parametrize(
    ("shape", "checks", "x", "w", "expected"),
    [
        ("(x.shape[0] - 2,)", [], [(1, 100)], None, "[0~98]"),
        ("(x.shape[0] - 2, x.shape[0] // 2, 7 // x.shape[0])", [], [(0, -1)], None, "[0~-1, 1~-1, 0~3]"),
        ("broadcast(x.shape, w.shape)", [], [(1, 16), 4], [8, 4], "[8, 4]"),
        ("broadcast(x.shape, w.shape)", [], [(1, 8), (2, 9)], [(8, 16), (5, 20)], "[8~16, 5~9]"),
        ("(x.shape[0] % 8, x.shape[1] % 8, abs(x.shape[0] - 12))", [], [(9, 14), (1, 99)], None, "[1~6, 0~7, 0~3]"),
        ("(x.size, x.shape[0] * 0)", [], [(1, 2**40), (2, 2**40)], None, "[2~-1, 0]"),
        ("(x.shape[0] + 1,)", [], [(5, MOST)], None, "[6~-1]"),
        ("(x.shape[0] * 4,)", [], [(2, 2**61)], None, "[8~-1]"),
        ("x.shape", ["x.shape[0] % 4 == 0", "3 <= x.shape[1] <= 4096"], [(1, 16), (0, -1)], None, "[4~16, 3~4096]"),
        ("x.shape", ["x.shape == w.shape"], [(1, 16), (1, -1)], [(8, 32), 5], "[8~16, 5]"),
        ("x.shape[:x.shape[0]]", [], [(0, 1)], None, "[-2]"),
    ],
)
def test_ranges(load, shape, checks, x, w, expected):
    inputs = {"x": ranged(*x)} | ({"w": ranged(*w)} if w else {})
    assert str(infer(load(spec(shape, checks)), Call(inputs))["y"]) == f"float32{expected}"


def test_a_call_is_refused_where_nothing_in_its_ranges_fits(load):
    with pytest.raises(CallError, match=r"`x.shape\[0\] % 8 == 0` fails \(x is float32\[9~15\]\)"):
        infer(load(spec("x.shape", ["x.shape[0] % 8 == 0"])), Call({"x": ranged((9, 15))}))


def test_only_inputs_with_ranges_give_a_result_ranges(load):
    op = load(spec("x.shape + w.shape"))
    plain = TensorDesc((-1, 3), "float32")
    assert infer(op, Call({"x": plain, "w": plain}))["y"].ranges is None
    assert infer(op, Call({"x": plain, "w": ranged(2)}))["y"].ranges == ((0, -1), (3, 3), (2, 2))


@pytest.mark.parametrize(
    ("checks", "x", "w", "expected"),
    [
        (["x.rank == 2", "x.shape == w.shape"], (-2,), (3, 4), (3, 4)),
        (["x.rank == 3"], (-2,), (1,), (-1, -1, -1)),
        (["x.rank >= 3"], (-2,), (1,), (-2,)),
        (["x.shape == w.shape"], (-1, 7, -1), (123456789, -1, -1), (123456789, 7, -1)),
        (["w.shape[0] == 5", "x.shape[0] == 2 * w.shape[0] + 1"], (-1,), (-1,), (11,)),
        (["x.size == 12"], (-1, 4), (1,), (3, 4)),
        (["x.shape[0] in (1, 3)"], (-1,), (1,), (-1,)),
        # No concrete call passes, but a graph's may yet, once a placeholder is replaced.
        (["min(x.shape + (-1,)) >= 0"], (-1,), (1,), (-1,)),
    ],
)
def test_checks_refine_what_is_unknown(load, checks, x, w, expected):
    call = Call({"x": TensorDesc(x, "float32"), "w": TensorDesc(w, "float32")})
    assert infer(load(spec("x.shape", checks)), call)["y"] == TensorDesc(expected, "float32")


@pytest.mark.parametrize(
    ("shape", "x", "expected"),
    [
        ("(unknown, x.rank)", ranged((1, 16), 4), "[0~64, 2]"),
        ("(unknown, x.rank)", ranged(3, 4), "[0~12, 2]"),
        ("unknown", ranged((2, -1), 4), "[0~-1, 0~2]"),
        ("unknown", TensorDesc((3, 4), "float32"), "[-1, -1]"),
    ],
)
def test_max_shape_bounds_what_the_kernel_decides(load, shape, x, expected):
    op = load(spec(shape, more=', max_shape: "(x.size, x.rank)"'))
    assert str(infer(op, Call({"x": x}))["y"]) == f"float32{expected}"


def test_a_shape_above_its_max_shape_is_refused(load):
    with pytest.raises(CallError, match="`max_shape` has the dim 2, which is too small"):
        infer(load(spec("(unknown, 3)", more=', max_shape: "(x.size, 2)"')), Call({"x": ranged(5)}))


@pytest.mark.parametrize(
    ("output", "rule", "message"),
    [
        ('shape: "(unknown,)"', "unbounded-output", "GE gets no bound"),
        ('shape: "(unknown,)", max_shape: "(unknown,)"', "unbounded-output", "bounds nothing"),
        ("shape: x.shape, max_shape: x.shape", "dead-rule", "`max_shape` is never used"),
        ('shape: "(unknown,)", max_shape: "(x.size, 2)"', "rule-type", "has 2 items, but `shape` has 1"),
    ],
)
def test_findings_about_bounds(lint, output, rule, message):
    (finding,) = lint(f"op: Probe\ninputs: {{x: {{dtype: float32}}}}\noutputs: {{y: {{dtype: x, {output}}}}}")
    assert (finding.rule, message in finding.message) == (rule, True)


def test_a_bound_alone_says_that_the_kernel_decides(load):
    op = load("op: Probe\ninputs: {x: {dtype: float32}}\noutputs: {y: {dtype: x, max_shape: x.shape}}")
    assert op.outputs[0].depends_on_compute
    assert infer(op, Call({"x": ranged((2, 5))}))["y"].ranges == ((0, 5),)


@pytest.mark.parametrize(
    ("shape", "ranges", "message"),
    [
        ((-1,), [(9, 3)], r"dim 0 of \[-1\]: the range 9~3 has its minimum above its maximum"),
        ((-1, 4), [(1, 2), (5, 8)], r"dim 1 of \[-1, 4\] is 4, which its range 5~8 excludes"),
        ((-1,), [(-1, 3)], "needs bounds from 0"),
        ((-1,), [(1, 2**63)], "needs bounds from 0"),
        ((-1, 4), [(1, 2)], "one pair for each dim"),
        ((-2,), [(1, 2)], "one pair for each dim"),
        ((-1,), (1, 2), "a sequence of \\(minimum, maximum\\) pairs"),
        (("2N",), None, "`2N` cannot name a dim, as it is no identifier"),
        (("lambda",), None, "`lambda` cannot name a dim"),
        (("max",), None, "`max` cannot name a dim"),
        ("NCHW", None, "not the string 'NCHW'"),
    ],
)
def test_bad_dims_are_refused_by_name(shape, ranges, message):
    with pytest.raises(CallError, match=message):
        TensorDesc(shape, "float32", ranges=ranges)
