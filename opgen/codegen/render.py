"""Renders every kind of file that one operator wants.

The module of a kind has `render(job)`, which yields files, and findings where it must explain what it wrote.
"""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from opgen.codegen import support
from opgen.codegen.comments import support_banner
from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding
from opgen.spec.model import KINDS, Operator


class Rendered(NamedTuple):
    files: tuple[File, ...]
    findings: tuple[Finding, ...]


def _kinds_without_subject(op: Operator) -> set[str]:
    """Those that render a section which the spec does not have. Their modules need not be imported."""
    sections = {
        "host_cpu": op.host_cpu,
        "tf_plugin": op.frameworks.tensorflow,
        "onnx_plugin": op.frameworks.onnx,
        "passes": op.composition.passes,
    }
    return {kind for kind, section in sections.items() if not section}


def _render_kind(kind: str, job: Job) -> Iterator[File | Finding]:
    module = {"def": "opdef", "cmake": job.layout.cmake_module}.get(kind, kind)
    yield from import_module(f"opgen.codegen.{module}").render(job)


def support_file(header: str, folder: str, license_header: str) -> File:
    text = support_banner(license_header) + support.header_text(header)
    return File(support.KIND, f"{folder}/{support.file_name(header)}", text, support=support.includes_of(header))


def render_own(job: Job) -> Rendered:
    """The files that are particular to the operator. Each names the support headers that it includes."""
    idle = _kinds_without_subject(job.op)
    items = [item for kind in KINDS if kind not in idle and job.wants(kind) for item in _render_kind(kind, job)]
    files = [item for item in items if isinstance(item, File) and job.wants(item.kind)]
    files = [replace(file, starter=True) if file.path in job.kept.ejected else file for file in files]
    return Rendered(tuple(files), tuple(item for item in items if isinstance(item, Finding)))


def with_support(job: Job, own: Rendered) -> Rendered:
    headers = support.with_includes(header for file in own.files for header in file.support)
    folder, licence = job.support_folder(), job.settings.license_header
    return own._replace(files=(*own.files, *(support_file(header, folder, licence) for header in headers)))


def render(job: Job) -> Rendered:
    """All that a compiler needs."""
    return with_support(job, render_own(job))
