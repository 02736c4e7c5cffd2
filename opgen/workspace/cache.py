"""Remembers results by the content that they were computed from. A damaged or unwritable cache only costs time.

It lies in the user's cache folder, so a checkout can neither be dirtied by it nor bring a forged one.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from opgen.codegen.templates import BUILT_IN
from opgen.workspace.files import read_file, write_atomically

_PACKAGE = Path(__file__).parent.parent
_PROGRAM_SUFFIXES = (".py", ".json", ".txt")
_SEAL_BYTES = 32


def cache_folder() -> Path:
    chosen, shared = os.environ.get("OPGEN_CACHE_DIR"), os.environ.get("XDG_CACHE_HOME")
    # Unlike Path's, this expanduser does not fail for a user without a home.
    return Path(chosen) if chosen else Path(shared or os.path.expanduser("~/.cache"), "opgen")  # noqa: PTH111


def digest_of_folder(folder: Path, suffixes: tuple[str, ...] = ("",)) -> str:
    """Digests the names and contents of the files below `folder` that end in one of the suffixes."""
    digest = hashlib.sha256()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        for name in sorted(name for name in names if name.endswith(suffixes)):
            with suppress(OSError):
                data = read_file(f"{parent}/{name}") or b""
                digest.update(f"{parent} {name} {len(data)} ".encode(errors="surrogateescape") + data)
    return digest.hexdigest()


@cache
def built_in_templates() -> str:
    return digest_of_folder(BUILT_IN)


@cache
def _program() -> bytes:
    """Installs from git share a version number, so the code itself, with the tables that it reads, is the key."""
    return f"{sys.version} {digest_of_folder(_PACKAGE, _PROGRAM_SUFFIXES)}".encode()


class Slot(NamedTuple):
    """Holds the latest result of one step for one file, so the cache grows with the files and not with their edits."""

    step: str
    subject: str
    inputs: Iterable[object]
    """Everything that the result depends on, as values with a complete and stable `repr`."""
    enabled: bool = True

    def read(self) -> object:
        """None unless the slot holds an intact result for these inputs."""
        if not self.enabled:
            return None
        try:
            stored = read_file(self._path()) or b""
        except OSError:
            return None
        seal, payload = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        return pickle.loads(payload) if seal == self._seal(payload) else None

    def write(self, result: object) -> None:
        if self.enabled:
            payload = pickle.dumps(result)
            with suppress(OSError):
                write_atomically(self._path(), self._seal(payload) + payload)

    def _path(self) -> str:
        return f"{cache_folder()}/{self.step}/{hashlib.sha256(os.fsencode(self.subject)).hexdigest()[:32]}"

    def _seal(self, payload: bytes) -> bytes:
        return hashlib.sha256(_program() + ascii(self.inputs).encode() + payload).digest()
