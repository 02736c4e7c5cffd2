"""JSON values that know their position. Keys are matched in any letter case, with or without `_`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from opgen.adopt.importing.lints import CANNOT_IMPORT, CannotImport
from opgen.adopt.readers.json_positions import Locator, RepeatedKeys, keep_repeats
from opgen.adopt.readers.records import JsonPath
from opgen.adopt.readers.source import Source
from opgen.diagnostics import Finding, Position
from opgen.diagnostics.source import decode
from opgen.diagnostics.wording import closest

MOST_BYTES = 2_000_000


def _folded(key: str) -> str:
    return key.strip().lower().replace("_", "").replace("-", "")


@dataclass(frozen=True)
class JsonNode:
    """A key that is absent has the value None, and its parent's position."""

    value: Any
    path: JsonPath
    locate: Locator

    @property
    def position(self) -> Position:
        return self.locate(self.path)

    def finding(self, message: str, hint: str) -> Finding:
        return CANNOT_IMPORT.at(self.position, message, hint)

    def _child(self, step: str | int) -> "JsonNode":
        return JsonNode(self.value[step], (*self.path, step), self.locate)

    def __getitem__(self, key: str) -> "JsonNode":
        written = next((other for other in self.value if _folded(other) == _folded(key)), None)
        return JsonNode(None, self.path, self.locate) if written is None else self._child(written)

    def items(self) -> list["JsonNode"]:
        """A list's items. Any other value stands for a list of one, and null for an empty list."""
        if isinstance(self.value, list):
            return [self._child(index) for index in range(len(self.value))]
        return [] if self.value is None else [self]

    def key_faults(self, known: Sequence[str]) -> Iterator[Finding]:
        """Keys whose values would be lost. msopgen ignores keys that it does not know, and so does this."""
        seen = set()
        repeated = self.value.overwritten if isinstance(self.value, RepeatedKeys) else {}
        folded_known = set(map(_folded, known))
        for key in self.value:
            if key in repeated or _folded(key) in seen:
                yield self._child(key).finding(f"`{key}` is given twice", "keep one")
            elif _folded(key) not in folded_known and (meant := closest(key, known, cutoff=0.75)):
                yield self._child(key).finding(f"`{key}` is not a key here", f"did you mean `{meant}`?")
            seen.add(_folded(key))


def open_json(path: Path) -> JsonNode:
    """Raises CannotImport."""
    position = Position(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) <= MOST_BYTES:
            source = Source(str(path), decode(data))
            return JsonNode(json.loads(source.text, object_pairs_hook=keep_repeats), (), Locator(source))
        message, hint = f"the file is larger than {MOST_BYTES:,} bytes", "split it into several files"
    except OSError as error:
        message, hint = f"cannot read the file: {error.strerror}", "check its permissions"
    except UnicodeDecodeError:
        message, hint = "the file is not UTF-8 or UTF-16", "save it as UTF-8"
    except json.JSONDecodeError as error:
        position = Position(str(path), error.lineno, error.colno)
        message, hint = f"this is not JSON: {error.msg}", "JSON has double quotes, no comments and no trailing commas"
    except (RecursionError, ValueError):
        message, hint = "the file is nested too deeply, or has a number of thousands of digits", "correct it"
    raise CannotImport(CANNOT_IMPORT.at(position, message, hint))
