"""Findings as text for people, and as JSON, GitHub annotations or SARIF for programs."""

from collections.abc import Sequence
from typing import Literal

from opgen.diagnostics.finding import Finding
from opgen.diagnostics.printers.machine import as_github, as_json, as_sarif
from opgen.diagnostics.printers.text import as_text

FormatName = Literal["text", "json", "github", "sarif"]

_FOR_PROGRAMS = {"json": as_json, "github": as_github, "sarif": as_sarif}


def format_findings(findings: Sequence[Finding], name: FormatName = "text", *, colour: bool = False) -> str:
    """The findings in the order given, ending with a newline unless there is nothing to print."""
    return as_text(findings, colour) if name == "text" else _FOR_PROGRAMS[name](findings)
