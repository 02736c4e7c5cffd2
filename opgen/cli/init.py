"""`opgen init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import LAYOUT_CHOICE
from opgen.cli.output import note


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The project's top folder.")] = Path(),
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where operators go; `.` in an operator repo. Default: generated, or `.` for msopgen."
        ),
    ] = None,
    layout: Annotated[str | None, typer.Option(metavar="NAME", help=f"{LAYOUT_CHOICE} Default: ops-math.")] = None,
) -> None:
    """Start a project: opgen.yaml and a folder for specs.

    For a project that builds its own installer and Python package, give --layout msopgen, which also writes build.sh
    and the CMake files. The other layouts yield operator folders for an existing repo of that kind to build.
    """
    from opgen.commands.scaffold import init_project

    for path in init_project(folder, out, layout):
        print(f"created  {path}")
    first = "" if folder.samefile(".") else f"`cd {shlex.quote(str(folder))}`. There "
    note(f"Next: {first}`opgen new MyOp` starts a spec, and `opgen import PATH` makes specs of existing operators.")
