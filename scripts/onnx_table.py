"""Prints opgen/spec/onnx/operators.json from the installed `onnx`: python scripts/onnx_table.py > that file."""

import json

import numpy as np
import onnx

# A hint to the memory planners of opset 1, with no effect on a result.
WITHOUT_EFFECT = {"consumed_inputs"}


def plain(value):
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value.decode() if isinstance(value, bytes) else value


def attr_record(attr):
    record = {"type": attr.type.name.lower()} | ({"required": True} if attr.required else {})
    if attr.default_value.type:
        record["default"] = plain(onnx.helper.get_attribute_value(attr.default_value))
    return record


def table():
    """For each operator, the opsets in which its attrs or the number of its inputs changed."""
    operators = {}
    schemas = (schema for schema in onnx.defs.get_all_schemas_with_history() if not schema.domain)
    for schema in sorted(schemas, key=lambda schema: (schema.name, schema.since_version)):
        attrs = {
            name: attr_record(attr) for name, attr in sorted(schema.attributes.items()) if name not in WITHOUT_EFFECT
        }
        record = {"inputs": [schema.min_input, schema.max_input], "attrs": attrs}
        versions = operators.setdefault(schema.name, {})
        if record != next(reversed(versions.values()), None):
            versions[str(schema.since_version)] = record
    return operators


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(versions)}" for name, versions in table().items()]
    print(f'{{"last_opset": {onnx.defs.onnx_opset_version()}, "operators": {{\n' + ",\n".join(lines) + "\n}}")
