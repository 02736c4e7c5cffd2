"""A model's inputs as the command line gives them, and the files that `--out` writes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.commands.run.arguments import TensorArgument, read_data, read_input
from opgen.commands.run.call import read_tensor_file
from opgen.commands.run.saving import is_same_file, refuse_overwriting
from opgen.diagnostics import did_you_mean, listing
from opgen.graph.model import Model
from opgen.graph.tensors import Dim, Tensor, contradicts, from_array, from_desc
from opgen.infer.calls import CallError, TensorDesc
from opgen.runtime.arrays import Array, converted, from_numbers
from opgen.runtime.memory import require_memory
from opgen.runtime.random_inputs import generator_for
from opgen.workspace.errors import CannotRun


@dataclass
class Inputs:
    tensors: dict[str, Tensor]
    """What is known of each input that is no constant. Its data is left out, or nodes would be folded on it."""
    arrays: dict[str, Array] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)


def check_input_name(model: Model, name: str) -> None:
    if name not in model.inputs:
        raise CannotRun(f"the model has no input `{name}`", did_you_mean(name, model.inputs))


def _array(argument: TensorArgument, stated: Tensor, dtype: str) -> Array | None:
    if argument.numbers is not None:
        return from_numbers(argument.numbers, argument.shape or (), dtype)
    if argument.file is None:
        return None
    shape = stated.sizes if argument.shape is None else argument.shape
    return read_tensor_file(argument.file, TensorDesc((-2,) if shape is None else shape, dtype))


def _given(model: Model, argument: TensorArgument) -> tuple[Tensor, Array | None]:
    name = argument.name
    check_input_name(model, name)
    stated = model.inputs[name]
    if (dtype := argument.dtype or stated.dtype) is None:
        raise CannotRun(f"input `{name}` is no tensor with one of CANN's dtypes", "leave it out")
    try:
        array = _array(argument, stated, dtype)
        if array is None:
            tensor = from_desc(TensorDesc(argument.shape or (), dtype, ranges=argument.ranges))
        else:
            tensor = replace(from_array(array), items=None)
    except CallError as error:
        raise CannotRun(f"input `{name}`: {error.message}") from None
    if contradicts(tensor, stated) or tensor.dtype is None:
        raise CannotRun(f"input `{name}` is given as {tensor}, but the model has {stated}", "only open dims can be set")
    if tensor.shape is not None and stated.shape is not None:
        dims = (
            theirs if isinstance(theirs, int) else ours for ours, theirs in zip(tensor.dims, stated.dims, strict=True)
        )
        tensor = replace(tensor, shape=tuple(dims))
    return replace(tensor, format=argument.format), array


def read_inputs(model: Model, texts: Sequence[str], data: Sequence[str]) -> Inputs:
    """The model's inputs after `--input` and `--data`. A named dim's size holds in all inputs. Raises CannotRun."""
    inputs = Inputs({name: tensor for name, tensor in model.inputs.items() if name not in model.initializers})
    given: dict[str, Tensor] = {}
    named: dict[Dim, Dim] = {}
    for argument in (*map(read_input, texts), *map(read_data, data)):
        name = argument.name
        if name in given:
            raise CannotRun(f"input `{name}` is given twice")
        given[name], array = _given(model, argument)
        inputs.arrays |= {} if array is None else {name: array}
        inputs.files |= {name: argument.file} if argument.file else {}
        for stated, dim in zip(model.inputs[name].dims, given[name].dims, strict=False):
            if isinstance(stated, str) and not isinstance(dim, tuple) and named.setdefault(stated, dim) != dim:
                raise CannotRun(f"the model's dim `{stated}` is given as {named[stated]}, and in `{name}` as {dim}")
    for name, tensor in inputs.tensors.items():
        inputs.tensors[name] = replace(tensor, shape=tensor.shape and tuple(named.get(d, d) for d in tensor.shape))
    inputs.tensors |= given
    return inputs


def require_sizes(inputs: Inputs) -> None:
    lacking = {name: tensor for name, tensor in inputs.tensors.items() if tensor.sizes is None or not tensor.dtype}
    if lacking:
        message = f"--run needs a size for each dim of {listing(f'`{name}`, {each}' for name, each in lacking.items())}"
        raise CannotRun(message, f"give a shape or a file, as in -i {next(iter(lacking))}=2x8")


def input_arrays(inputs: Inputs, seed: int) -> dict[str, Array]:
    """The given data, and random data for the rest. Integers are 0 or 1, to be valid indices. Raises CallError."""
    arrays = {}
    require_memory(sum(8 * (tensor.size or 0) for tensor in inputs.tensors.values()), "the random inputs")
    for name, tensor in inputs.tensors.items():
        generator, dtype = generator_for(name, seed), str(tensor.dtype)
        if name in inputs.arrays:
            arrays[name] = inputs.arrays[name]
        elif DTYPES[dtype].is_discrete:
            arrays[name] = converted(generator.integers(0, 2, tensor.sizes), dtype)
        else:
            arrays[name] = converted(generator.standard_normal(tensor.sizes or (), np.float32), dtype)
    return arrays


def _places(folder: Path, names: Sequence[str]) -> dict[str, Path]:
    """A file of its own for each tensor, whose name may be any text, such as `/layer/Add:0`."""
    places: dict[str, Path] = {}
    stems: set[str] = set()
    for name in names:
        stem = re.sub(r"[^\w.-]+", "_", name).strip("_.")[:80] or "tensor"
        while stem.casefold() in stems:
            stem += "_"
        stems.add(stem.casefold())
        places[name] = folder / f"{stem}.npy"
    return places


def is_numeric(data: object) -> bool:
    """False for the other things that a model can give, such as a sequence or a tensor of strings."""
    return isinstance(data, np.ndarray) and data.dtype != object


def files_to_save(
    folder: Path, inputs: Inputs, arrays: Mapping[str, Array], outputs: Mapping[str, Any]
) -> dict[Path, Array]:
    """Laid out as by `opgen run`. Raises CannotRun where one of them would replace a file that an input came from."""
    files = {place: outputs[name] for name, place in _places(folder, list(outputs)).items()}
    for name, place in _places(folder / "inputs", list(arrays)).items():
        if not (name in inputs.files and is_same_file(inputs.files[name], place)):
            files[place] = arrays[name]
    refuse_overwriting(files, (("--input", source) for source in inputs.files.values()))
    for name, data in outputs.items():
        if not is_numeric(data):
            message = f"the output `{name}` is no tensor of numbers, so a .npy file cannot hold it"
            raise CannotRun(message, "leave out --out")
    return files
