"""Makes one file of those that a layout gives the same path, as msopgen has def, inference and tiling in one."""

from collections.abc import Iterable
from dataclasses import replace

from opgen.codegen.comments import banner
from opgen.codegen.job import File, Job


def merged(job: Job, files: Iterable[File]) -> list[File]:
    """Each part of a C++ source is complete in itself, with its includes, so the parts simply follow each other."""
    by_path: dict[str, File] = {}
    for file in files:
        first = by_path.setdefault(file.path, file)
        if first is file:
            continue
        if first.starter or file.starter or not file.path.endswith(".cpp"):
            raise ValueError(f"the layout {job.layout.name} can merge only generated .cpp files, not {file.path}")
        body = file.text.removeprefix(banner(file.path, job.settings.license_header, job.spec, starter=False))
        by_path[file.path] = replace(
            first,
            text=f"{first.text}\n{body}",
            support=(*first.support, *file.support),
            other_kinds=(*first.other_kinds, file.kind),
        )
    return list(by_path.values())
