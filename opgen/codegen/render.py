"""Renders every kind of file that one operator wants.

The module of a kind has `render(job)`, which yields files, and findings where it must explain what it wrote.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding
from opgen.spec.model import KINDS

_MODULE_NAMES = {"def": "opdef"}


@dataclass(frozen=True)
class Rendered:
    files: tuple[File, ...]
    findings: tuple[Finding, ...]


def _render_kind(kind: str, job: Job) -> Iterator[File | Finding]:
    module = f"opgen.codegen.{_MODULE_NAMES.get(kind, kind)}"
    if find_spec(module):
        yield from import_module(module).render(job)


def render(job: Job) -> Rendered:
    items = [item for kind in KINDS if job.wants(kind) for item in _render_kind(kind, job)]
    return Rendered(
        files=tuple(item for item in items if isinstance(item, File) and job.wants(item.kind)),
        findings=tuple(item for item in items if isinstance(item, Finding)),
    )
