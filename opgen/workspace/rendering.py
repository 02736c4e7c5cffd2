"""Renders one spec. A fault in the project's own templates becomes a finding, and adopted files keep their licence."""

import traceback
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from opgen.codegen.comments import banner, kept_opening
from opgen.codegen.job import File, Job
from opgen.codegen.render import Rendered, render_own, with_support
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.source import decode
from opgen.spec.model import Operator
from opgen.workspace.discovery import SpecFile
from opgen.workspace.files import shown
from opgen.workspace.lints import TEMPLATE_ERROR
from opgen.workspace.record import licence_key


def render_spec(spec: SpecFile, op: Operator) -> Rendered:
    """All of the spec's files, support headers included, as they would be written beside the user's work."""
    job = spec.job(op)
    return with_support(job, render_job(job))


def render_job(job: Job) -> Rendered:
    try:
        return render_own(job)
    except Exception as error:
        # A template can raise anything. An error that passed through none of the project's is opgen's own.
        findings = tuple(_template_findings(error, job.settings.templates)) if job.settings.templates else ()
        if not findings:
            raise
        return Rendered((), findings)


def _template_findings(error: Exception, folder: Path) -> Iterator[Finding]:
    if isinstance(error, UnicodeDecodeError):
        for path in folder.rglob("*"):
            if path.is_file() and path.read_bytes().endswith(error.object):
                yield TEMPLATE_ERROR.at(Position(shown(path)), "the template is not UTF-8", "save it as UTF-8")
        return
    # Jinja rewrites tracebacks so that they hold the templates' own names and lines.
    frames = [(Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(path, line) for path, line in frames if path.is_relative_to(folder)]
    if own:
        path, line = own[-1]
        message = f"{type(error).__name__}: {getattr(error, 'message', None) or error}"
        hint = "compare it with the built-in template of the same name"
        yield TEMPLATE_ERROR.at(_whole_line(path, line), message, hint)


def _whole_line(path: Path, line: int) -> Position:
    text = "".join(decode(path.read_bytes()).split("\n")[line - 1 : line])
    return Position(shown(path), line, len(text) - len(text.lstrip()) + 1, len(text.strip()) or 1)


def with_kept_licence(file: File, spec: SpecFile, licences: Mapping[str, str]) -> File:
    """An adopted file goes on opening with its own comments. A licence among them takes the place of the project's."""
    licence = licences.get(licence_key(file.kind, file.path))
    if not licence:
        return file
    body = file.text.removeprefix(banner(file.path, spec.settings.license_header, spec.name, file.starter))
    note = banner(file.path, "", spec.name, file.starter) if body != file.text else ""
    return replace(file, text=kept_opening(file.path, spec.settings.license_header, licence) + note + body)
