"""Picks, from the source of the runtime's support functions, those that a golden.py needs."""

import re
from functools import cache
from pathlib import Path

from opgen.codegen.cpp import fill
from opgen.runtime import values
from opgen.runtime.values.functions import TABLES
from opgen.runtime.values.printer import literal

_DEFINITION = re.compile(r"^(?:def |class )?(_\w+)\b.*?(?=\n\n\n|\n\Z)", re.MULTILINE | re.DOTALL)
_PRIVATE_NAME = re.compile(r"_(?<![\w.]_)[A-Za-z]\w*")
_NOT_CODE = re.compile(r'''#.*|"""(?:\\.|[^"\\])*"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\'''')
_MODULES = ("copy", "functools", "importlib", "inspect", "math", "pathlib", "runpy")


@cache
def _definitions() -> dict[str, str]:
    """Read as text, since importing the module would import NumPy."""
    sources = [Path(values.__file__).with_name(name).read_text("utf-8") for name in ("support.py", "any_numpy.py")]
    tables = {
        name: fill(f"{name} = {{", (f"{literal(key)}: {literal(item)}" for key, item in table.items()), "}", indent=4)
        for name, table in TABLES.items()
    }
    return tables | {match[1]: match[0] for source in sources for match in _DEFINITION.finditer(source)}


@cache
def _closure(names: frozenset[str]) -> tuple[str, ...]:
    definitions = _definitions()
    needed = [name for name in names if name in definitions]
    for name in needed:
        needed += {used for used in _PRIVATE_NAME.findall(definitions[name]) if used in definitions} - set(needed)
    return tuple(text for name, text in definitions.items() if name in needed)


def support_for(code: str) -> tuple[str, ...]:
    """The definitions that the code uses, directly or not. Its strings hold users' words, and do not count."""
    return _closure(frozenset(_PRIVATE_NAME.findall(_NOT_CODE.sub("", code))))


def modules_for(code: str, support: tuple[str, ...]) -> list[str]:
    code = "".join((_NOT_CODE.sub("", code), *support))
    return [module for module in _MODULES if re.search(rf"{module}\.\w", code)]
