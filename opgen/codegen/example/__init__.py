"""One program that launches the generated kernel directly, and checks its results."""

from collections.abc import Iterator

from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    yield from ()
