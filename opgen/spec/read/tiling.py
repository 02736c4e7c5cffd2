"""Reads `tiling`."""

from collections.abc import Collection, Mapping

from opgen.cann.names import GENERATED_PARAMETERS
from opgen.cann.tiling_structs import TILING_STRUCTS, find_tiling_struct
from opgen.diagnostics import listing
from opgen.rules import Rule, Want, tree
from opgen.spec import lints, scalars
from opgen.spec.model import KeyArgument, Tiling, TilingField
from opgen.spec.model.tiling import FIELD_DTYPES, SPLIT_FIELDS, KeyChoice, KeyValue
from opgen.spec.nodes import YamlNode
from opgen.spec.read.names import check_identifier, read_dtype, read_format, report_unknown
from opgen.spec.read.rules import RuleReader
from opgen.spec.report import Report

_KEY_BITS = 64
_DEFAULT_BITS = 8


def _read_field_type(node: YamlNode, report: Report) -> str | None:
    struct = find_tiling_struct(node.text)
    if struct in TILING_STRUCTS:
        return struct
    if struct:
        message = f"{struct} belongs to HCCL, whose struct must open the tiling data, where opgen has its split"
        report.add(lints.INVALID_VALUE, node, message, "write your own tiling, with `generate: {except: [tiling]}`")
        return None
    dtype = read_dtype(node, report, also=TILING_STRUCTS)
    if dtype and dtype not in FIELD_DTYPES:
        hint = f"use one of: {listing(FIELD_DTYPES)}"
        report.add(lints.INVALID_VALUE, node, f"tiling data cannot hold {dtype}", hint)
    return dtype


def _read_field(name: str, node: YamlNode, rules: RuleReader, report: Report) -> TilingField:
    check_identifier(name, node.label, report)
    if name in SPLIT_FIELDS:
        hint = "every tiling struct has that field: read it as it is, or choose another name"
        report.add(lints.DUPLICATE_NAME, node.label, f"`{name}` is a field of opgen's own split", hint)
    dtype = (_read_field_type(node["type"], report) if node["type"] else None) or "int64"
    length = node.get("length")
    if node["value"] and (dtype in TILING_STRUCTS or (length and dtype == "float32")):
        message = f"a rule cannot fill {'an array of floats' if dtype == 'float32' else f'a {dtype}'}"
        hint = "remove `value`, and set the field in the starter"
        report.add(lints.CONFLICTING_SETTINGS, node["value"], message, hint)
        return TilingField(name, dtype, length, None, "", node.label.position)
    want = Want.INTS if length else Want.FLOAT if dtype == "float32" else Want.INT
    value = rules.compile(node["value"] if node.is_map else node, want)
    return TilingField(name, dtype, length, value, node["doc"].text.strip(), node.label.position)


def _read_value(kind: str, node: YamlNode, report: Report) -> KeyValue | None:
    if kind in ("dtype", "format"):
        return read_dtype(node, report) if kind == "dtype" else read_format(node, report)
    number = scalars.to_int(node.text)
    if kind == "bool":
        truth = scalars.to_bool(node.text) if number is None else number
        if truth in (0, 1):
            return int(bool(truth))
        report.add(lints.WRONG_TYPE, node, f"`{node.text}` is not a bool", "write `true` or `false`")
    elif number is not None and 0 <= number < 2**32:
        return number
    else:
        report.add(lints.WRONG_TYPE, node, f"`{node.text}` is not a uint", "write an integer from 0 to 2^32 - 1")
    return None


def _read_values(kind: str, node: YamlNode, report: Report) -> tuple[KeyValue, ...]:
    values: dict[KeyValue, YamlNode] = {}
    for item in node.each():
        value = _read_value(kind, item, report)
        # A uint's place in the list is what the key stores, so a repeat cannot just be dropped.
        if value is not None and values.setdefault(value, item) is not item:
            report.add(lints.INVALID_VALUE, item, f"`{item.text}` is listed twice", "remove one of them", values[value])
    return tuple(values)


def _check_argument(argument: KeyArgument, node: YamlNode, report: Report) -> None:
    name = argument.name
    if node["bits"] and argument.type != "uint":
        message = f"a {argument.type} always takes {argument.bits} of the key's bits"
        report.add(lints.CONFLICTING_SETTINGS, node["bits"].label, message, "remove `bits`")
    is_rule_faulty = "value" in node and argument.value is None
    if node and "values" not in node and not (argument.values or argument.dtype_of or is_rule_faulty):
        report.add(lints.MISSING_KEY, node.label, f"`{name}` needs `values`", "list the values that have a kernel")
    if len(argument.values) > 2**argument.bits:
        message = f"{argument.bits} bits cannot tell {len(argument.values)} values apart"
        report.add(lints.CONFLICTING_SETTINGS, node["values"], message, "raise `bits`")
    for number in _constant_results(argument.value.tree) if argument.value and argument.values else ():
        if number not in map(argument.number, argument.values):
            hint = f"add it to `values`, or use one of: {listing(argument.values)}"
            report.add(lints.INVALID_VALUE, node["value"], f"`{name}` has no kernel for {number}", hint)


def _constant_results(node: tree.Node) -> list[int]:
    """The literals that a rule may give as they are."""
    if isinstance(node, tree.If):
        return [*_constant_results(node.then), *_constant_results(node.otherwise)]
    return [int(node.value)] if isinstance(node, tree.Const) else []


def _dtype_of(rule: Rule | None) -> tuple[str, str] | None:
    match rule and rule.tree:
        case tree.Operation(function="dtype_to_int", args=(tree.Field(name="dtype", port=tree.PortRef() as port),)):
            return port.side, port.name
    return None


def _read_argument(name: str, node: YamlNode, rules: RuleReader, report: Report) -> KeyArgument:
    check_identifier(name, node.label, report)
    kind = node.get("type", "uint")
    bits = {"uint": node.get("bits", _DEFAULT_BITS), "bool": 1}.get(kind, _DEFAULT_BITS)
    values = (0, 1) if kind == "bool" and "values" not in node else _read_values(kind, node["values"], report)
    value = rules.compile(node["value"], Want.INT)
    port = _dtype_of(value) if kind == "dtype" else None
    argument = KeyArgument(name, kind, bits, values, value, node["doc"].text.strip(), node.label.position, port)
    _check_argument(argument, node, report)
    return argument


def _read_choice(node: YamlNode, arguments: Mapping[str, KeyArgument], report: Report) -> KeyChoice:
    choice = {}
    for name, entry in node.items():
        if name not in arguments:
            report_unknown(name, entry.label, "an argument under `key`", arguments, report)
            continue
        argument = arguments[name]
        choice[name] = _read_values(argument.type, entry, report)
        for value in choice[name]:
            if argument.values and value not in argument.values:
                hint = f"use one of: {listing(argument.values)}"
                report.add(lints.INVALID_VALUE, entry, f"{value} is not among the `values` of `{name}`", hint)
    return choice


def read_tiling(node: YamlNode, rules: RuleReader, report: Report, port_names: Collection[str]) -> Tiling:
    for name, entry in node["key"].items():
        if name in GENERATED_PARAMETERS or name in port_names:
            message = f"`{name}` is also a parameter of the kernel's entry"
            report.add(lints.RESERVED_NAME, entry.label, message, "choose another name")
    key = {name: _read_argument(name, entry, rules, report) for name, entry in node["key"].items()}
    if (bits := sum(argument.bits for argument in key.values())) > _KEY_BITS:
        message = f"the key needs {bits} bits, and has {_KEY_BITS}"
        report.add(lints.CONFLICTING_SETTINGS, node["key"].label, message, "lower `bits`")
    if node.get("split") == "custom" and node["ub_scratch"]:
        message = "`ub_scratch` sizes the tiles of the element-wise split, but the split is custom"
        report.add(lints.CONFLICTING_SETTINGS, node["ub_scratch"].label, message, "remove one of them", node["split"])
    return Tiling(
        data=tuple(_read_field(name, entry, rules, report) for name, entry in node["data"].items()),
        key=tuple(key.values()),
        workspace=rules.compile(node["workspace"], Want.INT),
        select=tuple(_read_choice(entry, key, report) for entry in node["select"].each()),
        split=node.get("split"),
        ub_scratch=node.get("ub_scratch", 0),
        schedule=node.get("schedule", "normal"),
    )
