"""The kind `passes`: GE passes that replace a composition's graph of calls by the operator, or the reverse.

A file holds tables that describe the graph, and the operator's checks. What matches and builds graphs is the same for
all operators: support headers in C++, and a copy of templates/passes/graphs.py.j2 in Python.
"""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.passes.cpp import cpp_file
from opgen.codegen.passes.python import python_file
from opgen.codegen.passes.tables import tables_of


def render(job: Job) -> Iterator[File]:
    tables = tables_of(job.op)
    yield (source := cpp_file(job, tables))
    yield python_file(job, tables)
    if not job.layout.builds_passes:
        name = source.path.rpartition("/")[2]
        yield job.file("passes", job.path("passes_cmake"), "passes/CMakeLists.txt.j2", source=name)
