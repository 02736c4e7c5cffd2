"""An attr's `default_value`, which is a JSON value or text that msopgen pastes into C++, such as `{0,1}` or `1e-5f`."""

import json
import re

from opgen.adopt.importing.attrs import as_dtypes
from opgen.adopt.readers.records import Value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.dtypes import find_dtype
from opgen.spec import scalars

_LIST_TOKEN = re.compile(r'(?P<bracket>[\[\]{}()])|"(?:\\.|[^"\\])*"|(?P<word>[^\s,\[\]{}()"]+)')
_BRACKETS = str.maketrans("{(})", "[[]]")


def _list_from(text: str) -> object:
    """The text as nested lists of words; None if its brackets do not match."""

    def as_json(token: re.Match[str]) -> str:
        return (
            json.dumps(token["word"].strip("'"))
            if token["word"]
            else token[0].translate(_BRACKETS if token["bracket"] else {})
        )

    body = _LIST_TOKEN.sub(as_json, text.strip())
    try:
        return json.loads(body if body.startswith("[") else f"[{body}]")
    except (ValueError, RecursionError):
        return None


def _scalar(attr_type: str, text: str) -> "Value | None":
    if attr_type == "int":
        return scalars.to_int(re.sub(r"\.0*$", "", text))
    if attr_type == "float":
        return scalars.to_float(re.sub(r"(?<=[\d.])[fF]$", "", text))
    if attr_type == "bool":
        return {"0": False, "1": True}.get(text, scalars.to_bool(text))
    number = scalars.to_int(text)
    return find_dtype(text) if number is None else as_dtypes(number)


def read_default(attr_type: str, written: object) -> "Value | None":
    """None if it is not of the type."""
    element = ATTR_TYPES[attr_type].element
    if element:
        items = _list_from(written) if isinstance(written, str) else written
        if not isinstance(items, list):
            return None
        values = tuple(value for item in items if (value := read_default(element, item)) is not None)
        return values if len(values) == len(items) else None
    if attr_type == "tensor" or not isinstance(written, str | int | float):
        return None
    text = written if isinstance(written, str) else json.dumps(written)
    return text if attr_type == "string" else _scalar(attr_type, text.strip())
