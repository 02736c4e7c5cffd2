"""Chooses the folder that each imported operator's category starts from, which is `out` for `generate`.

One `generate` has one `out`, so operators that share a folder take the root of the others where they can.
"""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from opgen.adopt.folders import OperatorFolder, is_repo
from opgen.adopt.importing.operators import operators_in

_CATEGORY_FOLDER = re.compile(r"\w[\w.-]*")


def absolute(path: Path | str) -> Path:
    # Links stay as they are: `generate` reaches the folder by the same names.
    return Path(os.path.abspath(path))  # noqa: PTH100


def _reachable(root: Path, folder: Path) -> Path:
    """The root, or else the lowest folder between the two whose name cannot be part of a category."""
    return next(each for each in (folder, *folder.parents) if each == root or not _CATEGORY_FOLDER.fullmatch(each.name))


def _own_root(folder: Path, given: Sequence[Path]) -> Path:
    """The repo that holds the folder; failing that, the path it was found under, if that leaves it a category."""
    searched = (path for path in given if path in folder.parents[1:])
    return _reachable(next(filter(is_repo, folder.parents), None) or next(searched, folder.parent.parent), folder)


def _shared_root(folder: Path, given: Sequence[Path], taken: Sequence[Path]) -> Path:
    """The root for a folder that operators share. Being their category, it may lie directly below the root."""
    starts = [path for path in given if path in folder.parents]
    if not starts and Path.cwd().is_relative_to(folder):
        starts = [folder]
    candidates = (
        *(above for above in folder.parents if above in taken),
        *(above for start in starts for above in (start, *start.parents) if is_repo(above)),
        *starts,
    )
    return _reachable(candidates[0], folder) if candidates else _own_root(folder, given)


def with_roots(folders: Sequence[OperatorFolder], given: Sequence[Path]) -> Iterator[tuple[OperatorFolder, Path]]:
    """Each operator of the folders, which were found under the `given` absolute paths."""
    parts = {(path := absolute(folder.path)): operators_in(folder, path.name) for folder in folders}
    roots = {path: _own_root(path, given) for path, each in parts.items() if not each[0].name}
    taken = list(dict.fromkeys(roots.values()))
    for path, each in parts.items():
        if each[0].is_project and (len(parts) == 1 or any(start.is_relative_to(path) for start in given)):
            # A project on its own gets the layout `msopgen`, which knows where its files go.
            yield from (
                (replace(part, host_folder="") if part.host_folder == "op_host" else part, path) for part in each
            )
        else:
            root = roots.get(path) or _shared_root(path, given, taken)
            yield from ((part, root) for part in each)
