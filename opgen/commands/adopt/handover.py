"""Asks a kind's module what a handover takes, and carries it out: wholly, or not at all."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from opgen.adopt import handover_lints
from opgen.codegen.kept import Kept
from opgen.commands.adopt.proposal import Proposal, Request
from opgen.commands.generate import Options, generate
from opgen.diagnostics import Finding, did_you_mean, lint_rules_of, listing
from opgen.ownership.changes import Change, ChangePlan, net_changes
from opgen.spec.edit.text import SpecText
from opgen.spec.model import KINDS
from opgen.workspace.discovery import Project, SpecFile
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import joined, read_file, write_atomically
from opgen.workspace.lints import CANNOT_ADOPT
from opgen.workspace.record import RECORD_NAME, adopted_path, digest, read_record

if TYPE_CHECKING:
    from opgen.native.toolchain import Toolchain

# The module of each kind, in this package.
MODULES = {
    "def": "definition",
    "infershape": "inference",
    "graph_infer": "inference",
}


class Handover(NamedTuple):
    findings: Sequence[Finding]
    """Those of `generate`."""
    changes: Sequence[Change] = ()
    """Empty where it refused."""


def kind_named(spelling: str) -> str:
    kind = spelling.strip().lower().replace("-", "_")
    if kind in MODULES:
        return kind
    hint = "the kind comes before the paths" if Path(spelling).exists() else did_you_mean(spelling, MODULES)
    if kind in KINDS:
        hint = f"`opgen adopt` takes {listing(MODULES)}; `opgen import` adopts declarations"
    raise CannotRun(f"`{spelling}` is not a kind of file that can be adopted", hint)


def difference_named(spelling: str) -> str:
    name, known = spelling.strip().lower().replace("_", "-"), lint_rules_of(handover_lints)
    if name not in known:
        raise CannotRun(f"`{spelling}` is not a difference that can be accepted", did_you_mean(name, known))
    return name


def proposals(specs: Iterable[SpecFile], kind: str, accepted: Collection[str]) -> Iterator[Proposal]:
    """One for each spec, made only when it is asked for, so that it sees what the last one changed."""
    module = import_module(f"{__package__}.{MODULES[kind]}")
    with ExitStack() as stack:

        @cache
        def toolchain() -> "Toolchain":
            from opgen.commands.native import native_toolchain

            return stack.enter_context(native_toolchain("`opgen adopt`"))

        for spec in specs:
            try:
                loaded = spec.load()
                if loaded.op is None:
                    raise BadInput(loaded.findings)
                proposal = module.propose(Request(spec, loaded.op, kind, accepted, toolchain))
            except BadInput as error:
                proposal = Proposal(error.findings)
            yield proposal


def carry_out(spec: SpecFile, proposal: Proposal) -> Handover:
    """Edits the spec and runs `generate` on it. If that refuses, every file is put back."""
    before: dict[str, bytes | None] = {}
    findings: Sequence[Finding] = ()
    is_done = False
    try:
        edits = _edits(spec, proposal)
        before = {path: read_file(path) for path in edits}
        _write(edits)
        result = generate([Project(spec.settings, has_settings_file=False, specs=[spec])], Options())
        findings, is_done = result.findings, not result.refused
    except BadInput as error:
        findings = error.findings
    finally:
        if not is_done:
            _write(before)
    if not is_done:
        return Handover(findings)
    own = [Change(path, None if old is None else digest(old), edits[path]) for path, old in before.items()]
    return Handover(findings, net_changes([ChangePlan("", "", [*own, *result.changes])]))


def _write(files: dict[str, bytes | None]) -> None:
    for path, data in files.items():
        if data is None:
            Path(path).unlink(missing_ok=True)
        elif data != read_file(path):
            write_atomically(path, data)


def _edits(spec: SpecFile, proposal: Proposal) -> dict[str, bytes | None]:
    """What must change before `generate` runs. Raises BadInput."""
    op = spec.load().op
    assert op
    folder, adopted = spec.settings.out / spec.folder_of(op), adopted_path(spec.path)
    edits = {joined(folder, path): data for path, data in proposal.written.items()}
    if proposal.replaced:
        listed = read_record(adopted)
        edits[str(adopted)] = replace(listed, files={**listed.files, **proposal.replaced}).encode()
    record = read_record(folder / RECORD_NAME)
    # An ejected file or a starter is the user's for as long as the record says so.
    kept = {path: entry for path, entry in record.files.items() if not (entry.yours and path in proposal.replaced)}
    if kept != record.files:
        edits[joined(folder, RECORD_NAME)] = replace(record, files=kept).encode()
    # A link to the spec stays a link.
    path = spec.path.resolve() if spec.path.is_symlink() else spec.path
    return {**edits, str(path): edited_spec(spec, proposal)}


def edited_spec(spec: SpecFile, proposal: Proposal) -> bytes:
    """The spec as it is once it generates the proposal's kinds too. Raises BadInput."""
    text, op = SpecText(spec.read()), spec.load().op
    assert op
    document = text.document()
    keys = dict(document.get("generate") or {}) | dict(proposal.generate_keys)
    # The model has each entry of a list in its place, however it is spelt.
    pairs = zip(_entries(keys.get("except")), op.generate.excepted, strict=True)
    excepted = {written: kind for written, kind in pairs if kind not in proposal.kinds}
    if len(excepted) != len(op.generate.excepted):
        keys["except"] = list(excepted)
        op = replace(op, generate=replace(op.generate, excepted=tuple(excepted.values())))
    for kind in proposal.kinds:
        if not spec.job(op, Kept()).wants(kind):
            key = "also" if op.generate.only is None else "only"
            keys[key] = [*_entries(keys.get(key)), kind]
    if keys := {key: value for key, value in keys.items() if value != [] or key != "except"}:
        document["generate"] = keys
    else:
        document.pop("generate", None)
    comments = {key: [f"# {line}".rstrip() for line in lines] for key, lines in proposal.spec_comments.items()}
    data = _without_remarks(text.holding(document, comments), proposal.outdated_comments)
    edited = spec.load(data)
    if edited.op is None:
        raise BadInput(edited.findings)
    if missing := [kind for kind in proposal.kinds if not spec.job(edited.op, Kept()).wants(kind)]:
        message = f"the layout {spec.settings.layout} has no {listing(missing)} for this operator"
        raise BadInput([CANNOT_ADOPT.at(op.position, message, "name the project's layout with --layout")])
    return data


def _without_remarks(data: bytes, starts: Sequence[str]) -> bytes:
    """Removes the comments that begin so, with the indented lines over which `import` wraps them."""
    encoding = json.detect_encoding(data)
    for start in starts:
        opening = r"(?: |\r?\n#   )".join(map(re.escape, start.split()))
        data = re.sub(rf"(?m)^# {opening}.*(?:\n#   .*)*\n?", "", data.decode(encoding)).encode(encoding)
    return data


def _entries(written: list[str] | str | None) -> list[str]:
    return [written] if isinstance(written, str) else written or []
