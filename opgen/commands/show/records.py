"""An operator as the record that `opgen show` prints as JSON."""

import math
from collections.abc import Mapping, Sequence

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.flags import FLAGS
from opgen.cann.floats import to_float32
from opgen.codegen import support
from opgen.codegen.attr_values import plain_value
from opgen.codegen.job import File
from opgen.spec.model import Attr, AttrValue, Operator, Port, Row, SocSpec, Variable
from opgen.spec.model.frameworks import Defaults
from opgen.spec.onnx.mapping import sources


def operator_record(op: Operator, files: Sequence[File]) -> dict[str, object]:
    """What CANN's `OpDef` library resolves the generated def to, and the kinds of file that opgen writes."""
    private = [_attr_record(attr) for attr in op.attrs if attr.private]
    return {
        "folder": op.folder,
        "op": op.op,
        "attrs": [_attr_record(attr) for attr in op.public_attrs if ATTR_TYPES[attr.type].op_info],
        **({"private_attrs": private} if private else {}),
        "socs": {
            soc.name: {
                "config": soc_config(soc),
                "inputs": [_port_record(port, soc.rows) for port in soc.inputs],
                "outputs": [_port_record(port, soc.rows) for port in soc.outputs],
            }
            for soc in op.socs
        },
        **({"frameworks": frameworks} if (frameworks := _frameworks_record(op)) else {}),
        "generate": _kinds(op, files),
    }


def origin_settings(op: Operator, defaults: Defaults, formats: Mapping[str, str]) -> dict[str, dict[str, object]]:
    """`defaults` and `formats`, where the spec has them."""
    types = {attr.name: attr.type for attr in op.attrs}
    values = {
        name: None if value is None else _stored(value, "float" in types[name]) for name, value in defaults.items()
    }
    return {key: dict(section) for key, section in (("defaults", values), ("formats", formats)) if section}


def _frameworks_record(op: Operator) -> dict[str, object]:
    """In the spec's own keys, with every default."""
    record: dict[str, object] = {}
    if tensorflow := op.frameworks.tensorflow:
        names = {"op": tensorflow.ops, "attrs": tensorflow.sources(op.public_attrs, op.ports)}
        record["tensorflow"] = names | origin_settings(op, tensorflow.defaults, tensorflow.formats)
    if op.frameworks.onnx:
        record["onnx"] = [
            {
                "op": origin.op,
                "domain": origin.domain,
                "opsets": (origin.opsets[0], origin.opsets[-1]),
                "attrs": {attr.name: source for attr, source in sources(op, origin)},
                **origin_settings(op, origin.defaults, {}),
            }
            for origin in op.frameworks.onnx
        ]
    return record


def _attr_record(attr: Attr) -> dict[str, object]:
    record: dict[str, object] = {"name": attr.name, "type": ATTR_TYPES[attr.type].op_info, "required": attr.required}
    if attr.when_absent is not None:
        record["default"] = _stored(plain_value(attr.type, attr.when_absent), "float" in attr.type)
    return record


def _stored(value: AttrValue, is_float: bool) -> object:
    """CANN keeps floats as float32. JSON has no number for infinity or NaN, so those are text."""
    if isinstance(value, tuple):
        return [_stored(item, is_float) for item in value]
    if not is_float:
        return value
    rounded = to_float32(float(value))
    return rounded if math.isfinite(rounded) else str(rounded)


def soc_config(soc: SocSpec) -> dict[str, str]:
    """The SoC's entries in the op-info file."""
    flags = soc.config.flags
    known = {flag.op_info: str(flags[name]).lower() for name, flag in FLAGS.items() if name in flags}
    return {**known, **soc.config.extend}


def _port_record(port: Port, rows: Sequence[Row]) -> dict[str, object]:
    def column(variable: Variable | None) -> list[str]:
        return [row[variable.name] for row in rows] if variable else []

    return {
        "name": port.name,
        "kind": port.kind,
        "dtypes": column(port.dtype),
        "formats": column(port.format),
        "unknown_shape_formats": column(port.unknown_shape_format) or list(port.unknown_shape_list),
        "contiguous": port.contiguous,
        "value_depend": port.declared_value_depend,
    }


def _kinds(op: Operator, files: Sequence[File]) -> list[str]:
    """The kinds of file that opgen writes. Where every SoC has its binary.json, they are listed once, as `binary`."""
    kinds = [file.kind for file in files if file.kind != support.KIND]
    if all(f"binary/{soc.name}" in kinds for soc in op.socs):
        kinds = [kind.partition("/")[0] for kind in kinds]
    return list(dict.fromkeys(kinds))
