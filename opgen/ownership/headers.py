"""The support headers that this release writes, and which headers a set of files needs."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from opgen.codegen import support
from opgen.codegen.render import support_file
from opgen.workspace.cache import Slot, built_in_templates
from opgen.workspace.files import read_file
from opgen.workspace.record import RecordEntry, digest
from opgen.workspace.registrations import SOURCE_SUFFIXES

_INCLUDE = re.compile(rb'#\s*include\s*"([^"\n\0]+)"')


class Header(NamedTuple):
    data: bytes
    sha256: str
    uses: tuple[str, ...]
    """The file names of the headers that it includes."""


@cache
def library(license_header: str, use_cache: bool) -> Mapping[str, Header]:
    """By file name. The cache spares an unchanged project the import of Jinja."""
    slot = Slot("libraries", license_header, (built_in_templates(),), enabled=use_cache)
    if isinstance(known := slot.read(), dict):
        return known
    headers = {support.file_name(name): _header(name, license_header) for name in support.all_headers()}
    slot.write(headers)
    return headers


def _header(name: str, license_header: str) -> Header:
    file = support_file(name, ".", license_header)
    data = file.text.encode(errors="backslashreplace")
    return Header(data, digest(data), tuple(map(support.file_name, file.support)))


def with_includes(paths: Iterable[str], entries: Mapping[str, RecordEntry]) -> set[str]:
    """The paths, and the headers that they use at any depth."""
    needed, new = set[str](), set(paths)
    while new:
        needed |= new
        new = {use for path in new & entries.keys() for use in entries[path].uses} - needed
    return needed


def included_on_disk(top: str, headers: Collection[str], passed_over: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each C++ file below `top` that includes one of `headers`, with that header.

    No record speaks for a file that was left behind, or whose folder the user has taken over by deleting the record.
    """
    by_path = {os.path.normpath(header): header for header in headers}
    skipped = {*by_path, *map(os.path.normpath, passed_over)}
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (os.path.normpath(f"{parent}/{name}") for name in names if name.endswith(SOURCE_SUFFIXES)):
            if path not in skipped and os.access(path, os.R_OK):
                for name in _INCLUDE.findall(read_file(path) or b""):
                    if header := by_path.get(os.path.normpath(f"{parent}/{os.fsdecode(name)}")):
                        yield path, header
