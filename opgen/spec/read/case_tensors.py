"""Reads the tensors of a case as they are written: a shape, or a map with `shape`, `dtype`, `format` and `data`."""

import math
from collections.abc import Collection

from opgen.diagnostics import listing
from opgen.rules import RuleError, Want
from opgen.spec import lints, scalars
from opgen.spec.dims import Range, Shape, checked_name, over_names, read_dim, shape_and_ranges, shape_text
from opgen.spec.model import CaseTensor, Number, Port
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import read_dtype, read_format
from opgen.spec.report import Report

_NOT_A_DIM = "write the shape of one tensor, such as `[2, 3]`, `[1~16, 3]` or `[N, 3]`; elements go under `data`"


def _read_dim(node: YamlNode, names: Collection[str] | None, report: Report) -> int | Range | str:
    try:
        dim = node.value if isinstance(node.value, int) else read_dim(node.text)
        if isinstance(dim, str) and scalars.to_element(dim) is not None and not dim.isidentifier():
            raise ValueError(f"a dim cannot be `{dim}`")
        if isinstance(dim, str) and names is None:
            checked_name(dim)
        elif isinstance(dim, str) and names is not None:
            over_names(dim, names, Want.INT)
        return dim
    except ValueError as error:
        report.add(lints.INVALID_CASE, node, str(error), _NOT_A_DIM)
    except RuleError as error:
        hint = f"the inputs name these dims: {listing(names)}" if names else "name a dim of an input first"
        report.add(lints.INVALID_CASE, node, f"`{node.text}` is no expression over named dims: {error}", hint)
    return -1


def _read_shape(
    node: YamlNode, names: Collection[str] | None, report: Report
) -> tuple[Shape, tuple[Range, ...] | None]:
    dims = [_read_dim(dim, names, report) for dim in node.each() if not (dim.is_list or dim.is_map)]
    if len(dims) < len(node.each()):
        report.add(lints.INVALID_CASE, node, "a shape is a flat list of dims", _NOT_A_DIM)
    elif -2 in dims and len(dims) > 1:
        hint = "write `[-2]`, or -1 for an unknown dim; elements go under `data`"
        report.add(lints.INVALID_CASE, node, "-2 stands for a whole shape", hint)
    return shape_and_ranges(dims)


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


def _fills(nested: tuple[int, ...], shape: Shape) -> bool:
    is_concrete = all(isinstance(dim, int) and dim >= 0 for dim in shape)
    return is_concrete and math.prod(shape) == math.prod(nested) and (len(nested) <= 1 or nested == shape)


def _read_tensor(node: YamlNode, names: Collection[str] | None, report: Report) -> CaseTensor:
    if node.is_list:
        dims, ranges = _read_shape(node, names, report)
        return CaseTensor(dims, ranges=ranges)
    shape, ranges = _read_shape(node["shape"], names, report) if node["shape"] else (None, None)
    data = None
    if node["data"]:
        nested, data = _read_data(node["data"], report)
        if shape is None:
            shape = nested
        elif not _fills(nested, shape):
            message = f"`data` has the shape {list(nested)}, which does not fill {shape_text(shape, ranges)}"
            report.add(lints.INVALID_CASE, node["data"].label, message, "change `data`, or leave `shape` out")
    return CaseTensor(
        shape=shape,
        dtype=read_dtype(node["dtype"], report) if node["dtype"] else None,
        format=read_format(node["format"], report) if node["format"] else None,
        data=data,
        ranges=ranges,
    )


def read_tensors(
    node: YamlNode, port: Port, names: Collection[str] | None, report: Report
) -> list[tuple[CaseTensor, YamlNode]]:
    """The port's tensors, each with its node: one, unless the port is dynamic.

    For an output, `names` are those of the inputs' dims.
    """
    if port.kind != "dynamic":
        return [(_read_tensor(node, names, report), node)]
    if node.is_list and all(item.is_list or item.is_map for item in node.each()):
        return [(_read_tensor(item, names, report), item) for item in node.each()]
    hint = "put the tensors in a list, such as `[[2, 3], [2, 5]]`"
    report.add(lints.INVALID_CASE, node, f"`{port.name}` is dynamic, so it takes a list of tensors", hint)
    return []
