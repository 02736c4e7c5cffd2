"""What a run needs to know of one spec, from the cache where the spec is unchanged."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from opgen.codegen.kept import Kept
from opgen.diagnostics import Finding, Position
from opgen.spec.model.settings import Settings
from opgen.workspace.cache import Slot
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.lints import DUPLICATE_ORIGIN
from opgen.workspace.record import digest, digest_on_disk

if TYPE_CHECKING:
    from opgen.codegen.job import Job
    from opgen.spec.loader import Loaded
    from opgen.spec.model import Operator


class Origin(NamedTuple):
    """An operator of another framework, which a generated plugin has GE turn into the spec's."""

    framework: str
    name: str
    """As GE looks it up. That of an ONNX operator holds the domain and one opset."""
    position: Position


class Claim(NamedTuple):
    """The folder and the names in CANN that a spec takes for itself.

    The checks that compare specs with each other, or with the repo around them, need nothing else of a spec. The cache
    keeps it, so they run without loading one.
    """

    folder: str
    """Relative to the output folder."""
    position: Position
    op: str
    registers: bool
    """Whether opgen writes a declaration of the op type, other than for a Host CPU kernel of a built-in operator."""
    has_api: bool
    ignored: frozenset[str]
    """The lint rules that are switched off at `position`."""
    socs: tuple[str, ...] = ()
    """The SoCs of the def. Empty unless the layout is a whole project, as `msopgen` is."""
    needs_own_api: str = ""
    """In such a layout: why the API that the toolkit derives from the def will not do. Empty if it will."""
    built_for: tuple[str, ...] = ()
    """In any layout: the SoCs of the def, if opgen writes it."""
    origins: tuple[Origin, ...] = ()
    """Without those for which the spec switches `duplicate-origin` off."""


class Summary(NamedTuple):
    """What `lint` and `generate` need of a spec before anything is rendered."""

    findings: tuple[Finding, ...]
    claim: Claim | None = None
    """None where the spec has errors."""
    read: tuple[tuple[str, str | None], ...] = ()
    """The digests of the specs that it uses and of the references that generated files may quote, by their paths from
    the spec's folder. None for a file that is not there."""
    build_findings: tuple[Finding, ...] = ()
    """For `lint`. Rendering gives them too."""


def settings_key(settings: Settings) -> str:
    """The settings that results depend on, as text that is the same in every process."""
    placeless = replace(settings, root=Path(), specs=(), out=Path(), templates=None, ignore=frozenset())
    return f"{placeless!r} {sorted(settings.ignore)}"


def _reference_findings(op: "Operator") -> list[Finding]:
    from opgen.spec.reference import reference_source, with_references

    return [source for each in with_references(op) if isinstance(source := reference_source(each), Finding)]


def _origins(job: "Job") -> Iterator[Origin]:
    tensorflow, onnx = job.op.frameworks.tensorflow, job.op.frameworks.onnx
    if tensorflow and job.wants("tf_plugin"):
        yield from (Origin("TensorFlow", name, tensorflow.position) for name in tensorflow.ops)
    if onnx and job.wants("onnx_plugin"):
        yield from (Origin("ONNX", each.type_in(opset), each.position) for each in onnx for opset in each.opsets)


@dataclass(frozen=True)
class Analysis:
    """One spec in one run. It is read, and loaded, only when an answer is not in the cache."""

    spec: SpecFile
    cache_key: str | None
    """Stands for the settings. None bypasses the cache."""

    @cached_property
    def data(self) -> bytes:
        """Read once, so that a result is never stored under the key of a later edit."""
        return self.spec.read()

    @cached_property
    def loaded(self) -> "Loaded":
        return self.spec.load(self.data)

    def slot(self, step: str, *inputs: object) -> Slot:
        spec = self.spec
        known = (self.cache_key, str(spec.path), spec.name, self.data, *inputs)
        return Slot(step, f"{spec.anchor}/{spec.name}", known, enabled=self.cache_key is not None)

    def summary(self) -> Summary:
        try:
            slot = self.slot("summaries")
        except BadInput as error:
            return Summary(error.findings)
        known = slot.read()
        if isinstance(known, Summary) and all(self._digest_beside(name) == found for name, found in known.read):
            return known
        op = self.loaded.op
        if op is None:
            return Summary(tuple(self.loaded.findings))
        findings = (*self.loaded.findings, *_reference_findings(op))
        summary = Summary(findings, self._claim(op), self._read(op), self._build_findings(op))
        slot.write(summary)
        return summary

    def _build_findings(self, op: "Operator") -> tuple[Finding, ...]:
        from opgen.codegen.build import build_findings

        return tuple(filter(self.loaded.keeps, build_findings(self.spec.job(op, Kept()))))

    def _claim(self, op: "Operator") -> Claim:
        job, ignores = self.spec.job(op, Kept()), self.loaded.ignores
        registers = (job.wants("def") or job.wants("proto")) and not (op.host_cpu and op.host_cpu.builtin)
        has_api = job.wants("op_api") and bool(op.socs)
        ignored = ignores.everywhere | {rule for line, rule in ignores.by_line if line == op.position.line}
        claim = Claim(self.spec.folder_of(op), op.position, op.op, registers, has_api, ignored)
        claim = claim._replace(
            built_for=tuple(soc.name for soc in op.socs if job.wants("def")),
            origins=tuple(
                origin for origin in _origins(job) if not ignores.covers(DUPLICATE_ORIGIN.name, origin.position.line)
            ),
        )
        if not (job.layout.project_files and op.socs and job.wants("def")):
            return claim
        from opgen.codegen.build.derived_api import why_own_api

        return claim._replace(socs=tuple(soc.name for soc in op.socs), needs_own_api=why_own_api(job))

    def _read(self, op: "Operator") -> tuple[tuple[str, str | None], ...]:
        from opgen.spec.reference import reference_path, with_references

        # An absolute path stays what it is when the spec's folder is put before it.
        references = [str(reference_path(each).absolute()) for each in with_references(op)]
        used = ((str(path), digest(data)) for path, data in self.loaded.used.items())
        return (*used, *((path, self._digest_beside(path)) for path in references))

    def _digest_beside(self, name: str) -> str | None:
        return digest_on_disk(str(self.spec.path.parent / name))
