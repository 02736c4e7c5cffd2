"""`opgen explain`."""

from typing import Annotated

import typer


def command(
    rule: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="The name in a finding's brackets.", show_default=False)
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", hidden=True)] = False,
) -> None:
    """Describe a lint rule, or list them all."""
    from opgen.workspace.catalogue import explanation, overview, reference_page

    if rule:
        print(explanation(rule))
    else:
        print(reference_page() if markdown else overview())
