"""`opgen test --native`: compiles and runs the C++ of many specs. It writes only to the cache.

It tests what a build would compile after `generate`: opgen's files as the spec yields them now, and a person's files,
hand edits included, as they are on disk.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from os.path import normpath
from pathlib import Path

from opgen.codegen.build import build_findings
from opgen.codegen.build.entry import FILE, entry_name, with_entry_names
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import PROJECT_PARTS
from opgen.codegen.render import support_file
from opgen.codegen.support import KIND, all_headers
from opgen.diagnostics import Finding
from opgen.diagnostics.walk import is_folder, walk
from opgen.native.checks import Check, checks_of
from opgen.native.compiler import NoCompiler
from opgen.native.sources import CPP_SUFFIXES, HEADER_SUFFIXES, Sources, is_of_kernel
from opgen.native.toolchain import Toolchain, core_count, open_toolchain, reached_from
from opgen.runtime.outcomes import Outcome
from opgen.spec.model import Operator
from opgen.workspace.cache import cache_folder
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import joined, read_file, shown
from opgen.workspace.progress import track
from opgen.workspace.record import RECORD_NAME, RecordEntry, adopted_path, digest, read_record
from opgen.workspace.registrations import registrations_in
from opgen.workspace.rendering import render_spec

_FIRST_STEP_SECONDS = 0.5
_NEIGHBOUR = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(?:\.\./)+(\w+)/', re.MULTILINE)


def native_outcomes(specs: Sequence[tuple[SpecFile, Operator]], config: Path | None = None) -> list[list[Outcome]]:
    """One list for each spec. Raises CannotRun where there is no compiler."""
    with native_toolchain() as toolchain:
        return _run(specs, config, toolchain)


@contextmanager
def native_toolchain(user: str = "--native") -> Iterator[Toolchain]:
    try:
        with open_toolchain(cache_folder() / "native") as toolchain:
            yield toolchain
    except NoCompiler as error:
        raise CannotRun(f"{user} needs a C++17 compiler, but {error}", error.hint) from error


def _run(specs: Sequence[tuple[SpecFile, Operator]], config: Path | None, toolchain: Toolchain) -> list[list[Outcome]]:
    outcomes: list[list[Outcome]] = [[] for _ in specs]
    # These threads mostly wait for the toolchain, which keeps to one job for each core.
    threads = ThreadPoolExecutor(2 * core_count())
    try:
        running = []
        for index, (spec, op) in enumerate(specs):
            try:
                running += [(index, threads.submit(check, toolchain)) for check in _checks(spec, op, config)]
            except BadInput as error:
                outcomes[index] += map(_failure, error.findings)
        list(track(_steps([future for _, future in running]), len(running) + 1, "Compiling"))
        for index, future in running:
            outcomes[index] += future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        toolchain.stop()
        threads.shutdown()
    return [found or [Outcome("native", "skipped", "the spec yields no C++")] for found in outcomes]


def _steps(futures: list[Future[list[Outcome]]]) -> Iterator[object]:
    """A short wait, and then each check as it ends. Without the wait, a cold cache would delay the bar for seconds."""
    yield wait(futures, _FIRST_STEP_SECONDS)
    yield from (future.result() for future in as_completed(futures))


def _failure(finding: Finding) -> Outcome:
    return Outcome("native/generate", "failed", f"{finding.message}\nhint: {finding.hint}", position=finding.position)


def _checks(spec: SpecFile, op: Operator, config: Path | None) -> list[Check]:
    return checks_of(
        *sources_of(spec, op), ["opgen", "run", shown(spec.path), *(["--config", str(config)] if config else [])]
    )


def sources_of(spec: SpecFile, op: Operator) -> tuple[Job, Sources]:
    """Raises BadInput where the spec yields no files."""
    job = spec.job(op)
    # The gtest files are what runs, even where the project does not keep them.
    excepted = tuple(kind for kind in op.generate.excepted if kind != "ut")
    with_tests = replace(op.generate, excepted=excepted, also=(*op.generate.also, "ut"))
    rendered = render_spec(spec, replace(op, generate=with_tests))
    # What the kernel build makes of the files does not keep them from running here.
    faults = sorted(set(rendered.findings).difference(build_findings(job)))
    if errors := [finding for finding in faults if finding.severity == "error"]:
        raise BadInput(errors)
    files = [file for file in rendered.files if file.path.endswith(CPP_SUFFIXES)]
    return job, _with_disk(files, spec, spec.settings.out / spec.folder_of(op), job)


def _with_disk(fresh: list[File], spec: SpecFile, folder: Path, job: Job) -> Sources:
    record, adopted = read_record(folder / RECORD_NAME), read_record(adopted_path(spec.path))
    files = {file.path: file for file in fresh}
    entries, paths = {**adopted.files, **record.files}, list(_cpp_files(folder))
    if job.layout.project_files:
        paths += _in_project(job, folder, {*files, *entries})
    # A file on disk may include other support headers than the fresh ones do, and from another folder.
    uses = [use for entry in record.files.values() for use in entry.uses]
    for place in sorted(
        {path.rpartition("/")[0] for path in (*uses, *(file.path for file in fresh if file.kind == KIND))}
    ):
        shared = read_record(normpath(folder / place / RECORD_NAME))
        entries |= {f"{place}/{name}": entry for name, entry in shared.files.items()}
        paths += [f"{place}/{name}" for name in shared.files]
        headers = (support_file(header, place, spec.settings.license_header) for header in all_headers())
        files |= {file.path: file for file in headers}
    on_disk, changed = {}, set()
    for path in paths:
        data = read_file(normpath(folder / path))
        if data is not None and _is_a_persons(data, files.get(path), entries.get(path)):
            text = _as_text(data)
            entry, own = entries.get(path), files.get(path)
            if not (own and text == own.text) and not (entry and digest(data) in (entry.sha256, entry.previous)):
                changed.add(path)
            files[path] = replace(files.get(path) or File("", path, "", starter=True), text=text)
            on_disk[path] = shown(normpath(folder / path))
    kernel_texts = [files[path].text for path in on_disk if is_of_kernel(path)]
    for path, real, text in _neighbours(kernel_texts, folder, spec.settings.out):
        files[path], on_disk[path] = File("", path, text, starter=True), shown(real)
    place = job.layout.folder(job.op) if job.layout.project_files or job.op.host_folder else ""
    return Sources(list(files.values()), on_disk, folder.absolute(), frozenset(changed), place)


def _in_project(job: Job, folder: Path, own: Collection[str]) -> list[str]:
    """Of the files in the folders that all operators share: its own, those that register it, and what they include."""
    texts = {
        part + path: _as_text(read_file(joined(folder, part + path)) or b"")
        for part in PROJECT_PARTS
        for path in _cpp_files(Path(joined(folder, part)))
    }
    entries = {job.path("kernel_entry", file=entry_name(with_entry_names(job), soc, FILE)) for soc in job.op.socs}
    roots = [
        path
        for path, text in texts.items()
        if path in own
        or path in entries
        or any(each.op == job.op.op and not each.origins for each in registrations_in(path, text))
    ]
    return sorted({path for root in roots for path in reached_from(root, texts)})


def _as_text(data: bytes) -> str:
    # A compiler takes comments in any encoding.
    return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _neighbours(texts: Sequence[str], folder: Path, repo: Path) -> Iterator[tuple[str, Path, str]]:
    """The headers of other kernels that these texts lead to, each as its path from `folder`, its file and its text.

    The repos' builds copy each `<name>/op_kernel` to `<name>`, side by side. So a kernel reaches that of another
    operator as `../<name>/`, and the repo's `common/inc/op_kernel` as `../inc/`.
    """
    waiting, seen = list(texts), set()
    while waiting:
        for name in _NEIGHBOUR.findall(waiting.pop()):
            if name in seen or (folder / name).exists() or (folder / "op_kernel" / name).exists():
                continue
            seen.add(name)
            places = chain([folder.parent / name], *(sorted(repo.glob(f"{above}/{name}")) for above in ("*", "*/*")))
            kernel = next((place for place in places if (place / "op_kernel").is_dir()), folder / name) / "op_kernel"
            for path in _cpp_files(kernel):
                if path.endswith(HEADER_SUFFIXES) and (data := read_file(kernel / path)) is not None:
                    waiting.append(_as_text(data))
                    yield f"{name}/{path}", kernel / path, waiting[-1]


def _cpp_files(folder: Path) -> Iterator[str]:
    for parent, entries in walk(folder, lambda _: True) if folder.is_dir() else ():
        for entry in entries:
            if entry.name.endswith(CPP_SUFFIXES) and not is_folder(entry):
                yield (parent / entry.name).relative_to(folder).as_posix()


def _is_a_persons(data: bytes, fresh: File | None, entry: RecordEntry | None) -> bool:
    """False where `generate` would replace or remove the file, or has never had it."""
    found, is_owned = digest(data), fresh is not None and not fresh.starter
    if entry is None:
        # `generate` would refuse to overwrite a kernel that someone has put where its own belongs.
        is_foreign = fresh is not None and fresh.kind in ("kernel", "tiling") and b"Generated by opgen" not in data
        return is_foreign or not is_owned
    if found in (entry.sha256, entry.previous):
        return (entry.yours or entry.kind == KIND) and not is_owned
    return fresh is None or found != digest(fresh.text.encode())
