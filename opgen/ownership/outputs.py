"""What a spec yields, described by digests, so that an unchanged operator is checked without being rendered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from opgen.cann.socs import SOCS
from opgen.codegen import support
from opgen.codegen.kept import Kept
from opgen.codegen.operator_list import ListEntry, list_entry
from opgen.codegen.render import Rendered
from opgen.diagnostics import Finding, Position
from opgen.spec.derived import forget_derived
from opgen.spec.model import KINDS
from opgen.workspace.analysis import Analysis, Summary
from opgen.workspace.cmake_starters import started_for
from opgen.workspace.kept import in_place_of_generated
from opgen.workspace.kernel_entries import KernelEntry, kernel_entries_in
from opgen.workspace.lints import UNNAMED_KERNEL
from opgen.workspace.record import RECORD_NAME, digest, digest_on_disk, read_record
from opgen.workspace.registrations import Registration, registrations_in
from opgen.workspace.rendering import render_job, with_kept_licence

if TYPE_CHECKING:
    from opgen.codegen.job import Job

_ALL_KINDS = (*KINDS, *(f"binary/{soc}" for soc in SOCS))


class Output(NamedTuple):
    """One file that a spec yields, without its text."""

    path: str
    kind: str
    starter: bool
    sha256: str
    registers: tuple[Registration, ...]
    entry: KernelEntry | None
    """The entry function of a kernel starter."""
    uses: tuple[str, ...]
    """The support headers that it includes, relative to the operator's folder."""
    layout: str
    """Of a CMake starter: the layout that its text shows it to be for, if any."""


class Outputs(NamedTuple):
    files: tuple[Output, ...]
    """All but the support headers, which follow from what the files on disk use."""
    findings: tuple[Finding, ...]
    wanted: frozenset[str]
    """The kinds that are not left out, whether or not they yield a file."""
    socs: Mapping[str, Position]
    listed_as: ListEntry
    kept: tuple[str, ...]
    """The edited starters and ejected files that stand where opgen would otherwise generate something."""
    holds_tiling: bool
    """Whether tiling is left out only because it would no longer fit the ejected kernel."""
    api_obstacle: str
    """Why the build cannot derive an aclnn API, if so."""
    forwarder: Output | None
    """Set where opgen writes an entry file that only includes the kernel's own.

    This is that file as a starter, which is how it is planned if the user already has a file of that name.
    """
    unnamed: tuple[tuple[str, Finding], ...]
    """Set where `kernel` is left out and the def does not name opgen's kernel: its path, with a warning.

    The warning is given only if a kernel that opgen generated earlier is still at that path.
    """

    @property
    def failed(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


@dataclass(frozen=True)
class Renderer:
    """Renders a spec at most once, and only if it is asked for something that the cache lacks."""

    analysis: Analysis
    summary: Summary
    templates_key: str
    kept: Kept
    licences: Mapping[str, str] = field(default_factory=dict)

    def outputs(self) -> Outputs:
        """What the spec yields, with the two corrections that depend on the folder, and so cannot be cached."""
        outputs = self._cached()
        if not (self.summary.claim and (outputs.forwarder or outputs.unnamed)):
            return outputs
        folder = self.analysis.spec.settings.out / self.summary.claim.folder
        kernels = {path: e for path, e in read_record(folder / RECORD_NAME).files.items() if e.kind == "kernel"}
        own = outputs.forwarder
        if own and own.path not in kernels and digest_on_disk(f"{folder}/{own.path}") not in (None, own.sha256):
            return outputs._replace(files=tuple(own if file.path == own.path else file for file in outputs.files))
        generated = {path for path, entry in kernels.items() if not entry.is_starter and (folder / path).exists()}
        lost = (finding for path, finding in outputs.unnamed if path in generated)
        return outputs._replace(findings=(*outputs.findings, *lost))

    def _cached(self) -> Outputs:
        inputs = (self.templates_key, self.summary.read, sorted(self.licences.items()), self.kept)
        slot = self.analysis.slot("outputs", *inputs)
        known = slot.read()
        if isinstance(known, Outputs):
            return known
        outputs = self._describe()
        if not outputs.failed:
            slot.write(outputs)
        return outputs

    @cached_property
    def contents(self) -> dict[str, bytes]:
        return {file.path: file.text.encode(errors="backslashreplace") for file in self._rendered.files}

    @cached_property
    def _rendered(self) -> Rendered:
        # Imports Jinja, which a run that finds everything in the cache does without.
        from opgen.workspace.template_cache import cache_templates

        spec, loaded = self.analysis.spec, self.analysis.loaded
        assert loaded.op
        cache_templates(spec.settings.templates, enabled=self.analysis.cache_key is not None)
        rendered = render_job(spec.job(loaded.op, self.kept))
        files = tuple(with_kept_licence(file, spec, self.licences) for file in rendered.files)
        return Rendered(files, tuple(filter(loaded.keeps, rendered.findings)))

    def _describe(self) -> Outputs:
        from opgen.codegen.build.derived_api import api_obstacles

        op = self.analysis.loaded.op
        assert op
        job = self.analysis.spec.job(op, self.kept)
        headers = job.support_folder()
        files = tuple(
            Output(
                file.path,
                file.kind,
                file.starter,
                digest(self.contents[file.path]),
                tuple(registrations_in(file.path, file.text)),
                next(kernel_entries_in(file.path, file.text), None) if file.starter and file.kind == "kernel" else None,
                tuple(f"{headers}/{support.file_name(header)}" for header in file.support),
                started_for(file.text) if file.kind == "cmake" else "",
            )
            for file in self._rendered.files
        )
        wanted = frozenset(filter(job.wants, _ALL_KINDS))
        socs = {soc.name: soc.position for soc in op.socs}
        unkept = self.analysis.spec.job(op, Kept())
        kept = tuple(sorted({*in_place_of_generated(job, unkept), *self.kept.ejected})) if files else ()
        obstacle = next(api_obstacles(job), "") if socs and "def" in wanted else ""
        outputs = Outputs(
            files,
            self._rendered.findings,
            wanted,
            socs,
            list_entry(job),
            kept,
            unkept.wants("tiling") and "tiling" not in wanted,
            obstacle,
            *self._entry_files(job, files),
        )
        forget_derived(job.op)
        return outputs

    def _entry_files(
        self, job: "Job", files: tuple[Output, ...]
    ) -> tuple[Output | None, tuple[tuple[str, Finding], ...]]:
        """The `forwarder` and `unnamed` of the outputs."""
        from opgen.codegen.build.entry import forwarder, kernel_file, names_the_kernel, needed_names

        by_path, path = {file.path: file for file in files}, job.path("kernel_entry", file=kernel_file(job))
        if path in by_path and (file := next((by_path.get(each.path) for each in forwarder(job)), None)):
            entry = next(kernel_entries_in(path, self.contents[path].decode()), None)
            # As a kernel starter, it would count as work that stops opgen from generating the kernel.
            return file._replace(kind="def", starter=True, entry=entry), ()
        if not job.wants("def") or names_the_kernel(job) or not (names := needed_names(job)):
            return None, ()
        hint = f"add `{', '.join(f'{key}: {name}' for key, name in names.items())}` to `config.extend`"
        finding = UNNAMED_KERNEL.at(job.op.position, f"the def no longer leads the build to {path}", hint)
        return None, ((path, finding),) if self.analysis.loaded.keeps(finding) else ()
