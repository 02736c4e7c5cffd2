"""Arguments and options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer

from opgen.codegen.layouts import LAYOUTS

LAYOUT_CHOICE = f"How the files are laid out: {', '.join(LAYOUTS)}."


class Format(str, Enum):
    text = "text"
    json = "json"
    github = "github"
    sarif = "sarif"


def repeated(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


Texts = list[str] | None
SpecPaths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Specs, or folders of specs. Default: the project's.", show_default=False),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The settings to use, in place of the nearest opgen.yaml."),
]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print findings.")]
StrictOption = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
BaselineOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A file of accepted findings. Default: the nearest opgen-baseline.json."),
]
UpdateBaselineOption = Annotated[
    bool, typer.Option("--update-baseline", help="Accept what this run finds: write it to the baseline.")
]
TouchedOption = Annotated[
    bool,
    typer.Option("--touched", help="For commit hooks: check the whole project, and report on the files among PATH."),
]
NoCacheOption = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
OutOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The output folder. Default: the project's, or `generated`.")
]
LayoutOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"{LAYOUT_CHOICE} Default: the project's, or ops-math."),
]
