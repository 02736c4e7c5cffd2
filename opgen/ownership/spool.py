"""Keeps the contents of planned files until they are written. A large project has more of them than memory holds."""

import os
import weakref
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

_MOST_BYTES_IN_MEMORY = 16 * 2**20


class Spool:
    """Once it grows large it is a temporary file without a name, so that a killed run leaves nothing behind."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115, as it is open while the spool lives
        weakref.finalize(self, self._file.close)

    def add(self, data: bytes) -> "Spooled":
        start = self._file.seek(0, os.SEEK_END)
        return Spooled(self, start, self._file.write(data))

    def read(self, start: int, size: int) -> bytes:
        self._file.seek(start)
        return self._file.read(size)


class Spooled(NamedTuple):
    """Where a spool has some contents. Only the process that made the spool may read them."""

    spool: Spool
    start: int
    size: int

    def read(self) -> bytes:
        return self.spool.read(self.start, self.size)
