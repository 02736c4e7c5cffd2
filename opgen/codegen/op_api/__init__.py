"""`op_api`: the L0 function, which infers, allocates and queues the kernel, and the two-phase L2 API around it."""

from collections.abc import Iterator

from opgen.codegen.api.obstacles import explain, obstacles
from opgen.codegen.api.signature import Signature
from opgen.codegen.job import File, Job
from opgen.codegen.op_api import common, l0, l2
from opgen.diagnostics import Finding


def render(job: Job) -> Iterator[File | Finding]:
    if not job.op.socs or not job.op.ports:
        return
    if found := obstacles(job.op):
        yield from explain("op_api", found)
        return
    # Each file claims its locals in a signature of its own.
    yield common.header(job, Signature(job.op))
    yield from l0.files(job, Signature(job.op))
    yield from l2.files(job, Signature(job.op))
