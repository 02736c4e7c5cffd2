"""`host_cpu/`: the operator for the host's CPU, as a GE custom op in C++ or in Python."""

from collections.abc import Iterator

from opgen.codegen.host_cpu.cpp import render_cpp
from opgen.codegen.host_cpu.python import render_python
from opgen.codegen.job import File, Job
from opgen.diagnostics import Finding


def render(job: Job) -> Iterator[File | Finding]:
    languages = job.op.host_cpu.languages if job.op.host_cpu else ()
    if "cpp" in languages:
        yield from render_cpp(job)
    if "python" in languages:
        yield from render_python(job)
