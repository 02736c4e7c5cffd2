"""The committed records that say which files are opgen's, so that ownership survives a fresh clone.

`generate` keeps one in each operator's folder, and in a shared folder of support headers. `import` changes no folder,
so it leaves its own beside the spec.
"""

import codecs
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from opgen.codegen.kept import IncludeGuard
from opgen.codegen.layouts import PROJECT, PROJECT_PARTS
from opgen.diagnostics import Position
from opgen.diagnostics.source import decode
from opgen.workspace.errors import BadInput
from opgen.workspace.files import read_file, shown, stays_inside, write_atomically
from opgen.workspace.lints import BAD_RECORD

RECORD_NAME = ".opgen.json"
_VERSION = 1


def digest(data: bytes) -> str:
    """Line ends and a BOM do not count: git and editors change them unasked."""
    # Looking for one byte is many times as quick as looking for two.
    plain = data.replace(b"\r\n", b"\n") if b"\r" in data else data
    return hashlib.sha256(plain.removeprefix(codecs.BOM_UTF8)).hexdigest()


def digest_on_disk(path: str) -> str | None:
    data = read_file(path)
    return None if data is None else digest(data)


class RecordEntry(NamedTuple):
    kind: str
    sha256: str
    """The digest of what opgen last wrote or adopted."""
    previous: str = ""
    """The digest of the old contents while the file is being replaced, so that a killed run leaves it opgen's."""
    yours: bool = False
    """A starter, or a file whose kind is now left out. opgen never removes it."""
    license: str = ""
    """The comments that opened an adopted file: its licence, notices and `\\file` block."""
    left_out: bool = False
    """It is yours only because its kind is left out, and was opgen's until then."""
    uses: tuple[str, ...] = ()
    """The support headers that it includes, relative to the record's folder."""
    ejected: bool = False
    """It was generated until `opgen eject` made it yours, and counts as an edited starter."""
    guard: str = ""
    """The macro of an adopted header's include guard."""
    guard_label: str = ""
    """The comment after that guard's `#endif`, where it is not just the macro."""

    @property
    def digests(self) -> tuple[str, str]:
        """A file that nobody has edited has one of these."""
        return self.sha256, self.previous

    @property
    def is_starter(self) -> bool:
        return self.yours and not self.left_out


@dataclass(frozen=True)
class Record:
    spec: str = ""
    folder: str = ""
    """The operator's folder, relative to the output folder."""
    files: Mapping[str, RecordEntry] = field(default_factory=dict)
    sha256: str | None = field(default=None, compare=False)
    """The digest of the file that the record was read from."""
    kept_split: str = ""
    """While a kernel starter stands where opgen could generate one: the split that it was written for."""
    license: str = ""
    """In a shared folder of support headers, which has no spec: the licence text that they open with."""
    kernel_needs: Mapping[str, str] = field(default_factory=dict)
    """While the kernel is ejected: what it asks of tiling."""
    base: Mapping[str, str] = field(default_factory=dict)
    """For an adopted operator, by kind: a fingerprint of what the files said, from which `import --update` merges."""

    @property
    def licences(self) -> dict[str, str]:
        """Those of adopted files, by `licence_key`."""
        return {licence_key(entry.kind, path): entry.license for path, entry in self.files.items() if entry.license}

    @property
    def guards(self) -> dict[str, IncludeGuard]:
        return {path: IncludeGuard(entry.guard, entry.guard_label) for path, entry in self.files.items() if entry.guard}

    def encode(self) -> bytes:
        files = {path: _without_defaults(entry) for path, entry in sorted(self.files.items())}
        document = {
            "version": _VERSION,
            "spec": self.spec,
            "folder": self.folder,
            "kept_split": self.kept_split,
            "license": self.license,
            "kernel_needs": dict(self.kernel_needs) or "",
            "files": files,
            "base": dict(sorted(self.base.items())) or "",
        }
        return (json.dumps({key: value for key, value in document.items() if value != ""}, indent=2) + "\n").encode()


def _without_defaults(entry: RecordEntry) -> dict[str, object]:
    return {name: value for name, value in entry._asdict().items() if value}


def read_record(path: Path | str) -> Record:
    """An empty record where there is no file. Raises BadInput."""
    data = read_file(path)
    return Record() if data is None else record_in(data, path)


def record_in(data: bytes, path: Path | str) -> Record:
    """Raises BadInput, with a finding at `path`."""
    try:
        return _parse(json.loads(decode(data)), digest(data))
    except (ValueError, RecursionError) as error:
        position = Position(shown(path), getattr(error, "lineno", 1), getattr(error, "colno", 1))
        message = f"opgen's record cannot be read: {getattr(error, 'msg', error)}"
        hint = "restore it from version control, or delete it: opgen then treats files that differ as edited"
        raise BadInput([BAD_RECORD.at(position, message, hint)]) from error


def _parse(document: Any, sha256: str) -> Record:
    match document:
        case {"version": int(version)} if version > _VERSION:
            raise ValueError(f"it has version {version}, which needs a newer opgen")
        case {"version": 1, "files": dict(files)}:
            entries = {path: _parse_entry(path, entry) for path, entry in files.items()}
            texts = {key: str(document.get(key, "")) for key in ("spec", "folder", "kept_split", "license")}
            if not isinstance(needs := document.get("kernel_needs", {}), dict):
                raise ValueError("`kernel_needs` is not a mapping")
            base = document.get("base", {})
            if not isinstance(base, dict) or not all(isinstance(text, str) for text in base.values()):
                raise ValueError("`base` is not a mapping to text")
            return Record(files=entries, sha256=sha256, kernel_needs=needs, base=base, **texts)
    raise ValueError("it lacks `version` or `files`")


def _parse_entry(path: str, entry: Any) -> RecordEntry:
    if not stays_inside(path.removeprefix(PROJECT) if path.startswith(PROJECT_PARTS) else path):
        raise ValueError(f"`{path}` is not a path inside the operator's folder")
    if not isinstance(entry, dict) or "kind" not in entry or "sha256" not in entry:
        raise ValueError(f"`{path}` lacks `kind` or `sha256`")
    previous, licence = str(entry.get("previous", "")), str(entry.get("license", ""))
    yours, left_out, ejected = (bool(entry.get(key)) for key in ("yours", "left_out", "ejected"))
    uses = entry.get("uses", [])
    if not isinstance(uses, list) or not all(stays_inside(re.sub(r"^(\.\./)+", "", str(use))) for use in uses):
        raise ValueError(f"`uses` of `{path}` is not a list of relative paths")
    kind, sha256 = str(entry["kind"]), str(entry["sha256"])
    guard, label = str(entry.get("guard", "")), str(entry.get("guard_label", ""))
    if guard and not guard.isidentifier():
        raise ValueError(f"`guard` of `{path}` is not the name of a macro")
    return RecordEntry(kind, sha256, previous, yours, licence, left_out, tuple(map(str, uses)), ejected, guard, label)


def licence_key(kind: str, path: str) -> str:
    """What a kept licence is stored under: the file's kind and suffix, since opgen may give it another name."""
    return f"{kind} {path.rpartition('.')[2]}"


def adopted_path(spec: Path) -> Path:
    return spec.with_suffix(".adopted.json")


def adopted_entry(kind: str, data: bytes, licence: str) -> RecordEntry:
    """For a hand-written file that `generate` may replace for as long as it holds `data`."""
    from opgen.adopt.readers.proto import read_proto

    header = read_proto(Path(), decode(data)) if kind == "proto" else None
    if header is None or not header.include_guard:
        return RecordEntry(kind, digest(data), license=licence)
    label = "" if header.guard_label.strip("/* \t") == header.include_guard else header.guard_label
    return RecordEntry(kind, digest(data), license=licence, guard=header.include_guard, guard_label=label)


def write_adopted(spec: Path, entries: Mapping[str, RecordEntry], base: Mapping[str, str] | None = None) -> None:
    """`entries` are by path inside the operator's folder. A spec that adopts nothing still needs its base."""
    if entries or base:
        write_atomically(adopted_path(spec), Record(files=entries, base=base or {}).encode())
    else:
        adopted_path(spec).unlink(missing_ok=True)
