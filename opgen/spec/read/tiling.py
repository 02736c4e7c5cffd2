"""Reads `tiling`."""

from opgen.diagnostics import listing
from opgen.rules import Want
from opgen.spec import lints, scalars
from opgen.spec.model import KeyArgument, Tiling, TilingField
from opgen.spec.nodes import Node
from opgen.spec.read.names import check_identifier, read_dtype, read_format
from opgen.spec.read.rules import RuleReader
from opgen.spec.report import Report

_FIELD_DTYPES = ("int64", "uint64", "int32", "uint32", "int16", "uint16", "int8", "uint8", "float32")
_KEY_BITS = 64


def _read_field(name: str, node: Node, rules: RuleReader, report: Report) -> TilingField:
    check_identifier(name, node.label, report)
    dtype = (read_dtype(node["type"], report) if node["type"] else None) or "int64"
    if dtype not in _FIELD_DTYPES:
        hint = f"use one of: {listing(_FIELD_DTYPES)}"
        report.add(lints.INVALID_VALUE, node["type"], f"tiling data cannot hold {dtype}", hint)
    length = node.get("length")
    want = Want.INTS if length else Want.FLOAT if dtype == "float32" else Want.INT
    value = rules.compile(node["value"] if node.is_map else node, want)
    return TilingField(name, dtype, length, value, node["doc"].text.strip(), node.label.position)


def _read_uints(node: Node, report: Report) -> tuple[int, ...]:
    values = []
    for item in node.each():
        value = scalars.to_int(item.text)
        if value is None or not 0 <= value < 2**32:
            report.add(lints.WRONG_TYPE, item, f"`{item.text}` is not a uint", "write an integer from 0 to 2^32 - 1")
        else:
            values.append(value)
    return tuple(values)


def _read_argument(name: str, node: Node, rules: RuleReader, report: Report) -> KeyArgument:
    check_identifier(name, node.label, report)
    kind = node.get("type", "uint")
    bits = {"uint": node.get("bits", 8), "bool": 1}.get(kind, 8)
    values: tuple[int, ...] | tuple[str, ...]
    if kind in ("dtype", "format"):
        read = read_dtype if kind == "dtype" else read_format
        values = tuple(value for item in node["values"].each() if (value := read(item, report)))
    else:
        values = (0, 1) if kind == "bool" else _read_uints(node["values"], report)
    if node and kind != "bool" and "values" not in node:
        report.add(lints.MISSING_KEY, node.label, f"`{name}` needs `values`", "list the values that have a kernel")
    elif len(set(values)) < len(values):
        report.add(lints.INVALID_VALUE, node["values"], f"`{name}` lists a value twice", "remove one of them")
    elif len(values) > 2**bits:
        message = f"{bits} bits cannot tell {len(values)} values apart"
        report.add(lints.CONFLICTING_SETTINGS, node["values"], message, "raise `bits`")
    rule = rules.compile(node["value"], Want.INT)
    return KeyArgument(name, kind, bits, values, rule, node["doc"].text.strip(), node.label.position)


def read_tiling(node: Node, rules: RuleReader, report: Report) -> Tiling:
    key = tuple(_read_argument(name, entry, rules, report) for name, entry in node["key"].items())
    if (bits := sum(argument.bits for argument in key)) > _KEY_BITS:
        message = f"the key needs {bits} bits, and has {_KEY_BITS}"
        report.add(lints.CONFLICTING_SETTINGS, node["key"].label, message, "lower `bits`")
    data = tuple(_read_field(name, entry, rules, report) for name, entry in node["data"].items())
    return Tiling(data, key, rules.compile(node["workspace"], Want.INT))
