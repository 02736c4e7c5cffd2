"""Recognises a valid document without jsonschema, whose import alone is a quarter of a one-spec run.

It only ever accepts. Whatever it is not sure of, such as a keyword that it does not know, is left to jsonschema.
"""

import re
from collections.abc import Callable
from typing import Any

from opgen.spec.schema.parts import Schema, types_of

_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}
_ANNOTATIONS = frozenset(("$schema", "title", "description", "examples"))


def _has_type(value: Any, schema: Schema) -> bool:
    types = types_of(schema)
    return _TYPES[type(value)] in types or (type(value) is int and "number" in types)


def _entries_conform(value: dict[str, Any], schema: Schema) -> bool:
    known = schema["properties"]
    return all(surely_conforms(entry, known[key]) for key, entry in value.items() if key in known)


def _other_entries_conform(value: dict[str, Any], schema: Schema) -> bool:
    known, others = schema.get("properties", ()), schema["additionalProperties"]
    return all(isinstance(others, dict) and surely_conforms(value[key], others) for key in value if key not in known)


# By keyword: the values that it applies to, and its test.
_KEYWORDS: dict[str, tuple[type | tuple[type, ...], Callable[[Any, Schema], bool]]] = {
    "type": (object, _has_type),
    "enum": (object, lambda value, schema: any(type(word) is type(value) and word == value for word in schema["enum"])),
    "minimum": ((int, float), lambda value, schema: value >= schema["minimum"]),
    "maximum": ((int, float), lambda value, schema: value <= schema["maximum"]),
    "items": (list, lambda value, schema: all(surely_conforms(item, schema["items"]) for item in value)),
    "minItems": (list, lambda value, schema: len(value) >= schema["minItems"]),
    "properties": (dict, _entries_conform),
    "additionalProperties": (dict, _other_entries_conform),
    "patternProperties": (
        dict,
        lambda value, schema: not any(re.search(each, key) for each in schema["patternProperties"] for key in value),
    ),
    "propertyNames": (dict, lambda value, schema: all(surely_conforms(key, schema["propertyNames"]) for key in value)),
    "required": (dict, lambda value, schema: all(key in value for key in schema["required"])),
    "maxProperties": (dict, lambda value, schema: len(value) <= schema["maxProperties"]),
    # The one condition that the schemas use, so `then` applies to text alone.
    "if": (object, lambda value, schema: schema["if"] == {"type": "string"}),
    "then": (str, lambda value, schema: surely_conforms(value, schema["then"])),
}


def surely_conforms(value: Any, schema: Schema) -> bool:
    """True only where a draft 7 validator finds no error in `value`, which is plain JSON data."""
    for keyword in schema:
        if keyword in _KEYWORDS:
            applies_to, holds = _KEYWORDS[keyword]
            if isinstance(value, applies_to) and not holds(value, schema):
                return False
        elif keyword not in _ANNOTATIONS:
            return False
    return True
