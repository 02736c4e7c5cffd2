"""The one way in which opgen searches a tree, so that no command passes over a part of it in silence."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

Listing = tuple[Path, list[os.DirEntry[str]]]


def walk(top: Path, enters: Callable[[Path], bool]) -> Iterator[Listing]:
    """`top` and each folder below it that `enters` accepts, with its entries by name. Hidden entries are left out.

    Symbolic links are followed last, so a folder that can be reached in two ways comes once, under its own name. A link
    back to a folder above is not followed. Raises OSError for a folder that cannot be read.
    """
    seen: set[Path] = set()
    pending = deque([(top, top.resolve())])
    while pending:
        folder, real = pending.popleft()
        if real in seen:
            continue
        seen.add(real)
        entries = sorted((each for each in os.scandir(folder) if each.name[0] != "."), key=lambda each: each.name)
        yield folder, entries
        for entry in reversed(entries):
            if is_folder(entry) and enters(path := folder / entry.name):
                if not entry.is_symlink():
                    pending.appendleft((path, real / entry.name))
                elif not real.is_relative_to(target := path.resolve()):
                    pending.append((path, target))


def entries_of(folder: Path | str) -> list[os.DirEntry[str]]:
    """A folder's entries, sorted by name. Empty where there is no such folder."""
    try:
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return []


def is_folder(entry: os.DirEntry[str]) -> bool:
    """As `DirEntry.is_dir`, but false for a link that leads to itself, on which that raises."""
    return Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()


def is_lost_folder(entry: os.DirEntry[str]) -> bool:
    """Whether it is a link that leads nowhere, and whose name could be a folder's."""
    return entry.is_symlink() and "." not in entry.name and not Path(entry).exists()
