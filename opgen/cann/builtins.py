"""The names that CANN's own operators have taken. builtins.txt says how they were collected."""

from functools import cache
from pathlib import Path


@cache
def _names(section: str) -> frozenset[str]:
    text = Path(__file__).with_suffix(".txt").read_text("utf-8")
    return frozenset(text.partition(f"[{section}]")[2].partition("[")[0].split())


def builtin_op_types() -> frozenset[str]:
    return _names("op types")


@cache
def builtin_apis() -> frozenset[str]:
    return frozenset(f"aclnn{name}" for name in _names("APIs"))
