"""`opgen breaking`."""

from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, Format, FormatOption, SpecPaths, StrictOption
from opgen.cli.output import note, report
from opgen.diagnostics.wording import counted, listing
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
    from opgen.commands.breaking.kept import unseen_files
    from opgen.workspace.discovery import find_projects

    try:
        projects = find_projects(paths, config)
        findings = breaking(projects, against)
        unseen = unseen_files(projects, against)
    except BadInput as error:
        report(error.findings, output_format)
    count = sum(len(project.specs) for project in projects)
    if unseen.others:
        note(f"No spec shows {counted(len(unseen.others), 'hand-written file')}: {listing(unseen.others)}.")
    report([*findings, *unseen.findings], output_format, strict, f"Compared {counted(count, 'spec')} with {against}")
