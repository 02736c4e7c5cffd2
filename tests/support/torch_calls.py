"""A spec's cases, and seeded changes to them, as calls of its PyTorch operator."""

import dataclasses
import keyword
from functools import partial

import torch

from opgen.cann.dtypes import DTYPES
from opgen.cases.derive import all_cases
from opgen.infer.calls import TensorDesc
from tests.support.aclnn import is_host_list

TORCH_DTYPES = {name for name, dtype in DTYPES.items() if dtype.torch}


def _tensor(entry, make):
    if isinstance(entry, tuple):
        return [_tensor(desc, make) for desc in entry]
    return make(entry.shape, dtype=getattr(torch, entry.dtype))


def described(entry):
    if isinstance(entry, tuple | list):
        return [described(each) for each in entry]
    return tuple(entry.shape), getattr(torch, entry.dtype) if isinstance(entry, TensorDesc) else entry.dtype


def _as_pytorch_has_it(op, call):
    """Tensors have the first row's formats, and lists of integers have one dim. None if there is no such call."""
    inputs = {}
    for port in (port for port in op.inputs if port.name in call.inputs):
        entry = call.inputs[port.name]
        descs = []
        for desc in entry if isinstance(entry, tuple) else (entry,):
            if is_host_list(op, port):
                if desc.value is None or desc.dtype not in port.dtype.values:
                    return None
                shared = call.inputs[next(op.binders(port.dtype)).name]
                desc = TensorDesc((len(desc.value),), shared.dtype, value=desc.value)
            elif not desc.is_concrete or desc.size > 2**40 or desc.dtype not in TORCH_DTYPES:
                return None
            descs.append(dataclasses.replace(desc, format=port.format_in(op.rows[0])))
        inputs[port.name] = tuple(descs) if isinstance(entry, tuple) else descs[0]
    attrs = {attr.name: call.attrs[attr.name] for attr in op.public_attrs if attr.name in call.attrs}
    return dataclasses.replace(call, inputs=inputs, attrs=attrs, output_dtypes={})


def arguments_of(op, call, make):
    """By name. `make` is like `torch.zeros`."""
    given = {
        port.name: list(entry.value) if is_host_list(op, port) else _tensor(entry, make)
        for port in op.inputs
        if (entry := call.inputs.get(port.name)) is not None
    }
    arguments = {port.name: None for port in op.inputs} | given | dict(call.attrs)
    for attr in op.attrs:
        if attr.type == "dtype" and attr.name in call.attrs:
            arguments[attr.name] = getattr(torch, call.attrs[attr.name])
    return {name + "_" * keyword.iskeyword(name): value for name, value in arguments.items()}


def outputs_of(result):
    return [] if result is None else list(result) if isinstance(result, tuple) else [result]


def called(ops, op, call):
    """The outputs of the Meta function."""
    return described(outputs_of(getattr(ops, op.name)(**arguments_of(op, call, partial(torch.empty, device="meta")))))


def _nudged(numbers, rng, lowest):
    changed = [max(number + rng.choice((-2, -1, 0, 0, 0, 0, 1, 3)), lowest) for number in numbers]
    return tuple(rng.choice((changed, changed, changed, changed[1:], [*changed, 1])))


def _mutant(op, call, rng):
    """The call with one input or one attr changed."""
    subject = rng.choice([*op.inputs, *(attr for attr in op.public_attrs if attr.type in ("int", "list_int"))])
    if subject in op.attrs:
        value = call.attrs.get(subject.name, subject.when_absent)
        value = value + rng.randint(-3, 3) if subject.type == "int" else _nudged(value, rng, -9)
        return dataclasses.replace(call, attrs={**call.attrs, subject.name: value})
    if not (entry := call.inputs.get(subject.name)):
        return call
    desc = entry[0] if isinstance(entry, tuple) else entry
    if is_host_list(op, subject):
        value = _nudged(desc.value, rng, -9)
        desc = dataclasses.replace(desc, value=value, shape=(len(value),))
    elif rng.random() < 0.25:
        desc = dataclasses.replace(desc, dtype=rng.choice(("float32", "float16", "int32", "int8", "complex128")))
    else:
        desc = dataclasses.replace(desc, shape=_nudged(desc.shape, rng, 0), value=None)
    entry = (desc, *entry[1:]) if isinstance(entry, tuple) else desc
    return dataclasses.replace(call, inputs={**call.inputs, subject.name: entry})


def calls_of(op):
    return [call for case in all_cases(op) if (call := _as_pytorch_has_it(op, case.call))]


def mutants(op, calls, count, rng):
    return [call for _ in range(count) if (call := _as_pytorch_has_it(op, _mutant(op, rng.choice(calls), rng)))]
