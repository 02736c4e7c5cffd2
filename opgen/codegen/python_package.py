"""The Python package of a project's PyTorch operators: one generated module, and the starters around it."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from opgen.codegen.comments import banner
from opgen.codegen.templates import BUILT_IN

PACKAGES = "python"
"""Holds the packages that opgen starts, and their setup.py."""

MODULE = "_operators.py"
IMPORT = "from ._operators import *"

_SOURCE = "the project's specs"


class Function(NamedTuple):
    """All that the package needs of one operator, small enough to cache."""

    name: str
    package: str
    """The package's folder, relative to the output folder."""
    text: str
    fake: str
    """The statement that registers its fake function, where the plugin can have no Meta function."""
    plugin: str
    """The plugin's source, relative to the output folder. Empty where the project's own build finds it."""


def _part(name: str) -> str:
    """Plain text and no template, so that a run which finds every spec in its cache never imports Jinja."""
    return (BUILT_IN / "python_package" / f"{name}.txt").read_text("utf-8")


def _list(name: str, items: Sequence[str]) -> str:
    return "\n".join([f"{name} = [", *(f"    {item!r}," for item in items), "]"])


def module(functions: Sequence[Function], license_header: str) -> str:
    functions = sorted(functions)
    fakes = [each.fake for each in functions if each.fake]
    plugins = [each.plugin for each in functions if each.plugin]
    standard = ["import builtins"] * bool(fakes)
    standard += ["from collections.abc import Sequence"] * any(": Sequence[" in each.text for each in functions)
    head = [
        '"""The project\'s PyTorch operators. The library that registers them must be loaded first."""',
        "from __future__ import annotations",
        "\n".join(standard),
        "import torch",
        _list("__all__", [each.name for each in functions]),
        "# What setup.py compiles.\n" + _list("_PLUGINS", plugins) if plugins else "",
        "_ops = torch.ops",
    ]
    parts = ["\n\n".join(filter(None, head)), *(each.text for each in functions)]
    parts += [_part("fake.py").strip(), "\n".join(fakes)] * bool(fakes)
    return banner(MODULE, license_header, _SOURCE, starter=False) + "\n\n\n".join(parts) + "\n\n"


def plugins_in(data: bytes) -> list[str]:
    """Those that a module on disk lists, read as setup.py reads them."""
    assignments = (each for each in ast.parse(data).body if isinstance(each, ast.Assign))
    lists = (each.value for each in assignments if ast.unparse(each.targets[0]) == "_PLUGINS")
    return [path for paths in lists for path in ast.literal_eval(paths)]


def starters(function: Function, license_header: str) -> dict[str, str]:
    """Those of the function's package, by their paths from the output folder."""
    paths = {"init.py": f"{function.package}/__init__.py"}
    if function.plugin:
        paths["setup.py"] = f"{PACKAGES}/setup.py"
    return {path: banner(path, license_header, _SOURCE, starter=True) + _part(part) for part, path in paths.items()}
