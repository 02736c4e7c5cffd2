"""Compares an operator with the repo's `ascendc_config.json` and its list of operators.

The findings stand in the def or the spec, so that they belong to the operator and to its part of a baseline.
"""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from opgen.adopt.audit import lints
from opgen.adopt.audit.building import TEMPLATES, top_folder
from opgen.adopt.readers.cmake import words_in
from opgen.adopt.readers.repo import KernelOptions, Repo
from opgen.diagnostics import Finding, Position, Related

_FILE = "ascendc_config.json"
# Operators in these folders are in no list, and may share an op type with one of the repo's own.
_UNOFFICIAL = {"experimental", "examples", TEMPLATES, ""}


def check_registers(repo: Repo, folder: Path, op: str, socs: Collection[str], at: Position) -> Iterator[Finding]:
    """`socs` are those of the AI Core def, and there is at least one."""
    is_official = top_folder(repo, folder) not in _UNOFFICIAL
    if entries := repo.kernel_options.get(op):
        yield from _kernel_options(repo, entries, folder, socs, at, is_official)
    if is_official and repo.listed:
        yield from _operator_list(repo, folder.resolve().name, at)


def _kernel_options(
    repo: Repo, entries: list[KernelOptions], folder: Path, socs: Collection[str], at: Position, is_official: bool
) -> Iterator[Finding]:
    related = [Related(entry.position, f"its entry in {_FILE}") for entry in entries]
    if any(entry.fields is None for entry in entries):
        message = f"the entry in {_FILE} is not one line of JSON, so the build misreads it"
        finding = lints.ASCENDC_CONFIG_MISMATCH.at(at, message, "put each entry on a line of its own", related)
        yield finding.error_if(True)
        return
    listed = [soc for entry in entries for soc in entry.socs]
    if not is_official and set(listed).isdisjoint(socs):
        return
    # The build takes any entry whose line has the SoC as a word, be it only as a key of `compile_options`.
    named = {word for entry in entries for word in re.findall(r"\w+", json.dumps(entry.fields))}
    lacking = [soc for soc in socs if soc not in named and not repo.lacks(soc)]
    for soc in lacking if lacking and "add_kernel_sources" not in words_in(folder) else ():
        summary = f"the entry in {_FILE} lacks a SoC of the def, so the build ignores its settings for"
        finding = lints.ASCENDC_CONFIG_MISMATCH.at(at, f"{summary} {soc}", "add the SoC to `compute_units`", related)
        yield finding.among(summary, soc)
    for soc in dict.fromkeys(listed) if is_official else ():
        if soc not in socs:
            message = f"the entry in {_FILE} lists {soc}, which the def does not add"
            finding = lints.ASCENDC_CONFIG_MISMATCH.at(at, message, "list the same SoCs in both", related)
            yield finding.among(f"the entry in {_FILE} lists SoCs that the def does not add:", soc)


def _operator_list(repo: Repo, name: str, at: Position) -> Iterator[Finding]:
    row = repo.listed.get(name)
    if row is None:
        related = [Related(Position(str(repo.list_path)), "the list")]
        yield lints.OP_LIST_MISMATCH.at(at, f"the repo's operator list lacks `{name}`", "add a row for it", related)
    elif row.engines and "core" not in row.engines:
        message = f"the repo's operator list has `{name}` only on the AI CPU, but it has a def for the AI Core"
        related = [Related(row.position, "its row")]
        yield lints.OP_LIST_MISMATCH.at(at, message, "write `AI Core` or `AI Core/AI CPU`", related)
