"""The rules and checks that `import` recovers from hand-written inference follow it, until the user edits them.

Otherwise they would stand in the way of every port that upstream renames or removes.
"""

from typing import Any

from opgen.adopt.updating.documents import as_list, got, put
from opgen.adopt.updating.facts import Base, Facts, Key
from opgen.spec.write import Document

_RULES = ("shape", "dtype_from")


def _check_key(check: Any) -> Key:
    return "checks", str(check["rule"] if isinstance(check, dict) else check)


def rules_in(document: Document) -> Facts:
    """The spec's `shape` and `dtype_from` rules and its checks, as written. `shape: unknown` is a fact of the def."""
    keys = (("outputs", name, key) for name in document.get("outputs") or () for key in _RULES)
    rules = {key: rule for key in keys if (rule := got(document, key)) not in (None, "unknown")}
    return rules | dict.fromkeys(map(_check_key, as_list(document.get("checks"))), True)


def follow_inference(document: Document, imported: Document, base: Base) -> bool:
    """Replaces each rule that is still as the last import recovered it by what `imported`, the new import, has.

    A rule is never removed because the inference is no longer understood. Returns whether the document changed.
    """
    ours, theirs = rules_in(document), rules_in(imported)
    stale = [key for key in {**ours, **theirs} if ours.get(key) != theirs.get(key) and base.has(key, ours.get(key))]
    for key in stale:
        has_output = key[0] == "outputs" and key[1] in (document.get("outputs") or ())
        if has_output and key in theirs and got(document, key) != "unknown":
            put(document, key, theirs[key])
    if theirs and any(key[0] == "checks" for key in stale):
        kept = [check for check in as_list(document.get("checks")) if _check_key(check) not in stale]
        new = [check for check in as_list(imported.get("checks")) if _check_key(check) in stale]
        put(document, ("checks",), [*kept, *new] or None)
    return rules_in(document) != ours
