"""The plugins under torch.compile, where sizes are symbolic."""

import random

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import CallError
from opgen.infer.inference import infer
from tests.support.aclnn import PLUGINS, SHIPPED, SPECS
from tests.support.checkout import needs_gxx

torch = pytest.importorskip("torch")
from torch._subclasses.fake_tensor import FakeTensorMode  # noqa: E402
from torch.fx.experimental.symbolic_shapes import ShapeEnv, statically_known_true  # noqa: E402
from torch.utils._pytree import tree_leaves  # noqa: E402

from tests.support.torch_calls import TORCH_DTYPES, arguments_of, called, calls_of, mutants  # noqa: E402

pytestmark = [needs_gxx, pytest.mark.usefixtures("launched")]

PASSABLE = {getattr(torch, name) for name in TORCH_DTYPES if not DTYPES[name].torch.meta_only}
# The first is like no other dim: PyTorch takes sizes that are equal in the first call for one symbol.
BATCHES = range(21, 1, -1)


def zeros(*shape, dtype=torch.float32):
    return torch.zeros(shape, dtype=dtype)


def _convolution(package, n):
    x, weights = zeros(n, 4, n + 9, 12, dtype=torch.int8), zeros(6, 4, 3, 3, dtype=torch.int8)
    return lambda x, weights: package.extend_conv2d(x, weights, strides=[1, 1, 2, 2]), x, weights


# For a batch of n: a function and its tensors, then the shapes of its results.
MODELS = {
    "add": lambda p, n: ((p.add, zeros(n, 32), zeros(n, 32)), [(n, 32)]),
    "add_v2": lambda p, n: ((p.add_v2, zeros(n, 1, 32), zeros(5, 32)), [(n, 5, 32)]),
    "cast": lambda p, n: ((lambda x: p.cast(x, torch.int32), zeros(n, 32)), [(n, 32)]),
    "concat_d": lambda p, n: ((lambda a, b: p.concat_d([a, b], 0), zeros(n, 32), zeros(7, 32)), [(n + 7, 32)]),
    "extend_conv2d": lambda p, n: (_convolution(p, n), [(n, 6, (n + 8) // 2, 5)] * 2),
    "gather": lambda p, n: ((p.gather, zeros(50, 32), zeros(n, dtype=torch.int32)), [(n, 32)]),
    "gather_adds": lambda p, n: ((p.gather_adds, zeros(50), zeros(n, dtype=torch.int32)), [(n,)]),
    "mul": lambda p, n: ((p.mul, zeros(n, 32), zeros(n, 32)), [(n, 32)]),
    "reduce_sum": lambda p, n: ((lambda x: p.reduce_sum(x, [1]), zeros(n, 32)), [(n,)]),
    "rms_norm": lambda p, n: ((p.rms_norm, zeros(n, 32), zeros(32)), [(n, 32), (n, 1)]),
    "split_v": lambda p, n: ((lambda x: p.split_v(x, [3, -1], [0], 2), zeros(n + 5, 32)), [(3, 32), (n + 2, 32)]),
    "sqrt": lambda p, n: ((p.sqrt, zeros(n, 32)), [(n, 32)]),
    "tensor_redirect": lambda p, n: ((p.tensor_redirect, zeros(n, 32)), [(n, 32)]),
    "transpose": lambda p, n: ((lambda x: p.transpose(x, [1, 0]), zeros(n, 32)), [(32, n)]),
    "joined": lambda p, n: ((lambda x: p.joined(None, [x]), zeros(n, 32)), [(32 * n,)]),
}


def compiled(function):
    """Also gives the graphs that were finished. PyTorch starts one anew when it finds that a float must be a number."""
    torch._dynamo.reset()
    graphs = []

    def backend(graph, inputs):
        graphs.append(torch._dynamo.lookup_backend("aot_eager")(graph, inputs))
        return graphs[-1]

    return torch.compile(function, backend=backend, dynamic=True, fullgraph=True), graphs


def shapes(results):
    return [tuple(each.shape) for each in tree_leaves(results)]


@pytest.mark.parametrize("name", MODELS)
def test_twenty_batch_sizes_make_one_graph(package, name):
    (function, *_), _ = MODELS[name](package, BATCHES[0])
    # What `new_zeros` is given is compiled from the inferred sizes, and so shows whether they are right.
    model, graphs = compiled(lambda *x: [y.new_zeros(y.shape) for y in tree_leaves(function(*x))])
    for n in BATCHES:
        (_, *tensors), expected = MODELS[name](package, n)
        assert shapes(model(*tensors)) == expected
    assert len(graphs) == 1


@pytest.mark.parametrize("name", [*(name for name in PLUGINS if name in SHIPPED), "step", "joined", "distinct"])
def test_opcheck_passes(ops, load, monkeypatch, name):
    op = load(SPECS[name])
    monkeypatch.setenv("ACLNN_CMD_OUTPUTS", str(sum(not port.in_place for port in op.outputs)))
    monkeypatch.setenv("ACLNN_CMD_KEPT", "2")

    def is_fit(call):
        try:
            results = called(ops, op, call) if name != "distinct" else []
        except RuntimeError:
            return False
        given = tree_leaves(arguments_of(op, call, lambda shape, dtype: torch.empty(shape, dtype=dtype, device="meta")))
        tensors = [each for each in given if isinstance(each, torch.Tensor)]
        dtypes = {each.dtype for each in tensors} | {x for x in tree_leaves(results) if isinstance(x, torch.dtype)}
        return dtypes <= PASSABLE and 2 <= sum(each.numel() for each in tensors) < 10000

    arguments = arguments_of(op, next(filter(is_fit, calls_of(op))), torch.ones)
    assert set(torch.library.opcheck(getattr(ops, name).default, (), arguments).values()) == {"SUCCESS"}


def _hints(results):
    return [tuple(map(int, each.shape)) for each in tree_leaves(results) if each is not None]


@pytest.mark.parametrize("name", [name for name in PLUGINS if name not in ("distinct", "by_chip")])
def test_symbolic_sizes_are_those_of_infer_for_the_call_that_is_traced(ops, load, name):
    op, rng = load(SPECS[name]), random.Random(name)
    calls = calls_of(op)
    compared = 0
    for call in [*calls[:3], *mutants(op, calls, 8, rng)]:
        try:
            inferred = infer(op, call)
        except CallError:
            continue
        outputs = [inferred[port.name] for port in op.outputs if not port.in_place]
        descs = [desc for entry in outputs for desc in (entry if isinstance(entry, tuple) else [entry])]
        if all(desc.dtype in TORCH_DTYPES for desc in descs):
            mode = FakeTensorMode(shape_env=ShapeEnv(duck_shape=False))

            def make(shape, dtype, mode=mode):
                return mode.from_tensor(torch.empty(shape, dtype=dtype, device="meta"), static_shapes=False)

            arguments = arguments_of(op, call, make)
            with mode:
                assert _hints(getattr(ops, name)(**arguments)) == [tuple(desc.shape) for desc in descs], call
            compared += 1
    assert compared


def _sized(package, **attrs):
    return compiled(lambda x, w: [y.new_zeros(y.shape) for y in package.sized(x, w, **attrs)])


def test_arithmetic_stays_symbolic_and_neither_a_check_nor_an_idle_branch_costs_a_graph(package):
    model, graphs = _sized(package)
    # PyTorch compiles anew where a size of a result becomes 0 or 1, which none does here.
    for n in (8, 9, 7, 15, 16, 17, 33, 10):
        z = (-(-n // 4), n // 4 + n % 4, min(n, 16), abs(n - 4), n // 3, -(-n // 4))
        assert shapes(model(zeros(n, 4), zeros(4))) == [(n, 4), z, (n, 1)]
    assert len(graphs) == 1
    with pytest.raises(RuntimeError, match=r"sized: .*n != 40"):
        model(zeros(40, 4), zeros(4))


def test_a_shape_that_depends_on_a_comparison_makes_a_graph_for_each_answer(package):
    model, graphs = _sized(package, stepped=True)
    assert [shapes(model(zeros(n, 4), zeros(4)))[2][0] for n in (7, 8, 9, 10, 17)] == [5, 5, 3, 3, 3]
    assert len(graphs) == 2


def test_a_size_that_counts_the_items_of_a_shape_is_made_a_number(package):
    model, graphs = _sized(package, counted=True)
    assert [shapes(model(zeros(n, 4), zeros(4)))[2] for n in (7, 9, 7)] == [(7, 7), (9, 9), (7, 7)]
    assert len(graphs) == 2


@pytest.fixture
def mode():
    with FakeTensorMode(shape_env=ShapeEnv(duck_shape=False)) as mode:
        yield mode


def symbolic(mode, *shape):
    with torch._subclasses.fake_tensor.unset_fake_temporarily():
        real = torch.empty(shape)
    return mode.from_tensor(real, static_shapes=False)


def test_a_check_that_every_call_must_meet_refuses_a_trace_or_informs_it(ops, mode):
    with pytest.raises(RuntimeError, match=r"sized: the rows must be of even length \(x: \[s\d+, s\d+\]\)"):
        ops.sized(symbolic(mode, 6, 3), symbolic(mode, 3))
    a, b = symbolic(mode, 11), symbolic(mode, 11)
    assert not statically_known_true(a.shape[0] == b.shape[0])
    ops.add(a, b)
    assert statically_known_true(a.shape[0] == b.shape[0]) and a.shape[0].node.expr.is_Symbol


def test_a_size_that_the_kernel_decides_is_unbacked_and_within_its_bound(ops, mode):
    values, inverse, places = ops.distinct(torch.empty(2, 3))
    assert (inverse.shape, places.shape[1], places.dtype) == ((2, 3), 2, torch.int64)
    for size in (values.shape[0], places.shape[0]):
        assert not size.node.has_hint()
        assert statically_known_true(size <= 6) and not statically_known_true(size <= 5)
    assert ops.distinct(torch.empty(0, 3))[0].shape == (0,)


def test_such_a_size_goes_on_through_other_operators_in_one_graph(package, monkeypatch):
    def model(x):
        values = package.distinct(x)[0]
        doubled = package.add_v2(package.add(values, values), values)
        return package.concat_d([doubled, x[:, 0]], 0)

    model, graphs = compiled(model)
    for n in BATCHES:
        monkeypatch.setenv("ACLNN_CMD_KEPT", str(n - 2))
        assert model(zeros(n, 32)).shape == (2 * n - 2,)
    assert len(graphs) == 1
