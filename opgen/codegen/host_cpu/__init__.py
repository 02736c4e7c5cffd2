"""`host_cpu/`: the operator for the host's CPU, as a GE custom op in C++ or in Python."""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding


def render(job: Job) -> Iterator[File | Finding]:
    """Most operators have neither, so each language's module is imported only when it is needed."""
    languages = job.op.host_cpu.languages if job.op.host_cpu else ()
    if "cpp" in languages:
        from opgen.codegen.host_cpu.cpp import render_cpp

        yield from render_cpp(job)
    if "python" in languages:
        from opgen.codegen.host_cpu.python import render_python

        yield from render_python(job)
