"""Judges a kernel's outputs, from `--compare` or from `--native`, against the spec's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.commands.run.arguments import read_compared_file
from opgen.commands.run.call import read_tensor_file
from opgen.commands.run.execution import Run
from opgen.diagnostics import listing
from opgen.diagnostics.wording import counted
from opgen.infer.binding import port_named
from opgen.infer.calls import TensorDesc, labelled
from opgen.runtime.arrays import Arrays, dtype_of
from opgen.runtime.compare import Comparison, compare, compare_outputs, tolerance_for
from opgen.spec.model import Operator
from opgen.workspace.errors import CannotRun


def files_by_output(op: Operator, arguments: Sequence[str]) -> dict[str, list[Path]]:
    """The files that the arguments of `--compare` name for each output."""
    files: dict[str, list[Path]] = {}
    for text in arguments:
        name, equals, file = text.partition("=")
        if not (equals and name.strip().isidentifier()):
            if len(op.outputs) != 1:
                outputs = listing(port.name for port in op.outputs)
                raise CannotRun(f"--compare {text}: the output's name is missing", f"write NAME=FILE, for {outputs}")
            name, file = op.outputs[0].name, text
        files.setdefault(port_named(op, op.outputs, name.strip()).name, []).append(read_compared_file(file))
    return files


def kernel_comparisons(
    run: Run, actual: Arrays, rtol: float | None, atol: float | None
) -> Iterator[tuple[str, Comparison]]:
    """For each output of a launch, a phrase that names it, and how it compares."""
    for label, comparison in compare_outputs(run.op, actual, run.outputs, rtol, atol):
        yield f"{label}: the kernel's result", comparison


def file_comparisons(
    run: Run, arguments: Sequence[str], rtol: float | None, atol: float | None
) -> Iterator[tuple[str, Comparison]]:
    """For each file, a phrase that names it and its output, and how it compares."""
    for name, paths in files_by_output(run.op, arguments).items():
        if name not in run.outputs:
            raise CannotRun(f"--compare has no result for `{name}` to compare with", "leave out --compare")
        expected = list(labelled({name: run.outputs[name]}))
        if len(paths) != len(expected):
            message = (
                f"output `{name}` has {counted(len(expected), 'tensor')}, but {counted(len(paths), 'file')} to compare"
            )
            raise CannotRun(message, "give --compare once for each tensor, in order")
        for path, (label, array) in zip(paths, expected, strict=True):
            found = read_tensor_file(path, TensorDesc(array.shape, str(dtype_of(array))))
            tolerance = tolerance_for(str(dtype_of(array)), port_named(run.op, run.op.outputs, name), rtol, atol)
            yield f"{label}: {path}", compare(found, array, tolerance)
