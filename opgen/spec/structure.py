"""Checks a document against a JSON Schema. What is refused is marked broken, so that later checks can trust the rest.

The schemas use `type` lists instead of `oneOf`, so each value has one schema, which also says how to read a scalar.
"""

from collections.abc import Callable
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from opgen.diagnostics import did_you_mean, listing
from opgen.diagnostics.wording import closest
from opgen.spec import lints, scalars
from opgen.spec.nodes import YamlNode
from opgen.spec.report import Report
from opgen.spec.schema.parts import Schema, types_of

_READERS: dict[str, Callable[[str], object]] = {
    "boolean": scalars.to_bool,
    "integer": scalars.to_int,
    "number": scalars.to_number,
}
_TYPE_NAMES = {
    "object": "a map",
    "array": "a list",
    "string": "text",
    "boolean": "true or false",
    "integer": "an integer",
    "number": "a number",
}
_ANYTHING: Schema = {}

# Keys that people expect. The closest spelling would mislead them: `formula` is not `format`.
_HABITS = {
    **dict.fromkeys(("formula", "expr", "expression", "compute"), "value"),
    **dict.fromkeys(("outputs", "expected"), "expect"),
    "values": "data",
}


def _typed_scalar(node: YamlNode, schema: Schema) -> object:
    types = types_of(schema)
    if not node.style and node.text in scalars.NULLS:
        if "null" in types:
            return None
        if "object" in types or types == ["array"]:
            return {} if "object" in types else []
        if not node.text:
            return None
    for name in types:
        if name in _READERS and (value := _READERS[name](node.text)) is not None:
            return value
    for word in schema.get("then", schema).get("enum", ()):
        if isinstance(word, str) and scalars.to_word(word) == scalars.to_word(node.text):
            return word
    return node.text


def _is_cut_at_comma(previous: YamlNode | None, value: YamlNode) -> bool:
    """In `{doc: a, b}`, YAML reads `b` as a key without a value."""
    if previous is None or not value.in_flow or value.text or value.style:
        return False
    return value.value == "" and bool(previous.text) and not previous.style


def _as_usual(name: str, known: dict[str, Schema]) -> str:
    return _HABITS[name] if _HABITS.get(name) in known else name


def _is_shape_of_input(name: str, known: dict[str, Schema]) -> bool:
    return name == "shape" and "sample" in known


def _key_hint(name: str, known: dict[str, Schema]) -> str:
    if ":" in name:
        return "put a space after the `:`"
    if _is_shape_of_input(name, known):
        return "an input takes any shape: limit it under `checks`, as in `x.rank == 2`"
    owners = [key for key, schema in known.items() if scalars.to_word(name) in schema.get("enum", ())]
    return f"write `{owners[0]}: {scalars.to_word(name)}`" if owners else did_you_mean(_as_usual(name, known), known)


def _meant_key(name: str, value: YamlNode, parent: YamlNode, schema: Schema, report: Report) -> str | None:
    """Reports an unknown key. The key that was probably meant takes its place, so that its value is checked too."""
    known = schema["properties"]
    reported = report.add(lints.UNKNOWN_KEY, value.label, f"`{name}` is not a key here", _key_hint(name, known))
    value.broken = value.broken or ":" in name
    meant = closest(_as_usual(name.partition(":")[0], known), known, cutoff=0.75)
    return meant if reported and meant is not None and meant not in parent else None


def _typed_map(node: YamlNode, schema: Schema, report: Report) -> dict[str, YamlNode]:
    known, others = schema.get("properties", {}), schema.get("additionalProperties", _ANYTHING)
    entries: dict[str, YamlNode] = {}
    previous = None
    for name, value in node.items():
        key = name if name in known or others is not False else scalars.to_word(name)
        if key not in known and others is False:
            if "patternProperties" in schema and name.startswith("x-"):
                continue
            if previous is not None and _is_cut_at_comma(previous, value):
                message = f"the value of `{previous.label.text}` is cut at a comma"
                report.add(lints.UNQUOTED_COMMA, previous, message, "quote it: inside `{...}` a comma ends the value")
                previous.broken = True
                continue
            meant = _meant_key(name, value, node, schema, report)
            if meant is None or meant in entries:
                continue
            key = meant
        if key in entries:
            report.add(lints.DUPLICATE_KEY, value.label, f"`{key}` is given twice", "remove one", entries[key].label)
            continue
        previous = entries[key] = _typed(value, known.get(key, others), report)
    return entries


def _typed(node: YamlNode, schema: Schema, report: Report) -> YamlNode:
    """A copy with aliases expanded, keys and words in their own letter case, and scalars of their key's type."""
    value: object
    if isinstance(node.value, dict):
        value = _typed_map(node, schema, report)
    elif isinstance(node.value, list):
        value = [_typed(item, schema.get("items", _ANYTHING), report) for item in node.value]
    else:
        value = _typed_scalar(node, schema)
    place = (node.path, node.line, node.column, node.length)
    return YamlNode(value, *place, node.text, node.style, node.in_flow, node.key, node.broken)


def _plain(node: YamlNode) -> Any:
    if isinstance(node.value, dict):
        return {key: _plain(value) for key, value in node.value.items()}
    if isinstance(node.value, list):
        return [_plain(item) for item in node.value]
    return node.value


def _how_to_write(schema: Schema) -> str:
    """For a value of the wrong form. Empty where the key's description says more."""
    types = types_of(schema)
    if types == ["string"]:
        return "quote text that holds `: ` or starts with a bracket; in a rule, write a shape as a tuple: `(2, 3)`"
    if "integer" in types and "object" in types:
        return ""
    if "array" in types:
        return "write a list as `[a, b]`, or start each item on its own line with `- `"
    if "object" in types and "properties" in schema:
        keys = schema.get("required") or list(schema["properties"])[:1]
        return f"name each setting, as in `{{{listing(f'{key}: ...' for key in keys)}}}`"
    return "write each entry as `name: ...`, without brackets or a dash" if "object" in types else ""


def _report_wrong_type(node: YamlNode, subject: str, schema: Schema, report: Report) -> None:
    wanted = " or ".join(_TYPE_NAMES[name] for name in types_of(schema) if name != "null")
    hint = schema.get("description", f"write {wanted}")
    if node.value is None:
        report.add(lints.WRONG_TYPE, node.label, f"{subject} has no value, and needs {wanted}", hint)
        return
    got = "a map" if node.is_map else "a list" if node.is_list else f"`{node.text}`"
    report.add(lints.WRONG_TYPE, node, f"{subject} must be {wanted}, not {got}", _how_to_write(schema) or hint)


def _report_error(error: ValidationError, node: YamlNode, subject: str, report: Report) -> None:
    schema: Any = error.schema
    keyword, bound = error.validator, error.validator_value
    if keyword == "required":
        for name in schema["required"]:
            if name not in node:
                hint = f"add `{name}`: {schema['properties'][name]['description']}"
                report.add(lints.MISSING_KEY, node.label, f"{subject} needs `{name}`", hint)
        return
    if keyword == "type" or (isinstance(node.value, dict | list) and keyword == "enum"):
        _report_wrong_type(node, subject, schema, report)
    elif keyword == "enum":
        words = [word for word in schema["enum"] if isinstance(word, str)]
        message = f"{subject} cannot be `{node.text}`"
        report.add(lints.INVALID_VALUE, node, message, did_you_mean(node.text, words, f"use one of: {listing(words)}"))
    elif keyword == "maxProperties":
        report.add(lints.LIMIT_EXCEEDED, node.label, f"{subject} has more than {bound} entries", "split the operator")
    elif keyword in ("minimum", "maximum"):
        side = "at least" if keyword == "minimum" else "at most"
        report.add(
            lints.INVALID_VALUE, node, f"{subject} must be {side} {bound}", schema.get("description", "change it")
        )
    elif keyword == "maxItems" or (keyword == "minItems" and bound != 1):
        message = f"{subject} needs {bound} items, not {len(node.value)}"
        report.add(lints.INVALID_VALUE, node, message, schema.get("description", "change it"))
    else:
        report.add(lints.INVALID_VALUE, node.label, f"{subject} is empty", "give it an entry, or remove it")
    node.broken = True


def check_structure(root: YamlNode, schema: Schema, report: Report) -> YamlNode:
    typed = _typed(root, schema, report)
    for error in Draft7Validator(schema).iter_errors(_plain(typed)):
        node, subject = typed, "the file"
        for step in error.absolute_path:
            node = node.value[step]
            subject = f"`{step}`" if isinstance(step, str) else f"an item of {subject}"
        if node:
            _report_error(error, node, subject, report)
    return typed
