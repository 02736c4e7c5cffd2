"""Makes runs that share an output folder take turns."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(folders: Iterable[Path], exclusive: bool) -> Iterator[None]:
    """Locks the folders themselves, so there is no file to clean up, and the lock ends when its holder does.

    Where a folder cannot be locked, as on Windows and some network disks, the run goes ahead.
    """
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            for folder in sorted({folder.resolve() for folder in folders}):
                with suppress(OSError):
                    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                    stack.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield
