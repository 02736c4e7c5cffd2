"""A schema as `opgen schema` prints it, for editors and other validators.

opgen reads each scalar as the type that its key expects. Other tools get their types from a YAML library, before they
look at the schema. So the printed schema also allows what such a library makes of the ordinary ways to write a value.
"""

from opgen.spec.schema.parts import Schema, types_of

_READ_AS_TEXT = {
    # YAML 1.1 knows these words, and YAML 1.2, which editors follow, does not.
    "boolean": "yes|no|on|off",
    # YAML 1.1, which PyYAML follows, takes `1e-3` for text.
    "number": r"[+-]?(\d+\.?\d*|\.\d+)[eE][+-]?\d+",
}


def _may_be_bare(schema: Schema) -> bool:
    """Whether its key may stand without a value, which opgen reads as an empty map or list."""
    types = types_of(schema)
    return "required" not in schema if "object" in types else types == ["array"] and "minItems" not in schema


def for_editors(schema: Schema) -> Schema:
    result = dict(schema)
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            result[keyword] = for_editors(schema[keyword])
    if "properties" in schema:
        result["properties"] = {key: for_editors(child) for key, child in schema["properties"].items()}

    types = types_of(schema)
    added = ["null"] if _may_be_bare(schema) else []
    if "string" not in types:
        if patterns := [_READ_AS_TEXT[name] for name in types if name in _READ_AS_TEXT]:
            added.append("string")
            result["pattern"] = f"^({'|'.join(patterns)})$"
    elif not {"integer", "number"} & {*types} and not {"enum", "then", "examples"} & schema.keys():
        # Free text, such as the name of a folder, may look like a number.
        added.append("number")
    return result | {"type": list(dict.fromkeys(types + added))} if added else result
