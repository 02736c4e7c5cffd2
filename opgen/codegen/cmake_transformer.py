"""The operator's CMake files in ops-transformer and in vllm-ascend's `csrc`, all starters.

Those builds add the operator's folder in the category `attention`, and each of its parts in the others.
"""

from collections.abc import Iterator

from opgen.codegen.cmake import starter, starters_for_tests
from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    yield starter(job, "cmake", "transformer.txt.j2")
    yield starter(job, "cmake_host", "transformer_host.txt.j2")
    if job.wants("proto"):
        yield starter(job, "cmake_graph", "transformer_graph.txt.j2")
    yield from starters_for_tests(job)
