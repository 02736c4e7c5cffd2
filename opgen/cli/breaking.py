"""`opgen breaking`."""

from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, Format, FormatOption, SpecPaths, StrictOption
from opgen.cli.output import report
from opgen.diagnostics.wording import counted
from opgen.workspace.errors import BadInput


def command(
    against: Annotated[
        str,
        typer.Option(metavar="REF", help="A git ref, or a folder that holds the earlier specs.", show_default=False),
    ],
    paths: SpecPaths = None,
    output_format: FormatOption = Format.text,
    strict: StrictOption = False,
    config: ConfigOption = None,
) -> None:
    """Report changes that break saved graphs or callers.

    Compares the specs as they are on disk with an earlier version. Appending an optional input or attr is safe, and
    so is adding a dtype, a row, a SoC or an operator.
    """
    from opgen.commands.breaking.check import breaking
    from opgen.workspace.discovery import find_projects

    try:
        projects = find_projects(paths, config)
        findings = breaking(projects, against)
    except BadInput as error:
        report(error.findings, output_format)
    count = sum(len(project.specs) for project in projects)
    report(findings, output_format, strict, f"Compared {counted(count, 'spec')} with {against}")
