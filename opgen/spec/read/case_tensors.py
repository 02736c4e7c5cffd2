"""Reads the tensors of a case as they are written: a shape, or a map with `shape`, `dtype`, `format` and `data`."""

import math

from opgen.spec import lints, scalars
from opgen.spec.model import CaseTensor, Number, Port
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import read_dtype, read_format
from opgen.spec.report import Report


def _read_shape(node: YamlNode, report: Report) -> tuple[int, ...]:
    shape = tuple(dim.value for dim in node.each() if isinstance(dim.value, int))
    if len(shape) < len(node.each()):
        hint = "write the shape of one tensor, such as `[2, 3]`; elements go under `data`"
        report.add(lints.INVALID_CASE, node, "a shape is a flat list of integers", hint)
    elif -2 in shape and len(shape) > 1:
        hint = "write `[-2]`, or -1 for an unknown dim; elements go under `data`"
        report.add(lints.INVALID_CASE, node, "-2 stands for a whole shape", hint)
    return shape


def _read_number(node: YamlNode, report: Report) -> Number:
    if (number := scalars.to_element(node.text)) is not None:
        return number
    report.add(lints.INVALID_CASE, node, f"`{node.text}` is not a number", "write elements like 2, 0.5, nan or 1+2j")
    return 0


def _read_data(node: YamlNode, report: Report) -> tuple[tuple[int, ...], tuple[Number, ...]]:
    """The shape of nested lists, and their elements."""
    shape, level = [], [node]
    while level and any(item.is_list for item in level):
        lengths = {len(item.value) if item.is_list else None for item in level}
        if len(lengths) > 1:
            report.add(lints.INVALID_CASE, node, "the lists in `data` differ in length", "make them equally long")
            return (0,), ()
        shape.append(len(level[0].value))
        level = [child for item in level for child in item.value]
    return tuple(shape), tuple(_read_number(item, report) for item in level)


def _read_tensor(node: YamlNode, report: Report) -> CaseTensor:
    if node.is_list:
        return CaseTensor(_read_shape(node, report))
    shape = _read_shape(node["shape"], report) if node["shape"] else None
    data = None
    if node["data"]:
        nested, data = _read_data(node["data"], report)
        if shape is None:
            shape = nested
        elif min(shape, default=0) < 0 or math.prod(shape) != len(data) or (len(nested) > 1 and nested != shape):
            message = f"`data` has the shape {list(nested)}, which does not fill {list(shape)}"
            report.add(lints.INVALID_CASE, node["data"].label, message, "change `data`, or leave `shape` out")
    return CaseTensor(
        shape=shape,
        dtype=read_dtype(node["dtype"], report) if node["dtype"] else None,
        format=read_format(node["format"], report) if node["format"] else None,
        data=data,
    )


def read_tensors(node: YamlNode, port: Port, report: Report) -> list[tuple[CaseTensor, YamlNode]]:
    """The port's tensors, each with its node: one, unless the port is dynamic."""
    if port.kind != "dynamic":
        return [(_read_tensor(node, report), node)]
    if node.is_list and all(item.is_list or item.is_map for item in node.each()):
        return [(_read_tensor(item, report), item) for item in node.each()]
    hint = "put the tensors in a list, such as `[[2, 3], [2, 5]]`"
    report.add(lints.INVALID_CASE, node, f"`{port.name}` is dynamic, so it takes a list of tensors", hint)
    return []
