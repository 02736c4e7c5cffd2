"""`opgen init`."""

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
    """Start a project: opgen.yaml and a folder for specs. With the layout msopgen, its build too."""
    from opgen.commands.scaffold import init_project

    for path in init_project(folder, out, layout):
        print(f"created  {path}")
    where = "" if folder.samefile(".") else f", in {folder}"
    note(f"Next{where}: `opgen new MyOp` starts a spec, and `opgen import PATH` makes specs of existing operators.")
