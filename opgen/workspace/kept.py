"""Finds the starters that the user has worked on, from an operator's folder and its record."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from opgen.cann.names import pascal_case
from opgen.cann.socs import INSTRUCTIONS, SOCS, arch_of
from opgen.codegen.kept import KEPT_TOGETHER, Kept
from opgen.codegen.layouts import PROJECT
from opgen.diagnostics import Position
from opgen.spec.model.kinds import Selection
from opgen.spec.model.tiling import TILE_FIELD
from opgen.workspace.files import read_file, read_text
from opgen.workspace.record import Record, digest, digest_on_disk
from opgen.workspace.registrations import ScannedSources, registrations_in, scanned_parts

if TYPE_CHECKING:
    from opgen.codegen.job import Job

_KINDS = [kind for group in KEPT_TOGETHER for kind in group]
_REGISTERED = {"tiling": "tiling function", "infershape": "shape inference"}


def present_name(folder: str, record: Record, path: str) -> str | None:
    """Where the starter that was recorded at `path` is now. None if it is gone.

    The user may have renamed it. It is then the file of theirs that registers the same function.
    """
    if read_file(f"{folder}/{path}") is not None:
        return path
    what = _REGISTERED.get(record.files[path].kind) if path.endswith(".cpp") else None
    sources = ScannedSources(folder, scanned_parts([path] if what else []), frozenset(record.files))
    for found in sources.registrations():
        is_alike = found.what == what and found.clashes_with(found._replace(position=Position(path)))
        if is_alike and (not found.position.path.startswith(PROJECT) or found.op in _op_types(folder, record)):
            return found.position.path
    return None


def _op_types(folder: str, record: Record) -> Iterator[str]:
    """The op types that may be this operator's. They tell its files from others' in a folder that is shared."""
    yield pascal_case(posixpath.basename(folder.rstrip("/")))
    for path in record.files:
        text = read_text(f"{folder}/{path}")
        yield from (each.op for each in registrations_in(path, text))


def _edited_starters(folder: str, record: Record, ejected_kinds: Collection[str]) -> Iterator[str]:
    """The paths of the edited starters that keep opgen from generating in their place.

    An ejected kernel counts as one. Other ejected files do not, as they need none of the files that go with a starter.
    """
    for path, entry in sorted(record.files.items()):
        if entry.is_starter and entry.kind in _KINDS and (not entry.ejected or entry.kind == "kernel"):
            is_changed = digest_on_disk(f"{folder}/{path}") not in entry.digests
            if (is_changed or entry.kind in ejected_kinds) and present_name(folder, record, path):
                yield path


def is_written(path: str, *starters: str) -> bool:
    """Whether the user has written a kernel at `path`: the file is there, and has none of the starters' digests.

    Blank lines that were added at its end do not count as work.
    """
    data = read_file(path)
    return data is not None and {digest(data), digest(data.rstrip() + b"\n")}.isdisjoint(starters)


def _written_kernels(folder: str, record: Record) -> Iterator[str]:
    for path, entry in sorted(record.files.items()):
        if entry.kind == "kernel" and entry.yours and is_written(f"{folder}/{path}", *entry.digests):
            yield path


def kept_in(folder: str, record: Record) -> Kept:
    """The user's work in the folder, around which `generate` must fit what it writes."""
    files = record.files
    ejected = tuple(path for path in sorted(files) if files[path].ejected and present_name(folder, record, path))
    ejected_kinds = {files[path].kind for path in ejected}
    edited = tuple(_edited_starters(folder, record, ejected_kinds))
    kept = Kept(edited, ejected=ejected, kernel_needs=record.kernel_needs if "kernel" in ejected_kinds else {})
    kept = replace(kept, written_kernels=tuple(_written_kernels(folder, record)), guards=record.guards)
    kernels = {path: entry.is_starter and not entry.ejected for path, entry in files.items() if entry.kind == "kernel"}
    is_worked_on = any(files[path].kind in ("kernel", "tiling") for path in (*edited, *ejected))
    if not is_worked_on or (kernels and not any(kernels.values())):
        return kept
    # The struct no longer tells once a generated kernel beside the kept one has added tiles to it.
    has_tiles = record.kept_split == "elementwise" if record.kept_split else _has_tiles(folder, record)
    generated = [path for path, is_starter in kernels.items() if not is_starter]
    starters = [path for path, is_starter in kernels.items() if is_starter]
    return replace(
        kept,
        split="elementwise" if has_tiles else "plain",
        generated_archs=_archs_of(folder, generated),
        generated_entries=tuple(_entries_without(folder, generated, starters)),
    )


def _entries_without(folder: str, generated: Sequence[str], starters: Sequence[str]) -> Iterator[str]:
    """The names of the generated entry files that include none of the kernel starters."""
    for path in (path for path in generated if path.endswith(".cpp")):
        included = re.findall(r'#include "(.*)"', read_text(f"{folder}/{path}"))
        names = set(map(posixpath.basename, included))
        if names and names.isdisjoint(map(posixpath.basename, starters)):
            yield posixpath.basename(path).removesuffix(".cpp")


def _archs_of(folder: str, paths: Sequence[str]) -> tuple[str, ...]:
    """The archs that these generated kernel files serve.

    A kernel lies in its arch's folder. In a layout without such folders, the entry file tests for the arch.
    """
    archs = {soc.arch for soc in SOCS.values()}.intersection(part for path in paths for part in path.split("/"))
    text = b"".join(read_file(f"{folder}/{path}") or b"" for path in paths if path.endswith(".cpp"))
    tested = set(map(int, re.findall(rb"__NPU_ARCH__ == (\d+)", text)))
    return tuple(sorted(archs | {arch_of(soc) for soc, each in INSTRUCTIONS.items() if each.npu_arch in tested}))


def _has_tiles(folder: str, record: Record) -> bool:
    """Whether the tiling that the user's kernel was written for has tiles.

    The struct on disk shows it. If that is missing, it had tiles if the tiling function was generated, not started.
    """
    tiling = {path: entry for path, entry in record.files.items() if entry.kind == "tiling"}
    struct = next((read_file(f"{folder}/{path}") for path in tiling if path.endswith("_tiling_data.h")), None)
    if struct is None:
        return not any(entry.is_starter for entry in tiling.values())
    return bool(re.search(rf"\bint64_t {TILE_FIELD}\b".encode(), struct))


def in_place_of_generated(job: "Job", unkept: "Job") -> Iterator[str]:
    """The edited starters that stand where opgen would otherwise generate code.

    `unkept` is the same job as if the user had edited nothing. An ejected file stands in such a place too, but that
    alone does not make the starters beside it count.
    """
    from opgen.codegen.render import render_own

    def starters(of: "Job", kinds: Sequence[str]) -> set[str]:
        alone = replace(of, op=replace(of.op, generate=Selection(only=tuple(filter(of.wants, kinds)))))
        return {file.path for file in render_own(alone).files if file.starter}

    for group in KEPT_TOGETHER if job.kept.edited else ():
        if (own := starters(job, group)) - starters(unkept, group) - set(job.kept.ejected):
            yield from (path for path in job.kept.edited if path in own)
