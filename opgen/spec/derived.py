"""Remembers what was derived from an operator, for as long as the operator lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from opgen.spec.model import Operator

_Derived = TypeVar("_Derived")


def once_per_operator(derive: Callable[[Operator], _Derived]) -> Callable[[Operator], _Derived]:
    """Like `functools.cache`, which cannot serve: operators are not hashable, and it would keep them all alive."""

    @wraps(derive)
    def remembered(op: Operator) -> _Derived:
        if remembered not in op.derived:
            op.derived[remembered] = derive(op)
        return cast(_Derived, op.derived[remembered])

    return remembered


def forget_derived(op: Operator) -> None:
    """For when the work on it is done. The operator and what was derived refer to each other, and so would linger."""
    op.derived.clear()
