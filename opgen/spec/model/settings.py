"""A project's settings, as `opgen.yaml` gives them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from opgen.spec.model.kinds import Selection


@dataclass(frozen=True)
class Settings:
    """Paths are already joined to `root`, the folder of `opgen.yaml`."""

    root: Path = Path()
    specs: tuple[Path, ...] = (Path("specs"),)
    out: Path = Path("generated")
    support: str = ""
    """The folder of the one copy of the support headers, relative to `out`. Empty where each operator has its own."""
    layout: str = "ops-math"
    license_header: str = ""
    """Plain text, without comment marks."""
    templates: Path | None = None
    ignore: frozenset[str] = frozenset()
    """Lint rules that are switched off."""
    generate: Selection = field(default_factory=Selection)
    """Applies where a spec's own `generate` does not decide."""
    readme_language: Literal["en", "zh"] = "en"
    torch_namespace: str = "opgen_ops"
