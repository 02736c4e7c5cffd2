"""Reads the tensors and attrs that `opgen run` is given as text."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.cann.formats import FORMATS, find_format
from opgen.diagnostics import did_you_mean
from opgen.spec import scalars
from opgen.spec.model import Attr
from opgen.workspace.errors import CannotRun

_SHAPE = re.compile(r"[\[(]?\s*((?:-?\d{1,19}\s*[x×*,，\s]\s*)*(?:-?\d{1,19})?)\s*[\])]?", re.IGNORECASE)
_FILE = re.compile(r"(.+\.(?:npy|bin))((?:[:：][^:：]*)*)", re.IGNORECASE | re.DOTALL)
_INPUT_HINT = "write NAME=FILE.npy or NAME=SHAPE, then :DTYPE and :FORMAT if you like, as in x=4x8:float16"


@dataclass(frozen=True)
class TensorArgument:
    """One tensor: from a file, from numbers, or else random. None is what the argument leaves open."""

    name: str
    file: Path | None = None
    numbers: tuple[Any, ...] | None = None
    shape: tuple[int, ...] | None = None
    dtype: str | None = None
    format: str | None = None


def split_assignment(text: str, option: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise CannotRun(f"{option} {text}: the name is missing", f"write {option} {form}")
    return name.strip(), value


def _shape(text: str) -> tuple[int, ...] | None:
    match = _SHAPE.fullmatch(text.strip()) if text.strip() else None
    return tuple(map(int, re.findall(r"-?\d+", match[1]))) if match else None


def _parts(text: str) -> list[str]:
    return re.split("[:：]", text)


def _with_suffixes(tensor: TensorArgument, suffixes: list[str]) -> TensorArgument:
    for suffix in filter(str.strip, suffixes):
        readings = {"dtype": find_dtype(suffix), "format": find_format(suffix), "shape": _shape(suffix)}
        stated: dict[str, Any] = {field: value for field, value in readings.items() if value is not None}
        if not stated:
            hint = did_you_mean(suffix, [*DTYPES, *FORMATS], _INPUT_HINT)
            raise CannotRun(f"`{tensor.name}`: `{suffix}` is not a dtype or a format", hint)
        for field in (field for field in stated if getattr(tensor, field) is not None):
            raise CannotRun(f"`{tensor.name}` has a {field} already, and `{suffix}` is a second", "remove one of them")
        tensor = replace(tensor, **stated)
    return tensor


def read_compared_file(text: str) -> Path:
    if (match := _FILE.fullmatch(text.strip())) and match[2]:
        raise CannotRun(f"--compare {text}: the file takes its output's shape and dtype", f"leave out `{match[2]}`")
    return Path(text.strip()).expanduser()


def read_input(text: str) -> TensorArgument:
    name, value = split_assignment(text, "--input", "NAME=FILE.npy or NAME=SHAPE")
    if match := _FILE.fullmatch(value.strip()):
        return _with_suffixes(TensorArgument(name, file=Path(match[1]).expanduser()), _parts(match[2]))
    source, *suffixes = _parts(value)
    shape = _shape(source)
    if shape is None:
        raise CannotRun(f"`{name}`: `{source}` is neither a shape nor a .npy or .bin file", _INPUT_HINT)
    return _with_suffixes(TensorArgument(name, shape=shape), suffixes)


def _nested(text: str, what: str, as_list: bool) -> Any:
    """Lists of text. The outer brackets may be round or left out."""
    text = text.strip().replace("，", ",").translate(str.maketrans("(){}", "[][]"))
    try:
        return yaml.load(text if text.startswith("[") or not as_list else f"[{text}]", yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise CannotRun(f"{what}: cannot read `{text}`", "write a list as [1, 2, 3]") from None


def _number(name: str, text: Any) -> Any:
    if not isinstance(text, str):
        raise CannotRun(f"`{name}`: the lists differ in length", "write nested lists of equal length: [[1, 2], [3, 4]]")
    number = scalars.to_element(text)
    if number is None:
        raise CannotRun(f"`{name}`: `{text}` is not a number", "write numbers with commas between them: [1, 0.5, nan]")
    return number


def read_data(text: str) -> TensorArgument:
    name, value = split_assignment(text, "--data", "NAME=[1,2,3]")
    source, *suffixes = _parts(value)
    if not source.strip():
        raise CannotRun(f"`{name}` has no data", f"write --data {name}=[1,2,3]")
    items, shape = [_nested(source, f"`{name}`", as_list="," in source or "，" in source)], []
    while items and all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        shape.append(len(items[0]))
        items = [inner for item in items for inner in item]
    numbers = tuple(_number(name, item) for item in items)
    return _with_suffixes(TensorArgument(name, numbers=numbers, shape=tuple(shape)), suffixes)


def _typed(type_name: str, item: Any) -> Any:
    """What is not of the type stays as it is, for the check of the call to refuse."""
    element = ATTR_TYPES[type_name].element
    if element and isinstance(item, list):
        return [_typed(element, each) for each in item]
    read = {"int": scalars.to_int, "dtype": scalars.to_int, "float": scalars.to_float, "bool": scalars.to_bool}.get(
        type_name
    )
    value = read(item) if read and isinstance(item, str) else None
    return item if value is None else value


def read_attr(attr: Attr, text: str) -> Any:
    is_list = ATTR_TYPES[attr.type].element is not None
    return _typed(attr.type, _nested(text, f"attr `{attr.name}`", as_list=True) if is_list else text)
