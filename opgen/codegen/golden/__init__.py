"""The kind `golden`: what CANN's test kit TTK needs to judge a kernel, namely a golden function and calls to try."""

from collections.abc import Iterator

from opgen.codegen.golden.cases import case_files
from opgen.codegen.golden.function import golden_files
from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding


def render(job: Job) -> Iterator[File | Finding]:
    if job.op.is_executable:
        yield from golden_files(job)
        yield from case_files(job)
