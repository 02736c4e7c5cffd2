"""Finds the starters that the user has worked on, from an operator's folder and its record."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from opgen.codegen.kept import KEPT_TOGETHER, Kept
from opgen.project.changes import digest_on_disk
from opgen.project.files import read_file
from opgen.project.record import Record
from opgen.spec.model.kinds import Selection
from opgen.spec.model.tiling import TILE_FIELD

if TYPE_CHECKING:
    from opgen.codegen.job import Job

_KINDS = [kind for group in KEPT_TOGETHER for kind in group]


def _edited_starters(folder: str, record: Record) -> Iterator[str]:
    for path, entry in sorted(record.files.items()):
        is_kept = entry.is_starter and entry.kind in _KINDS
        if is_kept and digest_on_disk(f"{folder}/{path}") not in (None, entry.sha256, entry.previous):
            yield path


def kept_in(folder: str, record: Record) -> Kept:
    edited = tuple(_edited_starters(folder, record))
    is_started = all(entry.is_starter for entry in record.files.values() if entry.kind == "kernel")
    if is_started and any(record.files[path].kind in ("kernel", "tiling") for path in edited):
        return Kept(edited, has_own_kernel=True, has_tiles=_has_tiles(folder, record))
    return Kept(edited)


def _has_tiles(folder: str, record: Record) -> bool:
    """The struct on disk says so. Where that is missing, a tiling function that needed no starter does."""
    tiling = {path: entry for path, entry in record.files.items() if entry.kind == "tiling"}
    struct = next((read_file(f"{folder}/{path}") for path in tiling if path.endswith("_tiling_data.h")), None)
    if struct is None:
        return not any(entry.is_starter for entry in tiling.values())
    return bool(re.search(rf"\bint64_t {TILE_FIELD}\b".encode(), struct))


def in_place_of_generated(job: "Job") -> Iterator[str]:
    """The edited starters that stand where opgen would otherwise generate something."""
    from opgen.codegen.render import render

    for group in KEPT_TOGETHER if job.kept.edited else ():
        alone = replace(job, op=replace(job.op, generate=Selection(only=tuple(filter(job.wants, group)))))
        starters, fresh = (
            {file.path for file in render(replace(alone, kept=kept)).files if file.starter}
            for kept in (job.kept, Kept())
        )
        if starters - fresh:
            yield from (path for path in job.kept.edited if path in starters)
