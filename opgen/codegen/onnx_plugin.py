"""The kind `onnx_plugin`. No spec can name a ONNX operator yet, so it has no file."""

from collections.abc import Iterator

from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    yield from ()
