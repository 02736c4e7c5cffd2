"""`opgen audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import BaselineOption, ConfigOption, Format, FormatOption, StrictOption, UpdateBaselineOption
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
    baseline: BaselineOption = None,
    update_baseline: UpdateBaselineOption = False,
    config: ConfigOption = None,
) -> None:
    """Find disagreements among hand-written operator files.

    Compares each def with its prototype, binary.json, ini, CMakeLists.txt, README and code, and with the repo's
    lists of operators. Needs no spec and no compiler.
    """
    from opgen.commands.audit import audit
    from opgen.commands.baseline import BaselineChoice

    try:
        result = audit(paths or [Path()], config, BaselineChoice(baseline, update_baseline))
    except BadInput as error:
        report(error.findings, output_format)
    report(result.findings, output_format, strict, _summary(result))


def _summary(result: "AuditResult") -> str:
    lines = [f"{errors or '':>6}  {warnings or '':>8}  {rule}" for rule, errors, warnings in result.by_rule()]
    if lines:
        lines = ["errors  warnings  rule", *lines, ""]
    return "\n".join([*lines, result.sifted.summary(f"Audited {counted(result.operators, 'operator')}")])
