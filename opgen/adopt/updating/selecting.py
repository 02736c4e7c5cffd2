"""Adds a kind of file to a spec's `generate`, or takes one out."""

from collections.abc import Sequence

from opgen.adopt.updating.documents import as_list, got, put
from opgen.spec.write import Document


def _kind(word: object) -> str:
    return str(word).strip().lower().replace("-", "_")


def forget(document: Document, kind: str) -> None:
    """Removes the kind from `only`, `also` and `except`."""
    for key in ("only", "also", "except"):
        words = as_list(got(document, ("generate", key)))
        if kind in map(_kind, words):
            rest = [word for word in words if _kind(word) != kind]
            put(document, ("generate", key), rest if rest or key == "only" else None)


def add(document: Document, key: str, kind: str) -> None:
    put(document, ("generate", key), [*as_list(got(document, ("generate", key))), kind])


def leave_out(document: Document, kind: str, socs: Sequence[str]) -> None:
    """Stops generating the kind. For one SoC's binary.json, a `binary` in `only` becomes a list of the other SoCs'."""
    forget(document, kind)
    only = got(document, ("generate", "only"))
    if only is None:
        add(document, "except", kind)
    elif kind.startswith("binary/") and "binary" in map(_kind, as_list(only)):
        forget(document, "binary")
        for other in (f"binary/{soc}" for soc in socs if f"binary/{soc}" != kind):
            add(document, "only", other)
