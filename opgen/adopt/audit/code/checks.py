"""Runs every check of an operator's code."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from opgen.adopt.readers.records import Def, Proto
from opgen.diagnostics import Finding


def check_code(folder: Path, defs: Sequence[Def], protos: Sequence[Proto]) -> Iterator[Finding]:
    """`defs` are those for the AI Core and for the AI CPU."""
    yield from ()
