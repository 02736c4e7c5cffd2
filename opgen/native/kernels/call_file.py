"""One call of an operator as the file `call`, which the stand-in's `ReadCall` turns into a node.

It holds words: the op type, the input ports, the output ports and the attrs. A list starts with its length, and a text
is a list of bytes. A port is a list of tensors, and a tensor is its dtype, format, dims, file and length in bytes.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.infer.calls import Call, Descs, TensorDesc, tensors_of
from opgen.runtime.arrays import Arrays, from_numbers
from opgen.spec.model import AttrValue, Operator

Files = tuple[tuple[str, bytes], ...]


def call_files(op: Operator, call: Call, outputs: Descs, arrays: Arrays) -> Files:
    """The name and bytes of the file `call`, and of a file for each tensor of `arrays`. Other inputs get no data."""
    return files_of_calls(op, [(call, outputs, arrays)])


def files_of_calls(op: Operator, calls: Iterable[tuple[Call, Descs, Arrays]]) -> Files:
    """As `call_files`, for several calls in one file, which `ReadCalls` reads. Equal tensors share a file."""
    names: dict[bytes, str] = {}
    text = "\n".join(" ".join(map(str, _words(op, *each, names))) for each in calls)
    return (("call", text.encode()), *((name, data) for data, name in names.items()))


def constants_of(call: Call) -> Arrays:
    """The data of the inputs whose descriptions hold their integers."""
    ports = ((name, tensors_of(entry)) for name, entry in call.inputs.items())
    return {
        name: [from_numbers(desc.value or (), desc.shape, desc.dtype) for desc in descs]
        for name, descs in ports
        if descs and all(desc.value is not None for desc in descs)
    }


def _words(op: Operator, call: Call, outputs: Descs, arrays: Arrays, names: dict[bytes, str]) -> list[object]:
    """The words of one call. `names` maps data to its file's name, and gains an entry for each new tensor."""
    words: list[object] = [*_listed(tuple(op.op.encode()))]
    for ports, descs, data in ((op.inputs, call.inputs, arrays), (op.outputs, outputs, {})):
        words.append(len(ports))
        for port in ports:
            tensors, held = tensors_of(descs.get(port.name)), tensors_of(data.get(port.name))
            words.append(len(tensors))
            for number, desc in enumerate(tensors):
                content = held[number].tobytes() if held else b""
                name = names.setdefault(content, f"data{len(names)}") if held else "-"
                words += [*_tensor_words(desc), name, len(content)]
    words.append(len(op.attrs))
    for attr in op.attrs:
        value = call.attrs.get(attr.name, attr.when_absent)
        words += [attr.type, *((0,) if value is None or attr.type == "tensor" else _attr_words(value, attr.type))]
    return words


def write_files(folder: Path, files: Files) -> None:
    for name, data in files:
        (folder / name).write_bytes(data)


def _listed(numbers: tuple[int, ...]) -> tuple[int, ...]:
    return (len(numbers), *numbers)


def _tensor_words(desc: TensorDesc) -> tuple[int, ...]:
    return (DTYPES[desc.dtype].value, FORMATS[desc.format], *_listed(desc.shape))


def _attr_words(value: AttrValue, attr_type: str) -> Iterator[float]:
    if isinstance(value, tuple | list):
        yield len(value)
        for item in value:
            yield from _attr_words(item, attr_type.removeprefix("list_"))
    elif isinstance(value, str):
        yield from _listed(tuple(value.encode())) if attr_type == "string" else (DTYPES[value].value,)
    else:
        yield int(value) if isinstance(value, bool) else value
