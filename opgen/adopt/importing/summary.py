"""What an import did with the hand-written files, as lines of text."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from opgen.adopt.importing.result import PLUGINS, Fate, Imported
from opgen.diagnostics.wording import counted

_KINDS = ("def", "proto", "binary")


def remarks(operators: Sequence[Imported]) -> Iterator[str]:
    """One for each file that is not adopted, or that regenerating will correct."""
    for imported in operators:
        for verdict in imported.verdicts:
            if verdict.reason and imported.source_folder:
                outcome = "not adopted" if verdict.is_refusal else "adopted"
                yield f"{os.path.normpath(imported.source_folder / verdict.path)}: {outcome}: {verdict.reason}"


def tally(operators: Sequence[Imported]) -> list[str]:
    """A table of the number of files, by kind and by what became of them."""
    verdicts = (verdict for imported in operators for verdict in imported.verdicts if not verdict.path.endswith(".ini"))
    counts = Counter((verdict.fate, verdict.kind.partition("/")[0]) for verdict in verdicts)
    kinds = [*_KINDS, *(kind for kind in PLUGINS if any(counts[fate, kind] for fate in Fate))]

    def columns(cells: Sequence[object]) -> str:
        return "".join(f"{cell:>{max(7, len(kind) + 1)}}" for cell, kind in zip(cells, kinds, strict=True))

    rows = [([counts[fate, kind] for kind in kinds], fate.value) for fate in Fate]
    lines = [f"{columns(numbers)}  {label}" for numbers, label in rows if any(numbers)]
    return [columns(kinds), *lines, *_corrections(operators)] if lines else []


def flat_defs(operators: Sequence[Imported]) -> int:
    """How many defs are left in a file of another name than opgen's, which `opgen adopt def` may take them out of."""
    verdicts = (verdict for imported in operators for verdict in imported.verdicts if verdict.kind == "def")
    return sum(each.fate in (Fate.SAYS_MORE, Fate.MISNAMED) and not each.path.endswith("_def.cpp") for each in verdicts)


def _corrections(operators: Sequence[Imported]) -> list[str]:
    verdicts = (verdict for imported in operators for verdict in imported.verdicts if verdict.kind == "proto")
    count = sum(verdict.fate is Fate.ADOPTED and bool(verdict.reason) for verdict in verdicts)
    sentence = (
        f"Regenerating will correct a faulty dtype list in {counted(count, 'adopted prototype')}, named above.\n"
        "GE keeps a port's list as text and never parses it."
    )
    return ["", sentence] if count else []
