"""`opgen new`."""

from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import ConfigOption
from opgen.cli.output import note


def command(
    op: Annotated[
        str,
        typer.Argument(
            metavar="OP", help="The op type, such as MyOp. Its spec is then my_op.yaml.", show_default=False
        ),
    ],
    category: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The folder above the operator's own. Default: one that the layout builds."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Start a spec, from a small operator that works."""
    from opgen.commands.scaffold import new_spec
    from opgen.workspace.settings import SETTINGS_NAME, settings_file_for

    print(f"created  {new_spec(op, category, config)}")
    if settings_file_for(Path(), config) is None:
        note(
            f"note: there is no {SETTINGS_NAME} in or above this folder, so the default settings apply. "
            "If the spec is meant for a project elsewhere, move it there."
        )
    note("Next: edit it, then run `opgen lint`, `opgen test` and `opgen generate`.")
