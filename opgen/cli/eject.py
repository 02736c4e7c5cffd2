"""`opgen eject`."""

from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, LayoutOption, OutOption
from opgen.cli.output import note
from opgen.workspace.errors import CannotRun


def command(
    kind: Annotated[
        str,
        typer.Argument(metavar="KIND", help="A kind of file, such as kernel or tiling. `opgen show SPEC` lists them."),
    ],
    spec: Annotated[Path, typer.Argument(metavar="SPEC", help="The operator's spec.")],
    out: OutOption = None,
    layout: LayoutOption = None,
    config: ConfigOption = None,
) -> None:
    """Make an operator's generated files of one kind yours.

    Use it to tune generated code by hand. Only the comments that mark the files as generated change. From then on
    opgen neither writes nor removes them, keeps what they depend on, and still tests them. To take it back, delete
    them and run `opgen generate`.
    """
    from opgen.commands.eject import eject, kind_named
    from opgen.workspace.discovery import find_projects
    from opgen.workspace.files import shown

    chosen = kind_named(kind)
    specs = [each for project in find_projects([spec], config, out=out, layout=layout) for each in project.specs]
    if len(specs) != 1 or not spec.samefile(specs[0].path):
        raise CannotRun(f"{spec}: this is not a spec", "name the spec of one operator")
    plan = eject(specs[0], chosen)
    for path in plan.kept:
        print(f"{'ejected':<8} {shown(path)}")
    state = "are now yours" if plan.changes else "were yours already"
    note(f"These files {state}. To get generated ones again, delete them and run `opgen generate`.")
