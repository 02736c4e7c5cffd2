"""`opgen audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import ConfigOption, Format, FormatOption, StrictOption
from opgen.cli.output import report
from opgen.diagnostics.wording import counted
from opgen.workspace.errors import BadInput

if TYPE_CHECKING:
    from opgen.commands.audit import AuditResult


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Operator folders, folders above them, or files in them. Default: the current folder.",
            show_default=False,
        ),
    ] = None,
    output_format: FormatOption = Format.text,
    strict: StrictOption = False,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Findings to pass over. Default: the nearest opgen-baseline.json."),
    ] = None,
    update_baseline: Annotated[
        bool,
        typer.Option("--update-baseline", help="Accept the findings in these folders: write them to the baseline."),
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Find disagreements among hand-written operator files.

    Compares each def with its prototype, binary.json, ini, CMakeLists.txt and README. Needs no spec and no compiler.
    """
    from opgen.commands.audit import audit

    try:
        result = audit(paths or [Path()], config, baseline, update_baseline)
    except BadInput as error:
        report(error.findings, output_format)
    report(result.findings, output_format, strict, _summary(result))


def _summary(result: "AuditResult") -> str:
    lines = [f"{errors or '':>6}  {warnings or '':>8}  {rule}" for rule, errors, warnings in result.by_rule()]
    if lines:
        lines = ["errors  warnings  rule", *lines, ""]
    if result.fixed:
        lines.append(f"The baseline has {counted(result.fixed, 'fixed finding')}; --update-baseline removes them.")
    accepted = f" ({counted(result.accepted, 'finding')} in the baseline)" if result.accepted else ""
    return "\n".join([*lines, f"Audited {counted(result.folders, 'operator')}{accepted}"])
