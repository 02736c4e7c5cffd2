"""What commands print. Results go to standard output, and remarks about the run to standard error."""

import os
import sys
from collections import Counter
from collections.abc import Iterable
from typing import NoReturn

import typer

from opgen.cli.options import Format
from opgen.diagnostics import Finding
from opgen.diagnostics.wording import counted


def note(text: str) -> None:
    # Keeps the order of the two streams where they share a log.
    sys.stdout.flush()
    print(text, file=sys.stderr)


def print_findings(findings: Iterable[Finding], output_format: Format = Format.text, err: bool = False) -> None:
    from opgen.diagnostics.printers import format_findings

    stream = sys.stderr if err else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    stream.write(format_findings(sorted(set(findings)), output_format.value, colour=colour))


def report(
    findings: Iterable[Finding],
    output_format: Format = Format.text,
    strict: bool = False,
    summary: str = "",
    err: bool = False,
) -> NoReturn:
    """Ends a command with its findings. `summary` says what was done, as in `Checked 3 specs`."""
    distinct = set(findings)
    print_findings(distinct, output_format, err)
    totals = Counter(finding.severity for finding in distinct)
    if output_format is Format.text:
        tally = ", ".join(counted(number, severity) for severity, number in sorted(totals.items())) or "no findings"
        line = f"{summary}: {tally}." if summary else f"{tally.capitalize()}."
        note(f"\n{line}" if distinct else line)
    raise typer.Exit(1 if totals["error"] or (strict and distinct) else 0)
