"""Gives ports and attrs other names, wherever a spec's data mentions them. Prose stays as it is."""

import ast
from collections.abc import Callable, Iterator, Mapping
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
    *(f"{variant}/absent" for variant in _VARIANTS),
    "proto/symbols",
    "proto/promote/*",
    "opdef/hccl_groups",
)
_KEY_PATTERNS = [f"{binary}/variants/*/simplified_key" for binary in _BINARIES]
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
    """A port's list of formats is a variable that is named after it."""
    return {old + ending: new + ending for old, new in renames.items() for ending in ("", ".format")}


def _changed(data: Any, path: list[str], change: Callable[[Any], Any]) -> Any:
    if isinstance(data, list):
        return [_changed(item, path, change) for item in data]
    if not path:
        return change(data)
    if not isinstance(data, dict):
        return data
    return {key: _changed(item, path[1:], change) if path[0] in (key, "*") else item for key, item in data.items()}


def _free_names(node: ast.AST, bound: frozenset[str]) -> Iterator[tuple[ast.Name, frozenset[str]]]:
    """Those that are no function and no generator's variable, each with the variables that are in force there."""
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
    """A node's attrs are matched by name, so a renamed attr must say which it reads. `frameworks` has the new names."""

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


def renamed(document: Document, op: Operator, renames: Renames) -> Document:
    """`op` is what the document loads as. No new name may be in use, and no old one may mean two things."""
    names = with_formats(renames)

    def keys(data: Any) -> Any:
        return {names.get(key, key): item for key, item in data.items()} if isinstance(data, dict) else data

    def pattern(text: str) -> str:
        for old, new in names.items():
            text = text.replace(f"{{{old}}}", f"{{{new}}}")
        return text

    def for_text(change: Callable[[str], str]) -> Callable[[Any], Any]:
        return lambda data: change(data) if isinstance(data, str) else data

    for paths, change in (
        (_IN_KEYS, keys),
        (_IN_VALUES, for_text(lambda word: names.get(word, word))),
        (_KEY_PATTERNS, for_text(pattern)),
        (_RULES, for_text(lambda rule: _renamed_rule(rule, renames))),
    ):
        for path in paths:
            document = _changed(document, path.split("/"), change)
    if document.get("frameworks"):
        document["frameworks"] = _with_sources(document["frameworks"], op, renames)
    return document
