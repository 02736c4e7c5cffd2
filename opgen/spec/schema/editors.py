"""A schema as `opgen schema` prints it, for editors and other validators.

opgen reads each scalar as the type that its key expects, and keys and fixed words in any letter case. Other tools get
their types from a YAML library, and compare text exactly. So the printed schema also allows what such a library makes
of each spelling that opgen reads. Editors still offer only the usual one.

It refuses one thing that opgen reads: an unquoted `null` or `~` as text. A library gives the same for a key whose value
was forgotten, which is the likelier mistake.
"""

from collections.abc import Iterable

from opgen.spec.schema.parts import Schema, types_of


def _spellings(words: Iterable[str]) -> str:
    """A pattern for the words in any letter case, and with `-` for `_`. JSON Schema's patterns have no flags."""

    def either_case(letter: str) -> str:
        return "[-_]" if letter in "-_" else f"[{letter.lower()}{letter.upper()}]"

    return "|".join("".join(map(either_case, word)) for word in words)


_INTEGER = r"[+-]?(\d[\d_]*|0[xX][\da-fA-F_]+)"
# What a library leaves as text: a value in quotes, `yes` under YAML 1.2, or `1e-3` under YAML 1.1.
_READ_AS_TEXT = {
    "boolean": _spellings(("true", "false", "yes", "no", "on", "off")),
    "integer": _INTEGER,
    "number": rf"{_INTEGER}|[+-]?((\d[\d_]*\.?[\d_]*|\.\d[\d_]*)([eE][+-]?\d+)?|\.?({_spellings(('inf', 'nan'))}))",
}


def _whole(*patterns: str) -> str:
    return rf"^\s*({'|'.join(filter(None, patterns))})\s*$"


def _may_be_bare(schema: Schema) -> bool:
    """Whether its key may stand without a value, which opgen reads as an empty map or list."""
    types = types_of(schema)
    return "required" not in schema if "object" in types else types == ["array"] and "minItems" not in schema


def _with_any_words(schema: Schema) -> Schema:
    """For a schema with `enum`: also the other spellings of its words, and its bools and integers as text."""
    words = [str(word) for word in schema["enum"] if word is not None and not isinstance(word, bool)]
    pattern = _whole(_spellings(words), _READ_AS_TEXT["boolean"] if "boolean" in types_of(schema) else "")
    others = {keyword: value for keyword, value in schema.items() if keyword != "enum"}
    return others | {"anyOf": [{"enum": schema["enum"]}, {"type": "string", "pattern": pattern}]}


def _with_any_keys(schema: Schema, pointer: str) -> Schema:
    """For a map with fixed keys: also their other spellings, each of which refers to the usual one's schema."""
    patterns = {key: f"^(?!{key}$){_whole(_spellings([key]))}" for key in schema["properties"]}
    references = {pattern: {"$ref": f"{pointer}/properties/{key}"} for key, pattern in patterns.items()}
    result = schema | {"patternProperties": schema.get("patternProperties", {}) | references}
    if required := result.pop("required", None):
        # A key is required in its usual spelling, unless the map has it in another.
        result["allOf"] = [
            {"if": {"propertyNames": {"not": {"pattern": patterns[key]}}}, "then": {"required": [key]}}
            for key in required
        ]
    return result


def _loose_types(schema: Schema) -> Schema:
    """The keywords that let a scalar have any type that a library may give it."""
    types = types_of(schema)
    keywords: Schema = {}
    added = ["null"] if _may_be_bare(schema) else []
    if "string" not in types:
        if patterns := [_READ_AS_TEXT[name] for name in types if name in _READ_AS_TEXT]:
            added.append("string")
            keywords["pattern"] = _whole(*patterns)
    elif not {"integer", "number"} & {*types} and not {"enum", "then"} & schema.keys():
        # Free text, such as the name of a folder, may look like a number or a bool.
        added += ["number", "boolean"]
    return keywords | {"type": list(dict.fromkeys(types + added))} if added else keywords


def for_editors(schema: Schema, pointer: str = "#") -> Schema:
    """`pointer` is where `schema` lies in the whole document."""
    result = schema | _loose_types(schema)
    for keyword in ("items", "additionalProperties", "then"):
        if isinstance(schema.get(keyword), dict):
            result[keyword] = for_editors(schema[keyword], f"{pointer}/{keyword}")
    if "properties" in schema:
        children = schema["properties"].items()
        result["properties"] = {key: for_editors(child, f"{pointer}/properties/{key}") for key, child in children}
    if schema.get("additionalProperties") is False:
        result = _with_any_keys(result, pointer)
    return _with_any_words(result) if "enum" in schema else result
