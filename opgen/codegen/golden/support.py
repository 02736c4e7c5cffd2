"""What makes a generated Python file stand alone: copies of the definitions that it uses, from opgen's own source."""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import opgen
from opgen.cann.socs import RENAMED
from opgen.codegen.cpp import fill
from opgen.rules.operations import TABLES
from opgen.runtime.values.printer import literal

SOURCES = (
    *("cann/floats.py", "rules/limits.py", "rules/errors.py", "rules/dims.py", "rules/operations.py"),
    *("runtime/values/support.py", "runtime/values/indexing.py", "runtime/values/any_numpy.py"),
)

_WITHOUT_DIMS = '''
class Dim:
    """An integer that is not known exactly. Only inference meets one."""
UNKNOWN = Dim()
'''


class _Definition(NamedTuple):
    text: str
    statement: ast.stmt | None = None
    origin: str | None = None
    """The module that it is imported from, which is empty for a module itself."""


@cache
def _globals_read(statement: ast.stmt | None) -> frozenset[str]:
    nodes = list(ast.walk(statement)) if statement else []
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return frozenset(name.id for name in names) - own


def _defined(source: str) -> Iterable[tuple[str, _Definition]]:
    lines = source.splitlines()
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                text = "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
                yield name, _Definition(text, statement)
            case ast.Import(names=[alias]) if not alias.asname:
                yield alias.name, _Definition("", origin="")
            case ast.ImportFrom(module=str(module)) if not module.startswith("opgen"):
                yield from ((alias.name, _Definition("", origin=module)) for alias in statement.names)


@cache
def _definitions() -> dict[str, _Definition]:
    """Read as text, since importing the modules would import NumPy."""
    found: dict[str, _Definition] = {}
    for path in SOURCES:
        found |= dict(_defined((Path(opgen.__file__).parent / path).read_text("utf-8")))
    found["Optional"] = _Definition("", origin="typing")
    for name, table in (*TABLES.items(), ("RENAMED", RENAMED)):
        items = (f"{literal(key)}: {literal(item)}" for key, item in table.items())
        found[name] = _Definition(fill(f"{name} = {{", items, "}", indent=4))
    return found | dict(_defined(_WITHOUT_DIMS))


def support_for(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The standard library's imports and the definitions that these globals need. An undefined name is a module."""
    needed = list(names)
    definitions = {name: _Definition("", origin="") for name in needed} | _definitions()
    for name in needed:
        needed += (_globals_read(definitions[name].statement) & definitions.keys()).difference(needed)
    origins = {name: origin for name in sorted(needed) if (origin := definitions[name].origin) is not None}
    imports = [f"import {name}" for name, origin in origins.items() if not origin]
    for module in sorted(set(origins.values()) - {""}):
        imports.append(f"from {module} import {', '.join(name for name in origins if origins[name] == module)}")
    return imports, [each.text for name, each in _definitions().items() if name in needed and each.text]
