"""Gathers the C++ of an operator as a build would see it after `generate`.

opgen's files are taken as the spec yields them now. Hand-written files, and generated ones that were edited by hand,
are taken as they are on disk.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from os.path import normpath
from pathlib import Path

from opgen.codegen.build import build_findings
from opgen.codegen.build.entry import FILE, entry_name, with_entry_names
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import PROJECT_PARTS
from opgen.codegen.render import support_file
from opgen.codegen.support import KIND, NAMESPACE, all_headers
from opgen.diagnostics.walk import is_folder, walk
from opgen.native.sources import CPP_SUFFIXES, HEADER_SUFFIXES, Sources, is_of_kernel
from opgen.native.toolchain import reached_from
from opgen.spec.model import Operator
from opgen.workspace.discovery import SpecFile
from opgen.workspace.errors import BadInput
from opgen.workspace.files import joined, read_file, shown
from opgen.workspace.record import RECORD_NAME, RecordEntry, adopted_path, digest, read_record
from opgen.workspace.registrations import registrations_in
from opgen.workspace.rendering import render_spec

_NEIGHBOUR = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(?:\.\./)+(\w+)/', re.MULTILINE)


def sources_of(spec: SpecFile, op: Operator) -> tuple[Job, Sources]:
    """The operator's job and its C++. Raises BadInput where the spec's files cannot be rendered."""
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
    """Lays the hand-written and edited files in and around `folder` over the freshly rendered ones."""
    record, adopted = read_record(folder / RECORD_NAME), read_record(adopted_path(spec.path))
    files = {file.path: file for file in fresh}
    entries, paths = {**adopted.files, **record.files}, list(_cpp_files(folder))
    if job.layout.project_files:
        paths += _in_project(job, folder, {*files, *entries})
    # A file on disk may include other support headers than the fresh ones do, and from another folder.
    uses = [use for entry in record.files.values() for use in entry.uses]
    uses += (file.path for file in fresh if file.kind == KIND)
    for place in sorted({path.rpartition("/")[0] for path in uses}):
        shared = read_record(normpath(folder / place / RECORD_NAME))
        entries |= {f"{place}/{name}": entry for name, entry in shared.files.items()}
        paths += [f"{place}/{name}" for name in shared.files]
        headers = (support_file(header, place, spec.settings.license_header) for header in all_headers())
        files |= {file.path: file for file in headers}
    on_disk, changed = {}, set()
    for path in paths:
        data, own, entry = read_file(normpath(folder / path)), files.get(path), entries.get(path)
        if data is not None and _is_hand_written(data, own, entry):
            text = _as_text(data)
            if not (own and text == own.text) and not (entry and digest(data) in entry.digests):
                changed.add(path)
            files[path] = replace(own or File("", path, "", starter=True), text=text)
            on_disk[path] = shown(normpath(folder / path))
    kernel_texts = [files[path].text for path in on_disk if is_of_kernel(path)]
    for path, real, text in _neighbours(kernel_texts, folder, spec.settings.out):
        files[path], on_disk[path] = File("", path, text, starter=True), shown(real)
    place = job.layout.folder(job.op) if job.layout.project_files or job.op.host_folder else ""
    return Sources(list(files.values()), on_disk, folder.absolute(), frozenset(changed), place)


def _in_project(job: Job, folder: Path, own: Collection[str]) -> list[str]:
    """This operator's files in the folders that a project's operators share.

    They are those in `own`, its kernel entries, those that register it, and all that these include.
    """
    paths = (part + path for part in PROJECT_PARTS for path in _cpp_files(Path(joined(folder, part))))
    # Each kernel has its own copy of the support headers. Includes are followed by name, which would take in the other
    # operators' copies, as hand-written files of this one.
    copied = {name for path in own if (name := Path(path).name).startswith(f"{NAMESPACE}_")}
    texts = {
        path: _as_text(read_file(joined(folder, path)) or b"")
        for path in paths
        if path in own or Path(path).name not in copied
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


def _is_hand_written(data: bytes, fresh: File | None, entry: RecordEntry | None) -> bool:
    """Whether a file on disk is the one to test. It is not where `generate` would replace or remove it."""
    found, is_owned = digest(data), fresh is not None and not fresh.starter
    if entry is None:
        # `generate` would refuse to overwrite a kernel that someone has put where its own belongs.
        is_foreign = fresh is not None and fresh.kind in ("kernel", "tiling") and b"Generated by opgen" not in data
        return is_foreign or not is_owned
    if found in entry.digests:
        return (entry.yours or entry.kind == KIND) and not is_owned
    return fresh is None or found != digest(fresh.text.encode())
