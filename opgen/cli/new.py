"""`opgen new`."""

from typing import Annotated

import typer

from opgen.cli.options import ConfigOption
from opgen.cli.output import note


def command(
    op: Annotated[str, typer.Argument(metavar="OP", help="The op type, such as MyOp.", show_default=False)],
    category: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The folder above the operator's own. Default: one that the layout builds."),
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Start a spec, from a small operator that works."""
    from opgen.commands.scaffold import new_spec

    print(f"created  {new_spec(op, category, config)}")
    note("Next: edit it, then run `opgen lint`, `opgen test` and `opgen generate`.")
