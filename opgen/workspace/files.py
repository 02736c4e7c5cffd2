"""Reading files, and writing them so that no reader and no later run ever sees half of one.

A large repo has tens of thousands of generated files, so these functions take paths as text and call `os` directly.
"""

# ruff: noqa: PTH101, PTH103, PTH105, PTH108, PTH112, PTH116, PTH120, PTH123

import os
import re
import stat
from contextlib import suppress
from pathlib import Path

TEMPORARY_SUFFIX = ".opgen-tmp"
"""No pattern that CANN's build globs matches a name that ends like this."""

_NAMELESS_PART = re.compile(r"/\.{0,2}(?:/|$)")
_SPECIAL_CHARACTER = re.compile(r"[\\:\0]")


def write_atomically(path: Path | str, data: bytes, staging: str = "") -> None:
    """Creates the folders that are missing. A file that is replaced keeps its permissions.

    The data first goes to a temporary file in `staging`, a folder above `path`, or else beside it.
    """
    folder = os.path.dirname(path) or "."
    temporary = f"{staging or folder}/.{os.urandom(6).hex()}{TEMPORARY_SUFFIX}"
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def read_text(path: Path | str) -> str:
    """A user's source file, to be searched. It is empty if the file is missing, and no encoding makes it fail."""
    return (read_file(path) or b"").decode("utf-8-sig", "replace")


def read_file(path: Path | str) -> bytes | None:
    """None where no regular file is there. A pipe or a device would block the read."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            return None
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def shown(path: Path | str) -> str:
    """How messages name a path: from the current folder where it lies below it."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except ValueError:
        return str(Path(path))


def joined(folder: Path | str, relative: str) -> str:
    """Follows a leading `../` by name, since the operator's folder that it leaves may not exist yet."""
    path = f"{folder}/{relative}"
    return os.path.normpath(path).replace(os.sep, "/") if relative.startswith("../") else path


def stays_inside(relative: str) -> bool:
    """Whether a path written with `/` names something below the folder that it is joined to, on any system."""
    return not (_NAMELESS_PART.search(f"/{relative}") or _SPECIAL_CHARACTER.search(relative))
