"""Writing a file so that no reader, and no later run, ever sees half of it."""

import os
import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path

TEMPORARY_SUFFIX = ".opgen-tmp"
"""No pattern that CANN's build globs matches a name that ends like this."""

_LEADS_OUTSIDE = re.compile(r"(?:^|/)\.{0,2}(?:/|$)|[\\:\0]")


def write_atomically(path: Path, data: bytes) -> None:
    """Creates the folders that are missing. A file that is replaced keeps its permissions."""
    temporary = path.with_name(f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(data)
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except BaseException as error:
        with suppress(OSError):
            temporary.unlink()
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def shown(path: Path | str) -> str:
    """How messages name a path: from the current folder where it lies below it."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except ValueError:
        return str(Path(path))


def read_file(path: Path | str) -> bytes | None:
    """None where no regular file is there. A pipe or a device would block the read."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # noqa: PTH116
            return None
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def stays_inside(relative: str) -> bool:
    """Whether a path written with `/` names something below the folder that it is joined to, on any system."""
    return not _LEADS_OUTSIDE.search(relative)
