"""Inference over named dims, against the concrete calls that substituting sizes gives."""

import itertools
import random
import subprocess
import sys

import pytest

import opgen
from opgen.infer.calls import Call, CallError, CannotCompute, TensorDesc, labelled
from opgen.infer.inference import infer_call
from tests.support import dynamic_calls
from tests.support.checkout import ROOT
from tests.support.dynamic_calls import outputs_of, some_dims, with_sizes


def value(source, sizes):
    return eval(str(source), {"__builtins__": {"min": min, "max": max}}, sizes)


def compare_by_substitution(op, call, rng):
    """The number of concrete calls that meet the guards."""
    dims = some_dims(call, rng, 3)
    # Dims of one size often share a name, as they do in a model.
    names = {place: f"S{size}" if rng.random() < 0.5 else f"N{i}" for i, (place, size) in enumerate(dims.items())}
    around = {names[place]: sorted({0, 1, size, size + 1, size + 6}) for place, size in dims.items() if size < 1000}
    names = {place: name for place, name in names.items() if name in around}
    tried = [dict(zip(around, sizes, strict=True)) for sizes in itertools.product(*around.values())]
    results = [
        outputs_of(op, with_sizes(call, {place: sizes[name] for place, name in names.items()})) for sizes in tried
    ]
    about = ([check.rule.text for check in op.checks], op.outputs[0].shape.text, with_sizes(call, names))
    try:
        inferred = infer_call(op, with_sizes(call, names))
    except CannotCompute:
        return 0
    except CallError:
        assert results == [None] * len(results), about
        return 0
    shapes, compared = [desc.shape for _, desc in labelled(inferred.outputs)], 0
    for sizes, outputs in zip(tried, results, strict=True):
        if all(value(guard, sizes) for guard in inferred.guards):
            substituted = [tuple(value(dim, sizes) for dim in shape) for shape in shapes]
            # Guards say nothing of overflow, which only an extreme attr causes here.
            if outputs is None and max(map(len, (repr(call.attrs) + repr(about[:2])).replace(",", " ").split())) > 9:
                continue
            assert outputs is not None, (about, inferred.guards, sizes)
            assert substituted == [desc.shape for desc in outputs], (about, shapes, inferred.guards, sizes)
            compared += 1
    return compared


@pytest.mark.parametrize("source", ["random", "shipped"])
def test_sizes_that_meet_the_guards_give_the_concrete_result(source):
    rng = random.Random(1)
    subjects = dynamic_calls.random_operators(60, 4) if source == "random" else dynamic_calls.shipped_operators(6)
    counts = [compare_by_substitution(op, call, rng) for op, calls in subjects for call in calls]
    assert sum(map(bool, counts)) > 0.6 * len(counts)


def infer_with(load, shape, checks, x, w=(1,)):
    inputs = "{x: {dtype: float32}, w: {dtype: float32}}"
    op = load(f'op: Probe\ninputs: {inputs}\nchecks: {checks}\noutputs: {{y: {{dtype: x, shape: "{shape}"}}}}')
    descs = (each if isinstance(each, TensorDesc) else TensorDesc(each, "float32") for each in (x, w))
    return infer_call(op, Call(dict(zip("xw", descs, strict=True))))


@pytest.mark.parametrize(
    ("shape", "checks", "x", "w", "expected", "guards"),
    [
        ("(x.shape[0] - 2,)", [], ("N",), (), ("N - 2",), ["N >= 2"]),
        ("(x.size // x.shape[1], x.size % 3)", [], ("N", 6), (), ("N", 0), []),
        ("(x.size // x.shape[1],)", [], ("N", "M"), (), ("N",), ["M != 0"]),
        ("(ceil_div(x.shape[0], 2) // 4,)", [], ("H",), (), ("(H + 1) // 8",), []),
        (
            "(window(x.shape[0], 3, 1, 1, 1, 1), window(x.shape[0], 3, 2, 1, 0, 0))",
            [],
            ("H",),
            (),
            ("H", "(H - 1) // 2"),
            ["H >= 1"],
        ),
        ("(x.size, 2 * (x.shape[0] // 2), max(x.shape[0], 0))", [], ("N", "N"), (), ("N * N", "2 * (N // 2)", "N"), []),
        ("(min(x.shape[0], 8),)", [], ("N",), (), ("min(N, 8)",), []),
        ("broadcast(x.shape, w.shape)", [], ("N", 1, "C"), (1, "M", "C"), ("N", "M", "C"), []),
        ("broadcast(x.shape, w.shape)", [], ("N", "C"), ("P", 8), ("N", 8), ["N == P or P == 1", "C == 8 or C == 1"]),
        ("x.shape", ["x.shape == w.shape"], ("N", 4), (3, "M"), (3, 4), ["N == 3", "M == 4"]),
        ("x.shape", ["x.shape == w.shape"], (-2,), ("N", 4), ("N", 4), []),
        ("x.shape", ["x.shape[0] % 4 == 0"], ("批", -1), (), ("批", -1), ["批 % 4 == 0"]),
        ("(1 if x.shape[0] > 10 else 2,)", [], ("N",), (), (1,), ["N >= 11"]),
        ("(1 if x.shape[0] > 10 else 2,)", ["x.shape[0] <= 8"], ("N",), (), (2,), ["N < 9"]),
        ("(x.shape[0], 1 if x.shape[1] > 10 else 2)", [], ("N", -1), (), ("N", -1), []),
        ("(x.shape[0], unknown)", [], ("N",), (), ("N", -1), []),
    ],
)
def test_expressions_are_simplified(load, shape, checks, x, w, expected, guards):
    inferred = infer_with(load, shape, checks, x, w)
    assert (inferred.outputs["y"].shape, list(inferred.guards)) == (expected, guards)


def test_names_and_ranges_mix(load):
    x = TensorDesc(("N", "H", -1), "float32", ranges=((0, -1), (4, 9), (1, 16)))
    inferred = infer_with(load, "tuple(d - 1 for d in x.shape)", [], x)
    y = inferred.outputs["y"]
    assert (y.shape, y.ranges, inferred.guards) == (("N - 1", "H - 1", -1), ((0, -1), (3, 8), (0, 15)), ("N >= 1",))


def test_a_result_can_be_the_next_input(load):
    first = infer_with(load, "(x.shape[0] // 2 - 1,)", [], ("N",)).outputs["y"]
    second = infer_with(load, "(x.shape[0] + 1,)", [], first)
    assert (second.outputs["y"].shape, second.guards) == (("N // 2",), ())


@pytest.mark.parametrize(
    ("shape", "part"),
    [
        ("(1,) * x.shape[0]", r"\(1,\) \* x.shape\[0\]"),
        ("(2, x.shape[x.shape[0] % 2])", r"x.shape\[x.shape\[0\] % 2\]"),
    ],
)
def test_what_symbols_cannot_express_is_named(load, shape, part):
    with pytest.raises(CannotCompute, match=f"`{part}` needs a number"):
        infer_with(load, shape, [], ("N", 3))


def test_a_call_that_no_size_fits_is_refused(load):
    with pytest.raises(CallError, match=r"fails \(x is float32\[N, N\]\)"):
        infer_with(load, "x.shape", ["x.shape[0] != x.shape[1]"], ("N", "N"))


def test_the_api_gives_guards_and_takes_a_soc(tmp_path):
    path = tmp_path / "by_soc.yaml"
    shape = "(x.shape[0] - 1,) if soc == 'ascend950' else x.shape"
    path.write_text(
        f'op: BySoc\ninputs: {{x: {{dtype: float32}}}}\noutputs: {{y: {{dtype: x, shape: "{shape}"}}}}\n'
        "socs: [ascend950, ascend910b]"
    )
    op, inputs = opgen.load(path), {"x": opgen.TensorDesc(("N",), "float32")}
    assert [op.infer(inputs, soc=soc)["y"].shape for soc in ("Ascend950", "ascend910b", None)] == [
        ("N - 1",),
        ("N",),
        (-1,),
    ]
    assert [op.guards(inputs, soc=soc) for soc in ("ascend950", "ascend910b")] == [["N >= 1"], []]
    with pytest.raises(CallError, match="did you mean `ascend950`"):
        op.infer(inputs, soc="ascend95")


def test_sympy_is_loaded_only_for_names():
    program = (
        "import sys, opgen; x = opgen.TensorDesc((-1,), 'float32', ranges=[(1, 4)]);"
        "opgen.load('specs/add_v2.yaml').infer({'x1': x, 'x2': x}); print('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stdout == "False\n"
