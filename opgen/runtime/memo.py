"""Remembers what was derived from an operator. Operators cannot be hashed, and are worked on one at a time."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from opgen.spec.model import Operator

_Derived = TypeVar("_Derived")


def for_latest_operator(derive: Callable[[Operator], _Derived]) -> Callable[[Operator], _Derived]:
    latest: tuple[Operator, _Derived] | None = None

    @wraps(derive)
    def remembered(op: Operator) -> _Derived:
        nonlocal latest
        # Read once, as another thread may replace it.
        known = latest
        if known is None or known[0] is not op:
            known = latest = (op, derive(op))
        return known[1]

    return remembered
