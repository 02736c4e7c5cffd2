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


def is_built_by_repo(job: Job) -> bool:
    """Whether the scripts of ops-math or ops-nn build the kernel. The standalone project names its file in CMake."""
    return "binary" in job.layout.kinds


def names_the_kernel(job: Job) -> bool:
    """A list of `only` without the kernel, as `import` writes it, leaves the def to say what it always said."""
    return job.wants("kernel") or "kernel" in (*job.op.generate.excepted, *job.settings.generate.excepted)


def with_entry_names(job: Job) -> Operator:
    """The operator as its def declares it: each SoC's config states the names that `op_build` would get wrong."""
    op = job.op
    names = {FILE: op.name if is_built_by_repo(job) else snake_case(op.op), FUNCTION: snake_case(op.op)}
    needed = {key: name for key, name in names.items() if name != op_build_name(op.op)}
    if not needed or not names_the_kernel(job):
        return op
    socs = (replace(soc, config=replace(soc.config, extend={**needed, **soc.config.extend})) for soc in op.socs)
    return replace(op, socs=tuple(socs))


def entry_name(op: Operator, soc: SocSpec, key: str) -> str:
    """The `FILE` or the `FUNCTION` that the build looks for."""
    return soc.config.extend.get(key, op_build_name(op.op))


def forwarder(job: Job) -> Iterator[File]:
    """A file named after the folder, where the kernel's own is named after the op type."""
    op = job.op
    files = [soc.config.extend.get(FILE) for soc in op.socs]
    if is_built_by_repo(job) and op.name != snake_case(op.op) and None in files and op.name not in files:
        path, entry = (job.path("kernel_entry", file=file) for file in (op.name, snake_case(op.op)))
        yield job.file("kernel", path, "opdef/forwarder.cpp.j2", entry=relative(entry, path))
