"""Which definitions a piece of code may run, going by the names that it mentions. It errs towards more."""

from collections import defaultdict
from collections.abc import Iterable

from opgen.adopt.readers.code.file import CodeFile, Definition, Span


def reached_from(starts: Iterable[Span], files: Iterable[CodeFile]) -> set[Definition]:
    """A class brings all its methods, since a base class in CANN may call them."""
    by_name: dict[str, list[Definition]] = defaultdict(list)
    for file in files:
        for definition in file.definitions:
            by_name[definition.owner or definition.name].append(definition)
    reached: set[Definition] = set()
    pending = list(starts)
    while pending:
        span = pending.pop()
        for word in span.words & by_name.keys():
            added = by_name.pop(word)
            reached.update(added)
            pending += added
    return reached
