"""Keeps build results by content. Runs may share it, and a damaged or unwritable store only costs time."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SEAL_BYTES = 32
_MOST_BYTES = 512 * 2**20


def key_of(*parts: object) -> str:
    """A hash of the parts, each of which needs a `repr` that is complete and the same in every run."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def digest_of(path: str | Path) -> str | None:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return None


@dataclass(frozen=True)
class Store:
    folder: Path
    most_bytes: int = _MOST_BYTES

    def read(self, key: str) -> bytes | None:
        """The stored bytes. None if they are missing, damaged, or made from files that have changed since."""
        path = self.folder / key
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        seal, body = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
        if seal != _seal(key, body):
            return None
        digests, _, payload = body.partition(b"\n")
        if any(digest_of(source) != digest for source, digest in json.loads(digests).items()):
            return None
        with suppress(OSError):
            os.utime(path)
        return payload

    def write(self, key: str, payload: bytes, made_from: Iterable[str] = ()) -> None:
        """`made_from` names the files that the payload depends on, but that the key does not cover."""
        body = json.dumps({source: digest_of(source) for source in made_from}).encode() + b"\n" + payload
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
                file.write(_seal(key, body) + body)
            Path(file.name).replace(self.folder / key)

    def trim(self) -> None:
        """Drops the entries that were used longest ago, until the rest fit the limit."""
        with suppress(OSError):
            entries = [(path.stat(), path) for path in self.folder.iterdir()]
            room = self.most_bytes
            for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
                room -= stat.st_size
                if room < 0:
                    path.unlink(missing_ok=True)


def _seal(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()
