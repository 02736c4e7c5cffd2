"""The operator's CMake files in ops-cv, all starters. Its macro is that of ops-math, but takes no tests or plugins."""

from collections.abc import Iterator

from opgen.codegen.cmake import starter, starters_for_tests
from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    yield starter(job, "cmake", "cv.txt.j2")
    yield from starters_for_tests(job)
