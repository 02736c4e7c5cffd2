"""Builds the generated plugins against PyTorch, with only ACLNN_CMD replaced, and calls them from Python."""

import random
import warnings

import pytest

from opgen.infer.calls import CallError
from opgen.infer.inference import infer
from tests.support.aclnn import PLUGINS, SPECS
from tests.support.checkout import needs_gxx

torch = pytest.importorskip("torch")
from tests.support.torch_calls import TORCH_DTYPES, called, calls_of, described, mutants  # noqa: E402

pytestmark = needs_gxx

MUTANTS = 150


@pytest.mark.parametrize("name", [name for name in PLUGINS if name not in ("distinct", "by_chip")])
def test_meta_gives_what_infer_gives_and_refuses_what_it_refuses(ops, load, name):
    op, rng = load(SPECS[name]), random.Random(name)
    calls = calls_of(op)
    calls += mutants(op, calls, MUTANTS, rng)
    accepted = refused = 0
    for call in calls:
        try:
            inferred = infer(op, call)
        except CallError:
            refused += 1
            with pytest.raises(RuntimeError):
                called(ops, op, call)
            continue
        outputs = [inferred[port.name] for port in op.outputs if not port.in_place]
        if all(isinstance(entry, tuple) or entry.dtype in TORCH_DTYPES for entry in outputs):
            accepted += 1
            assert called(ops, op, call) == described(outputs), call
    assert accepted >= 10
    assert refused or name in ("tensor_redirect", "cast")


def _every(dtype=torch.float32, device="cpu"):
    x, first, second = (torch.zeros(shape, dtype=dtype, device=device) for shape in ((2, 3), (4,), (5,)))
    return x, None, [first, second], [0], None, torch.zeros(6, device=device)


def test_the_schema_has_the_spec_s_names_defaults_and_writes(ops):
    arguments = {argument.name: argument for argument in ops.every.default._schema.arguments}
    assert list(arguments)[:7] == ["x", "bias", "from_", "axes", "more", "state", "call"]
    assert [name for name, argument in arguments.items() if argument.is_write] == ["state"]
    defaults = [arguments[name].default_value for name in ("call", "eps", "args", "pads", "flags")]
    assert defaults == [2, 1e-6, "same", [1, 2], [True, False]]
    assert str(ops.add.default._schema) == "opgen_ops::add(Tensor x1, Tensor x2) -> Tensor"


def test_the_npu_function_passes_inputs_attrs_and_outputs_in_order(ops, launched):
    results = ops.every(*_every(), count=7)
    inputs = ["Float[2, 3]", "null", "Float[4];Float[5];", "[0]", "null", "Float[6]"]
    attrs = ["2", "1e-06", "inf", "0", 'a"b\\', "same", "3", "[1, 2]", "[0.5, inf]", "[1, 0]", "7", "[1, 9]"]
    outputs = ["Float[3]", "Int[1, 2, 2]", "Float[4, 7];Float[5, 7];", "Long[2]"]
    assert launched() == ["aclnnEvery", *inputs, *attrs, *outputs]
    assert described(results[2]) == [((4, 7), torch.float32), ((5, 7), torch.float32)]
    assert results[0].device.type == "cpu"


def test_attrs_that_are_given_replace_the_defaults(ops, launched):
    attrs = {"device": 2.5, "keep": True, "mode": "same", "to": torch.float16, "scales": [1, 2], "flags": [True]}
    ops.every(*_every(), **attrs, pads=[], count=1)
    assert launched()[9:18] == ["2.5", "1", "same", "same", "1", "[]", "[1, 2]", "[1]", "1"]


def test_lists_may_be_empty_even_before_the_one_that_gives_the_device(ops, launched):
    assert ops.joined([], [torch.zeros(3)], []).shape == (3,)
    assert launched() == ["aclnnJoined", "handle ", "Float[3];", "", "Float[3]"]
    assert ops.step([], torch.zeros(4, dtype=torch.int32), [1]) is None


def test_an_operator_that_writes_only_in_place_returns_nothing(ops, launched):
    assert ops.step([torch.zeros(2)], torch.zeros(4, dtype=torch.int32), [1]) is None
    assert launched() == ["aclnnStep", "handle Float[2];", "Int[4]", "[1]"]


def test_the_npu_function_refuses_what_aclnn_cmd_would_get_wrong(ops, launched):
    with pytest.raises(RuntimeError, match="ACLNN_CMD cannot pass a tensor of UInt16"):
        ops.every(*_every(torch.uint16), count=1)
    cpu = torch._C.DispatchKeySet(torch._C.DispatchKey.CPU)
    with pytest.raises(RuntimeError, match="add: the tensors are on both cpu and meta"):
        ops.add.default.redispatch(cpu, torch.zeros(2), torch.zeros(2, device="meta"))


def test_an_output_gets_the_shape_that_the_kernel_decides(ops, launched, monkeypatch):
    monkeypatch.setenv("ACLNN_CMD_KEPT", "2")
    values, inverse, places = ops.distinct(torch.zeros(2, 3))
    assert launched() == ["aclnnDistinct", "Float[2, 3]", "handle Float[6]", "Int[2, 3]", "handle Long[6, 2]"]
    assert (values.tolist(), inverse.shape, places.tolist()) == ([0, 1], (2, 3), [[0, 1], [2, 3]])
    monkeypatch.setenv("ACLNN_CMD_KEPT", "7")
    with pytest.raises(RuntimeError, match=r"reports the shape \[7\], but the output's max_shape is \[6\]"):
        ops.distinct(torch.zeros(2, 3))


def test_such_an_operator_takes_a_fake_function_of_the_user_s(ops):
    x = torch.zeros(2, 3, device="meta")
    with pytest.raises(RuntimeError, match="data-dependent shape"):
        ops.distinct(x)
    with torch.library._scoped_library("opgen_ops", "FRAGMENT") as library:
        torch.library.register_fake("opgen_ops::distinct", lambda x: (x.new_empty(1),) * 3, lib=library)
        assert ops.distinct(x)[0].shape == (1,)


def test_rules_see_the_soc_of_the_chip_and_the_defaults_of_private_attrs(ops, monkeypatch):
    x = torch.zeros(1, device="meta")
    assert str(ops.by_chip.default._schema) == "opgen_ops::by_chip(Tensor x, int times=1) -> Tensor"
    with pytest.raises(RuntimeError, match="the shape of y"):
        ops.by_chip(x)
    chips = {"Ascend950PR_9599": 950, "Ascend910_9599": 950, "Ascend910_9391": 93, "Ascend910B3": 9, "Ascend910B": 0}
    for chip, dim in chips.items():
        monkeypatch.setenv("ACLNN_CMD_CHIP", chip)
        assert ops.by_chip(x, 4).shape == (dim, 6, 5)


def test_meta_applies_a_check_that_reads_a_dynamic_output(ops):
    assert ops.every(*_every(torch.float16, "meta"), count=9)[2][0].shape == (4, 9)
    with pytest.raises(RuntimeError, match="count != 9 or all"):
        ops.every(*_every(torch.float32, "meta"), count=9)


def test_a_refusal_has_the_spec_s_message(ops):
    with pytest.raises(RuntimeError, match="add: x1 and x2 must have the same shape"):
        ops.add(torch.empty(2, device="meta"), torch.empty(3, device="meta"))


def test_backward_is_an_error_and_not_a_wrong_gradient(ops, launched):
    x = torch.ones(2, requires_grad=True)
    with pytest.raises(RuntimeError, match=r"derivative for .*add is not implemented"):
        (ops.add(x, x) + x).sum().backward()
    with torch.no_grad():
        assert not ops.add(x, x).requires_grad


def test_a_formula_counts_whether_it_is_registered_earlier_or_later(ops, launched):
    x = torch.tensor([3.0], requires_grad=True)
    assert torch.autograd.grad(ops.mul(x, x), x)[0].tolist() == [6]
    with torch.library._scoped_library("opgen_ops", "FRAGMENT") as library, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="(?s).*Overriding a previously registered kernel")
        torch.library.register_autograd("opgen_ops::add", lambda _, grad: (grad, grad), lib=library)
        assert torch.autograd.grad(ops.add(x, x), x)[0].tolist() == [2]


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_a_write_in_place_raises_the_version(ops, launched, device):
    weights, table = [torch.ones(2, device=device) for _ in "ab"], torch.zeros(4, dtype=torch.int32, device=device)
    x = torch.ones(2, device=device, requires_grad=True)
    loss = (x * weights[1]).sum()
    ops.step(weights, table, [1])
    assert [tensor._version for tensor in (*weights, table)] == [1, 1, 1]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_no_gradient_flows_past_a_write_in_place(ops, launched):
    x, table = torch.ones(2, requires_grad=True), torch.zeros(4, dtype=torch.int32)
    for part in (lambda whole: whole, lambda whole: whole[:1]):
        doubled = x * 2
        ops.step([part(doubled)], table, [1])
        with pytest.raises(RuntimeError, match="derivative for step is not implemented"):
            doubled.sum().backward()
    first, *others, state = _every()
    y, cast, parts, _ = ops.every(first.requires_grad_(), *others, state, count=1)
    assert not cast.requires_grad
    for written in (y, parts[1], state):
        with pytest.raises(RuntimeError, match="derivative for every is not implemented"):
            written.sum().backward()


def test_a_parameter_is_written_only_where_pytorch_s_own_operators_may(ops, launched):
    weight, table = torch.ones(2, requires_grad=True), torch.zeros(4, dtype=torch.int32)
    with pytest.raises(RuntimeError, match="a leaf Variable that requires grad"):
        ops.step([weight], table, [1])
    assert weight._version == 0
    with torch.no_grad():
        ops.step([weight], table, [1])
    assert weight.is_leaf and weight._version == 1
    with torch.inference_mode():
        ops.step([torch.ones(2)], table.clone(), [1])
