"""Reads `attrs`, and attr values wherever a spec gives them."""

import math
from itertools import pairwise

from opgen.cann.attrs import ATTR_TYPES, PRIVATE_TYPES, find_attr_type
from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.diagnostics import did_you_mean, listing
from opgen.spec import lints, scalars
from opgen.spec.model import Attr, AttrValue
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import read_dtype
from opgen.spec.report import Report

_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103
_EXPECTED = {
    "int": "an integer that fits 64 bits",
    "float": "a number that fits float32, such as `1e-6`",
    "bool": "true or false",
    "string": "text",
}


def _read_scalar(text: str, attr_type: str) -> AttrValue | None:
    if attr_type == "int":
        whole = scalars.to_int(text)
        return whole if whole is not None and DTYPES["int64"].holds(whole) else None
    if attr_type == "float":
        number = scalars.to_float(text)
        return None if number is None or (math.isfinite(number) and abs(number) >= _FLOAT32_OVERFLOW) else number
    if attr_type == "bool":
        return scalars.to_bool(text)
    # CANN passes string attrs as C strings.
    return None if "\0" in text else text


def read_attr_value(node: YamlNode, attr_type: str, report: Report) -> AttrValue | None:
    """The value as that type, or None after a finding."""
    element = ATTR_TYPES[attr_type].element
    if attr_type == "tensor":
        report.add(lints.WRONG_TYPE, node, "a spec cannot give a tensor attr a value", "use `required: false`")
        return None
    if element is not None and node.is_list:
        items = [read_attr_value(item, element, report) for item in node.value]
        sound = tuple(item for item in items if item is not None)
        return sound if len(sound) == len(items) else None
    if element is not None or node.is_list or node.is_map:
        got = "a list" if node.is_list else "a map" if node.is_map else f"`{node.text}`"
        hint = "write a list in brackets, such as `[1, 1]`" if element else "give one value, or change the type"
        report.add(lints.WRONG_TYPE, node, f"{got} is not of type {attr_type}", hint)
        return None
    if attr_type == "dtype":
        numbered = DTYPE_BY_VALUE.get(whole) if (whole := scalars.to_int(node.text)) is not None else None
        return numbered.name if numbered else read_dtype(node, report)
    value = _read_scalar(node.text, attr_type)
    if value is None:
        report.add(lints.WRONG_TYPE, node, f"`{node.text}` is not of type {attr_type}", f"write {_EXPECTED[attr_type]}")
    return value


def outside_choices(value: AttrValue, choices: tuple[AttrValue, ...]) -> list[AttrValue]:
    """The value, or the items of a list, that `choices` does not allow."""
    if isinstance(value, tuple):
        return [outside for item in value for outside in outside_choices(item, choices)]
    return [value] if choices and value not in choices else []


def _innermost(attr_type: str) -> str:
    element = ATTR_TYPES[attr_type].element
    return _innermost(element) if element else attr_type


def _check_private(name: str, node: YamlNode, attr_type: str, report: Report) -> None:
    def misuse(where: YamlNode, problem: str, hint: str) -> None:
        report.add(lints.INVALID_PRIVATE_ATTR, where, f"the private attr `{name}` {problem}", hint)

    if attr_type not in PRIVATE_TYPES:
        misuse(node["type"], f"cannot be of type {attr_type}", f"use one of: {listing(PRIVATE_TYPES)}")
    if "default" not in node:
        misuse(node.label, "has no default", "add `default`: it is the value of every call that cannot set the attr")
    if node.get("required"):
        misuse(node["required"], "cannot be required", "remove `required`")
    if node.get("since"):
        misuse(node["since"], "is in no version of the aclnn API", "remove `since`")


def _read_attr(name: str, index: int, node: YamlNode, attr_type: str, report: Report) -> Attr:
    default = read_attr_value(node["default"], attr_type, report) if node["default"] else None
    values = [read_attr_value(item, _innermost(attr_type), report) for item in node["choices"].each()]
    choices = tuple(dict.fromkeys(value for value in values if value is not None))
    if default is not None and None not in values and (outside := outside_choices(default, choices)):
        hint = did_you_mean(str(outside[0]), map(str, choices), f"add it, or use one of: {listing(choices)}")
        message = f"the default `{outside[0]}` is not among the choices of `{name}`"
        report.add(lints.DEFAULT_OUTSIDE_CHOICES, node["default"], message, hint)
    if node.get("private"):
        _check_private(name, node, attr_type, report)
    return Attr(
        name=name,
        index=index,
        type=attr_type,
        required=node.get("required", "default" not in node) and not node.get("private"),
        default=default,
        position=node.label.position,
        choices=choices,
        doc=node["doc"].text.strip(),
        since=node.get("since", 0),
        private=node.get("private", False),
    )


def read_attrs(section: YamlNode, report: Report) -> tuple[Attr, ...]:
    """The attrs whose type is known."""
    attrs = []
    for index, (name, node) in enumerate(section.items()):
        written = node["type"]
        if attr_type := find_attr_type(written.text):
            attrs.append(_read_attr(name, index, node, attr_type, report))
        elif written:
            message = f"`{written.text}` is not an attr type"
            report.add(lints.INVALID_VALUE, written, message, did_you_mean(written.text, ATTR_TYPES))
    for attr, following in pairwise(attrs):
        if attr.private and not following.private:
            message = f"the private attr `{attr.name}` stands before `{following.name}`"
            report.add(lints.INVALID_PRIVATE_ATTR, attr.position, message, "move it to the end, where GE puts it")
    return tuple(attrs)
