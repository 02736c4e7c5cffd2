"""`opgen show`: operators with every default and per-SoC setting resolved, as JSON records or as tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from opgen.codegen.build import build_findings
from opgen.codegen.build.entry import with_entry_names
from opgen.commands.show.records import operator_record
from opgen.commands.show.tables import table_lines
from opgen.diagnostics import Finding
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.parallel import map_items
from opgen.workspace.rendering import render_spec


@dataclass(frozen=True)
class Shown:
    text: str
    """Empty where the spec has errors."""
    findings: tuple[Finding, ...]


def show(specs: Sequence[SpecFile], as_json: bool) -> tuple[str, list[Finding]]:
    """The text for the specs that load, and the errors of the others. JSON has one record a line."""
    results = list(map_items(partial(_show_one, as_json), specs, "Resolving"))
    texts = [result.text for result in results if result.text]
    findings = [finding for result in results for finding in result.findings]
    if as_json:
        return "[\n" + ",\n".join(texts) + "\n]\n" if texts else "[]\n", findings
    return "\n".join(texts), findings


def _show_one(as_json: bool, spec: SpecFile) -> Shown:
    try:
        loaded = spec.load()
    except BadInput as error:
        return Shown("", error.findings)
    if loaded.op is None:
        return Shown("", loaded.findings)
    rendered = render_spec(spec, loaded.op)
    job = spec.job(loaded.op)
    # What the build makes of the files does not change what is shown.
    faults = sorted(set(rendered.findings).difference(build_findings(job)))
    errors = tuple(finding for finding in faults if finding.severity == "error" and loaded.keeps(finding))
    op = with_entry_names(job)
    if as_json:
        return Shown(json.dumps(operator_record(op, rendered.files)), errors)
    return Shown("".join(f"{line}\n" for line in table_lines(spec, op, rendered.files)), errors)
