"""Makes the build find the kernel under the names that opgen gives its file and its function.

A def that states neither gets both from `op_build`, which splits some op types into other words than the repos'
folders have. The build in those repos also takes the operator's folder from the name of the file.
"""

from collections.abc import Iterator
from dataclasses import replace

from opgen.cann.names import op_build_name, snake_case
from opgen.codegen.job import File, Job
from opgen.codegen.layouts import relative
from opgen.spec.model import Operator, SocSpec

FILE, FUNCTION = "opFile.value", "opInterface.value"


def names_the_kernel(job: Job) -> bool:
    """Whether the def must lead the build to opgen's names, since opgen writes the kernel or once started it.

    A kernel that the user wrote from nothing keeps the names that the def always gave it.
    """
    files = (soc.config.extend.get(FILE, kernel_file(job)) for soc in job.op.socs)
    return job.wants("kernel") or any(job.path("kernel_entry", file=file) in job.kept.edited for file in files)


def _is_built_from_name(job: Job) -> bool:
    """Whether the build takes a file named after the folder, for just those SoCs that state no file."""
    files = [soc.config.extend.get(FILE) for soc in job.op.socs]
    return job.layout.is_repo and None in files and job.op.name not in files


def kernel_file(job: Job) -> str:
    """The name of the kernel's file, without its ending, for the SoCs that state none.

    It follows the op type, unless the user has edited a starter that is named after the folder.
    """
    is_kept = job.path("kernel_entry", file=job.op.name) in job.kept.edited
    return job.op.name if is_kept and _is_built_from_name(job) else snake_case(job.op.op)


def needed_names(job: Job) -> dict[str, str]:
    """The names that the def must state, by their keys in `config.extend`.

    They are those of opgen's kernel that `op_build` would derive otherwise, and that the spec does not state itself.
    """
    op = job.op
    names = {FILE: op.name if job.layout.is_repo else snake_case(op.op), FUNCTION: snake_case(op.op)}
    unstated = {key for soc in op.socs for key in names if key not in soc.config.extend}
    return {key: name for key, name in names.items() if key in unstated and name != op_build_name(op.op)}


def with_entry_names(job: Job) -> Operator:
    """The operator as its def declares it: each SoC's config states the names that `op_build` would get wrong."""
    op, needed = job.op, needed_names(job)
    if not needed or not names_the_kernel(job):
        return op
    socs = (replace(soc, config=replace(soc.config, extend={**needed, **soc.config.extend})) for soc in op.socs)
    return replace(op, socs=tuple(socs))


def entry_name(op: Operator, soc: SocSpec, key: str) -> str:
    """The `FILE` or the `FUNCTION` that the build looks for."""
    return soc.config.extend.get(key, op_build_name(op.op))


def forwarder(job: Job) -> Iterator[File]:
    """Where the build looks for a file named after the folder, a file of that name that includes the kernel's."""
    if _is_built_from_name(job) and job.op.name != kernel_file(job):
        path, entry = (job.path("kernel_entry", file=file) for file in (job.op.name, kernel_file(job)))
        yield job.file("kernel", path, "opdef/forwarder.cpp.j2", entry=relative(entry, path))
