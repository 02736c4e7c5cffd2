"""Gives ports and attrs other names, wherever a spec's data mentions them. Prose stays as it is."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from opgen.rules.syntax import RuleText, spelt_in_rules
from opgen.spec.model import Operator
from opgen.spec.onnx.mapping import sources
from opgen.spec.write import Document

Renames = Mapping[str, str]
"""The new name for each old one."""

# In a path, `*` is any key. A list stands for each of its items.
_BINARIES = ("binary", "socs/*/binary")
_VARIANTS = [f"{binary}/{each}" for binary in _BINARIES for each in ("variants/*", "files/*/with")]
_ABSENT = [f"{variant}/absent" for variant in _VARIANTS]
_ROWS = ("rows", "socs/*/rows", "opdef/own_ports")
_PORTS = ("inputs", "outputs", "socs/*/inputs", "socs/*/outputs")
_IN_KEYS = (
    *_PORTS,
    *_ROWS,
    "attrs",
    "proto/promote",
    *(f"{binary}/{key}" for binary in _BINARIES for key in ("ports", "attrs", "files/*")),
    *(f"{variant}/attrs" for variant in _VARIANTS),
    *(f"frameworks/*/{key}" for key in ("attrs", "defaults", "formats")),
    *(f"cases/*/{key}" for key in ("inputs", "attrs", "output_dtypes", "expect")),
)
_NAMING_SETTINGS = ("dtype", "format", "unknown_shape_format", "bin_query_dtype", "bin_query_format", "scalar_to")
_IN_VALUES = (
    *(f"{ports}/*/{key}" for ports in _PORTS for key in (*_NAMING_SETTINGS, "follow", "follow/port")),
    *(f"{rows}/*" for rows in _ROWS),
    *_ABSENT,
    "proto/symbols",
    "proto/promote/*",
    "opdef/hccl_groups",
)
_KEY_PATTERNS = [f"{binary}/variants/*/simplified_key" for binary in _BINARIES]
_PLACEHOLDER = re.compile(r"(?<=\{)[\w.]+(?=\})")
_RULES = (
    *(f"outputs/*/{key}" for key in ("shape", "max_shape", "dtype_from", "value")),
    "inputs/*/sample/range",
    "let/*",
    "checks",
    "checks/rule",
    "tiling/data/*",
    "tiling/data/*/value",
    "tiling/key/*/value",
    "tiling/workspace",
)


def with_formats(renames: Renames) -> dict[str, str]:
    """Adds `<port>.format`, the variable that a port's own list of formats declares."""
    return {old + ending: new + ending for old, new in renames.items() for ending in ("", ".format")}


def _changed(data: Any, path: list[str], change: Callable[[Any], Any]) -> Any:
    """The data with `change` applied to all that the path matches."""
    if isinstance(data, list):
        return [_changed(item, path, change) for item in data]
    if not path:
        return change(data)
    if not isinstance(data, dict):
        return data
    return {key: _changed(item, path[1:], change) if path[0] in (key, "*") else item for key, item in data.items()}


def _free_names(node: ast.AST, bound: frozenset[str]) -> Iterator[tuple[ast.Name, frozenset[str]]]:
    """The names in a rule that may be ports or attrs, each with the generators' variables that are in force there."""
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node, bound
    elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        children.remove(node.func)
    elif isinstance(node, ast.GeneratorExp | ast.ListComp):
        children = [node.elt]
        for loop in node.generators:
            yield from _free_names(loop.iter, bound)
            bound |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
            children += loop.ifs
    for child in children:
        yield from _free_names(child, bound)


def _renamed_rule(text: str, renames: Renames) -> str:
    """Where a generator's variable would hide the new name, the old one stays, for the loader to report."""
    names = {spelt_in_rules(old): spelt_in_rules(new) for old, new in renames.items()}
    source = RuleText(text)
    found = (
        (*source.span(node), names[node.id])
        for node, bound in _free_names(source.parse(()), frozenset())
        if node.id in names and names[node.id] not in bound
    )
    for start, end, new in sorted(found, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _with_sources(frameworks: Document, op: Operator, renames: Renames) -> Document:
    """Keeps each renamed attr reading the same attr of a framework's node, which by default it finds by its own name.

    `frameworks` has the new names already, and `op` the old ones.
    """

    def kept(origin: Any, read: Mapping[str, str]) -> Any:
        named = origin.get("attrs") or {} if isinstance(origin, dict) else {}
        attrs = named | {new: read[old] for old, new in renames.items() if old in read}
        attrs = {name: source for name, source in attrs.items() if name != source or name not in renames.values()}
        if attrs == named:
            return origin
        entries = (origin if isinstance(origin, dict) else {"op": origin}) | {"attrs": attrs}
        return {key: value for key, value in entries.items() if key != "attrs" or value}

    result = dict(frameworks)
    if tensorflow := op.frameworks.tensorflow:
        result["tensorflow"] = kept(result["tensorflow"], tensorflow.sources(op.public_attrs, ()))
    if op.frameworks.onnx:
        is_list = isinstance(result["onnx"], list)
        pairs = zip(result["onnx"] if is_list else [result["onnx"]], op.frameworks.onnx, strict=True)
        origins = [kept(each, {attr.name: source for attr, source in sources(op, origin)}) for each, origin in pairs]
        result["onnx"] = origins if is_list else origins[0]
    return result


def _with_new_keys(document: Document, paths: Iterable[str], names: Renames) -> Document:
    def keys(data: Any) -> Any:
        return {names.get(key, key): item for key, item in data.items()} if isinstance(data, dict) else data

    for path in paths:
        document = _changed(document, path.split("/"), keys)
    return document


def _with_new_texts(document: Document, paths: Iterable[str], change: Callable[[str], str]) -> Document:
    for path in paths:
        document = _changed(document, path.split("/"), lambda data: change(data) if isinstance(data, str) else data)
    return document


def renamed(document: Document, op: Operator, renames: Renames) -> Document:
    """`op` is what the document loads as. Each old name must mean one thing, and so must each new one afterwards."""
    names = with_formats(renames)

    def pattern(text: str) -> str:
        return _PLACEHOLDER.sub(lambda name: names.get(name[0], name[0]), text)

    document = _with_new_keys(document, _IN_KEYS, names)
    document = _with_new_texts(document, _IN_VALUES, lambda word: names.get(word, word))
    document = _with_new_texts(document, _KEY_PATTERNS, pattern)
    document = _with_new_texts(document, _RULES, lambda rule: _renamed_rule(rule, renames))
    if document.get("frameworks"):
        document["frameworks"] = _with_sources(document["frameworks"], op, renames)
    return document


def renamed_by_side(document: Document, inputs: Renames, outputs: Renames) -> Document:
    """Renames inputs and outputs apart, since an in-place output has the name of an input.

    It changes the ports' keys, the rules and the cases. Variables, rows and settings are left to the caller.
    """
    # In a rule, an in-place output's name means the input.
    in_rules = {old: new for old, new in outputs.items() if old not in (document.get("inputs") or ())} | dict(inputs)
    document = _with_new_keys(document, ("inputs", "cases/*/inputs"), inputs)
    document = _with_new_keys(document, ("outputs", "cases/*/output_dtypes", "cases/*/expect"), outputs)
    document = _with_new_texts(document, _ABSENT, lambda word: inputs.get(word, word))
    return _with_new_texts(document, _RULES, lambda rule: _renamed_rule(rule, in_rules))
