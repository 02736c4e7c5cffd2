"""Generates a spec's files and imports them again. The result is the spec's echo.

A spec does not come back from its files quite as it was: a prototype's comment adds sentences to a `doc`, and a def may
state names that the spec leaves to opgen. So a file on disk that agrees with the echo has not changed, even where it
differs from the spec.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from opgen.adopt.folders import find_folders
from opgen.adopt.importing.adoption import files_of
from opgen.adopt.importing.folder import import_folder, import_without_def
from opgen.adopt.importing.lints import CannotImport
from opgen.adopt.readers.records import BinaryFile
from opgen.adopt.updating.facts import Facts
from opgen.adopt.updating.reading import Reading
from opgen.spec.model import Operator, Selection


class Echo(NamedTuple):
    facts: Mapping[str, Facts] = {}
    """By kind, for those that could be read back."""
    binaries: Mapping[str, BinaryFile] = {}
    """By SoC."""


def echo_of(op: Operator, kinds: Sequence[str]) -> Echo:
    with TemporaryDirectory() as top:
        for file in files_of(replace(op, generate=Selection(only=tuple(kinds)), host_folder=""), "spec"):
            path = Path(top, op.name, file.path)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.text.encode(errors="backslashreplace"))
        try:
            folder = next(iter(find_folders([Path(top)], with_plugins=True)), None)
            imported = (import_folder if folder.defs else import_without_def)(folder, op.name) if folder else None
        except CannotImport:
            imported = None
        if imported is None:
            return Echo()
        reading = Reading(imported)
        return Echo(reading.facts, {soc.name: reading.binary(soc.name) for soc in op.socs})
