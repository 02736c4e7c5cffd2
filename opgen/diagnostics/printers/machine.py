"""Findings for programs. JSON is kept to ASCII, so that it is valid whatever the console's encoding."""

import json
import os
from collections.abc import Sequence
from pathlib import PurePath
from urllib.parse import quote

from opgen import __version__
from opgen.diagnostics.finding import Finding, Position


def as_json(findings: Sequence[Finding]) -> str:
    records = [
        {
            **_json_place(finding.position),
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "hint": finding.hint,
            "related": [{**_json_place(other.position), "message": other.message} for other in finding.related],
        }
        for finding in findings
    ]
    return json.dumps(records, indent=2) + "\n"


def _json_place(position: Position) -> dict[str, object]:
    return {"path": position.path, "line": position.line, "column": position.column}


def as_github(findings: Sequence[Finding]) -> str:
    """Workflow commands, which GitHub Actions shows beside the lines of a pull request."""
    return "".join(_annotation(finding) for finding in findings)


def _annotation(finding: Finding) -> str:
    properties = {
        "file": _github_property(finding.path),
        "line": finding.line,
        "col": finding.column,
        "endColumn": finding.column + finding.position.length,
        "title": _github_property(finding.rule),
    }
    notes = [f"{other.position.path}:{other.position.line}: {other.message}" for other in finding.related]
    message = _github_data("\n".join([_with_hint(finding), *notes]))
    return f"::{finding.severity} {','.join(f'{key}={value}' for key, value in properties.items())}::{message}\n"


def _github_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _github_property(text: str) -> str:
    return _github_data(text).replace(":", "%3A").replace(",", "%2C")


def _with_hint(finding: Finding) -> str:
    return f"{finding.message}\nhint: {finding.hint}" if finding.hint else finding.message


def as_sarif(findings: Sequence[Finding]) -> str:
    """SARIF 2.1.0, for code scanning services."""
    rules = [{"id": rule} for rule in sorted({finding.rule for finding in findings})]
    run = {
        "tool": {"driver": {"name": "opgen", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _sarif_result(finding: Finding) -> dict[str, object]:
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": _with_hint(finding)},
        "locations": [_sarif_location(finding.position)],
        "relatedLocations": [
            {"id": number, "message": {"text": other.message}, **_sarif_location(other.position)}
            for number, other in enumerate(finding.related)
        ],
    }


def _sarif_location(position: Position) -> dict[str, object]:
    path = PurePath(position.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {
        "startLine": position.line,
        "startColumn": position.column,
        "endColumn": position.column + position.length,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
