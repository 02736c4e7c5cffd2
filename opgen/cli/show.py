"""`opgen show`."""

from enum import Enum
from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, SpecPaths
from opgen.cli.output import print_findings


class ShowFormat(str, Enum):
    text = "text"
    json = "json"


def command(
    paths: SpecPaths = None,
    output_format: Annotated[
        ShowFormat, typer.Option("--format", case_sensitive=False, help="Tables, or an array of records.")
    ] = ShowFormat.text,
    config: ConfigOption = None,
) -> None:
    """Print operators with their rows and defaults resolved.

    A row is a combination of dtypes and formats that has a kernel. The text also lists each operator's files, and who
    owns them. The JSON records say what CANN's OpDef library makes of each generated def.
    """
    from opgen.commands.show import show
    from opgen.workspace.discovery import find_specs

    text, findings = show(find_specs(paths, config), as_json=output_format is ShowFormat.json)
    print(text, end="")
    print_findings(findings, err=True)
    raise typer.Exit(1 if any(finding.severity == "error" for finding in findings) else 0)
