"""Builders for schemas. They use no `$ref`, which slows validation, and no `oneOf`, whose errors are vague."""

from collections.abc import Iterable
from typing import Any

from opgen.spec.model import KINDS

Schema = dict[str, Any]

VERSION = 1
MAX_NAMES = 256
INT64_MAX = 2**63 - 1


def types_of(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def text(description: str, examples: Iterable[str] = ()) -> Schema:
    """`examples` are offered by editors; they do not limit the value."""
    offered = list(examples)
    return {"description": description, "type": "string"} | ({"examples": offered} if offered else {})


def any_text(description: str) -> Schema:
    """Text that editors must also accept where it looks like a number or a bool."""
    return {"description": description, "type": ["string", "number", "boolean"]}


def flag(description: str) -> Schema:
    return {"description": description, "type": "boolean"}


def integer(description: str, minimum: int = 0, maximum: int = INT64_MAX) -> Schema:
    return {"description": description, "type": "integer", "minimum": minimum, "maximum": maximum}


def word(description: str, *words: str) -> Schema:
    return {"description": description, "type": "string", "enum": list(words)}


def record(description: str, properties: dict[str, Schema], required: Iterable[str] = ()) -> Schema:
    """A map with fixed keys."""
    schema = {"description": description, "type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": list(required)} if required else {})


def named(description: str, value: Schema, most: int | None = MAX_NAMES) -> Schema:
    """A map whose keys are the user's."""
    schema = {"description": description, "type": "object", "additionalProperties": value}
    return schema | ({"maxProperties": most} if most else {})


def list_of(description: str, item: Schema, *, may_be_empty: bool = False) -> Schema:
    return {"description": description, "type": "array", "items": item} | ({} if may_be_empty else {"minItems": 1})


def either(description: str, *choices: Schema) -> Schema:
    """Any one of several schemas, which must be of different types."""
    merged = {keyword: value for choice in choices for keyword, value in choice.items()}
    return merged | {"description": description, "type": [name for choice in choices for name in types_of(choice)]}


def one_or_more(description: str, item: Schema) -> Schema:
    schema = either(description, item, list_of(description, item))
    if "enum" in item:
        # Unlike other keywords, `enum` would also apply to the list.
        schema |= {"if": {"type": "string"}, "then": {"enum": schema.pop("enum")}}
    return schema


def attr_value(description: str) -> Schema:
    return either(description, any_text(description), {"type": "array"})


def document(title: str, schema: Schema) -> Schema:
    version = integer(f"The version of this file's format. Absent means {VERSION}.", VERSION, VERSION)
    return (
        {"$schema": "http://json-schema.org/draft-07/schema#", "title": title}
        | schema
        | {
            "properties": {"version": version, **schema["properties"]},
            "patternProperties": {"^x-": {"description": "Free for your own use, such as holding anchors."}},
        }
    )


def _kinds(description: str) -> Schema:
    kind = text("A kind of file, or `binary/<soc>` for the binary.json of one SoC.", KINDS)
    return either(description, kind, list_of(description, kind, may_be_empty=True))


SELECTION = record(
    "The kinds of file that opgen writes. It never writes one that is left out, even if the file is missing.",
    {
        "only": _kinds("Write just these kinds."),
        "except": _kinds("Leave these kinds out."),
        "also": _kinds("Add kinds that the layout writes only on request, such as `op_api`."),
        "graph_infer_in": word(
            "The folder for dtype inference. `op_host` puts it beside shape inference. Default: the layout's.",
            *("op_graph", "op_host"),
        ),
    },
)
