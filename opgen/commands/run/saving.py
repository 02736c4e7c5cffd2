"""The files that `--out` writes. None of them may replace a file that the same command reads."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from opgen.commands.run.arguments import read_input
from opgen.commands.run.comparing import files_by_output
from opgen.commands.run.execution import Run
from opgen.infer.calls import labelled
from opgen.runtime.arrays import Array, Arrays
from opgen.runtime.tensor_files import to_bin, to_npy
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import write_atomically


def files_to_save(
    run: Run, folder: Path, raw: bool, inputs: Sequence[str], compared: Sequence[str]
) -> dict[Path, Array]:
    """Outputs go in the folder and inputs in its `inputs`, since an in-place port has one name for both.

    `inputs` and `compared` are the arguments that name files. None of those is replaced: an input that already lies
    where it would be saved is left out, and for any other this raises CannotRun.
    """

    def places(parent: Path, arrays: Arrays) -> dict[Path, Array]:
        suffix = ".bin" if raw else ".npy"
        return {parent / (re.sub(r"\[(\d+)\]", r".\1", label) + suffix): array for label, array in labelled(arrays)}

    files = places(folder / "inputs", run.inputs) | places(folder, run.outputs)
    given = [("--compare", path) for paths in files_by_output(run.op, compared).values() for path in paths]
    for name, entry in run.inputs.items():
        sources = [tensor.file for tensor in map(read_input, inputs) if tensor.name == name]
        for source, place in zip(sources, places(folder / "inputs", {name: entry}), strict=False):
            if source and is_same_file(source, place):
                del files[place]
            elif source:
                given.append(("--input", source))
    refuse_overwriting(files, given)
    return files


def refuse_overwriting(places: Collection[Path], read: Iterable[tuple[str, Path]]) -> None:
    """Raises CannotRun where one of the places is a file in `read`, which has each with the option that names it."""
    for option, path in read:
        if any(is_same_file(path, place) for place in places):
            raise CannotRun(f"--out would overwrite {path}, which {option} reads", "save into another folder")


def is_same_file(one: Path, other: Path) -> bool:
    # A path through a folder that is yet to be made does not exist, but will lead to the same file.
    one, other = one.resolve(), other.resolve()
    return one.exists() and other.exists() and one.samefile(other)


def save(files: Mapping[Path, Array]) -> None:
    for path, array in files.items():
        write_atomically(path, to_bin(array) if path.suffix == ".bin" else to_npy(array))
