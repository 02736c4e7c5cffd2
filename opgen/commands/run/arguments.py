"""Reads the tensors and attrs that `opgen run` is given as text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.cann.formats import FORMATS, find_format
from opgen.diagnostics import did_you_mean
from opgen.spec import scalars
from opgen.spec.dims import Range, Shape, checked_name, read_dim, shape_and_ranges
from opgen.spec.model import Attr
from opgen.workspace.errors import CannotRun

_NUMBER = r"-?\d{1,19}"
_SIZE = rf"{_NUMBER}(?:\s*[~～]\s*{_NUMBER})?"
_SIZES = re.compile(rf"(?:{_SIZE}\s*[x×*,，\s]\s*)*(?:{_SIZE})?", re.IGNORECASE)
_FILE = re.compile(r"(.+\.(?:npy|bin))((?:[:：][^:：]*)*)", re.IGNORECASE | re.DOTALL)
_ELEMENTS = re.compile(r"(?=.*(?:\[\s*\[|\d\.\d))[-\d.,\s\[\]]+")
"""Numbers that no shape has, as they are nested or have fractions."""
_SCALAR_READERS: dict[str, Callable[[str], object]] = {
    "int": scalars.to_int,
    "dtype": scalars.to_int,
    "float": scalars.to_float,
    "bool": scalars.to_bool,
}
_INPUT_HINT = "write NAME=FILE.npy or NAME=SHAPE, then :DTYPE and :FORMAT if you like, as in x=4x8:float16"


@dataclass(frozen=True)
class TensorArgument:
    """One tensor: from a file, from numbers, or else random. None is what the argument leaves open."""

    name: str
    file: Path | None = None
    numbers: tuple[Any, ...] | None = None
    shape: Shape | None = None
    ranges: tuple[Range, ...] | None = None
    dtype: str | None = None
    format: str | None = None


def split_assignment(text: str, option: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise CannotRun(f"{option} {text}: the name is missing", f"write {option} {form}")
    return name.strip(), value


def _sizes(text: str) -> list[str] | None:
    """The dims of a shape without names, which may also be written as 4x8."""
    inner = _inside_brackets(text)
    return re.findall(_SIZE, inner) if text.strip() and _SIZES.fullmatch(inner) else None


def _inside_brackets(text: str) -> str:
    return re.sub(r"^[\[(]|[\])]$", "", text.strip()).strip()


def _shape(text: str) -> Shape | None:
    sizes = _sizes(text)
    return None if sizes is None or any("~" in size or "～" in size for size in sizes) else tuple(map(int, sizes))


def _named_dims(source: str) -> list[str]:
    """The dims of a shape that may hold names. They need commas between them, as `Nx3` could be a single name."""
    dims = [dim.strip() for dim in re.split("[,，]", _inside_brackets(source).rstrip(",，"))]
    is_bare = len(dims) == 1 and dims[0] == source.strip() and not re.fullmatch(r"[-\d\s]*[~～][-\d\s]*", source)
    if is_bare and (
        not dims[0].isidentifier() or find_dtype(dims[0]) or re.search(r"\d[xX]|[xX]\d|[A-Z]x[A-Z]", dims[0])
    ):
        raise ValueError(f"`{source}` is neither a shape nor a .npy or .bin file")
    return dims


def _described(name: str, source: str) -> TensorArgument:
    """A tensor that is given by its shape alone."""
    try:
        sizes = _sizes(source)
        dims = [read_dim(dim) for dim in (_named_dims(source) if sizes is None else sizes)]
        shape, ranges = shape_and_ranges([checked_name(dim) if isinstance(dim, str) else dim for dim in dims])
    except ValueError as error:
        if _ELEMENTS.fullmatch(source):
            message = f"`{name}`: --input takes a shape or a file, and `{source}` is neither"
            raise CannotRun(message, f"to give its elements, write --data '{name}={source}'") from None
        raise CannotRun(f"`{name}`: {error}", f"{_INPUT_HINT}, or x=N,3,1~16 with --infer") from None
    return TensorArgument(name, shape=shape, ranges=ranges)


def _parts(text: str) -> list[str]:
    return re.split("[:：]", text)


def _with_suffixes(tensor: TensorArgument, suffixes: list[str]) -> TensorArgument:
    for suffix in filter(str.strip, suffixes):
        readings = {"dtype": find_dtype(suffix), "format": find_format(suffix), "shape": _shape(suffix)}
        stated: dict[str, Any] = {field: value for field, value in readings.items() if value is not None}
        if not stated:
            hint = did_you_mean(suffix, [*DTYPES, *FORMATS], _INPUT_HINT)
            raise CannotRun(f"`{tensor.name}`: `{suffix}` is not a dtype or a format", hint)
        for field in stated:
            if getattr(tensor, field) is not None:
                message = f"`{tensor.name}` has a {field} already, and `{suffix}` is a second"
                raise CannotRun(message, "remove one of them")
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
    return _with_suffixes(_described(name, source), suffixes)


def _nested(text: str, what: str, as_list: bool) -> Any:
    """Reads nested lists, and leaves their items as text. The outer brackets may be round or left out."""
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
    """Converts text to an attr's type. What does not convert stays text, which the check of the call then refuses."""
    element = ATTR_TYPES[type_name].element
    if element and isinstance(item, list):
        return [_typed(element, each) for each in item]
    read = _SCALAR_READERS.get(type_name)
    value = read(item) if read and isinstance(item, str) else None
    return item if value is None else value


def read_attr(attr: Attr, text: str) -> Any:
    is_list = ATTR_TYPES[attr.type].element is not None
    return _typed(attr.type, _nested(text, f"attr `{attr.name}`", as_list=True) if is_list else text)
