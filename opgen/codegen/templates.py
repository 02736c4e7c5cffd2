"""The Jinja environment. Templates lay out text; Python decides."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from opgen.codegen import cpp

if TYPE_CHECKING:
    from jinja2 import Environment

_PACKAGE = Path(__file__).parent.parent

# A wheel holds the templates inside the package; a checkout holds them beside it.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@cache
def environment(overrides: Path | None) -> "Environment":
    """A project's own templates come first. They run sandboxed, as `generate` executes nothing of the user's."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    kind = SandboxedEnvironment if overrides else Environment
    env = kind(
        loader=FileSystemLoader([overrides, BUILT_IN] if overrides else BUILT_IN, encoding="utf-8-sig"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    env.filters.update(string_literal=cpp.string_literal, ge_dtype=cpp.ge_dtype, ge_format=cpp.ge_format)
    env.globals["fill"] = cpp.fill
    return env
