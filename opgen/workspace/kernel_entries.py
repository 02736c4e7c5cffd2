"""Finds the entry functions that a kernel's source defines, so that a starter can be compared with its spec."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from opgen.diagnostics import Position
from opgen.workspace.cpp_text import blanked, position_in

_ENTRY = re.compile(r"\b__global__\b[^;{}]*?\bvoid\s+(\w+)\s*\(([^(){};]*)\)")
_TEMPLATE = re.compile(r"\btemplate\s*<([^;{}]*)>[^;{}<>]*\Z")


class KernelEntry(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    key: tuple[str, ...]
    """Its template parameters, each with its type."""
    position: Position


def kernel_entries_in(path: str, text: str) -> Iterator[KernelEntry]:
    code = blanked(text)
    for entry in _ENTRY.finditer(code):
        names = tuple(re.findall(r"(\w+)\s*(?:,|$)", entry[2]))
        template = _TEMPLATE.search(code, 0, entry.start())
        key = tuple(" ".join(each.partition("=")[0].split()) for each in template[1].split(",")) if template else ()
        yield KernelEntry(
            entry[1], names, tuple(filter(None, key)), position_in(path, code, entry.start(), "__global__")
        )
