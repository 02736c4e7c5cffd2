"""Refuses arrays that memory cannot hold, before they are allocated: Linux would grant them, then kill the process."""

import os
from contextlib import suppress
from pathlib import Path

from opgen.infer.calls import CannotCompute

_ALWAYS_FITS = 1 << 28
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))
_WHERE_UNKNOWN = 1 << 36


def _memory() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else _WHERE_UNKNOWN]
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(path.read_text()))
    return min(limits)


def require_memory(size: int, what: str) -> None:
    """Raises CannotCompute if `size` bytes are over half of the memory. The rest is for computing on them."""
    if size > _ALWAYS_FITS and size > (limit := _memory() // 2):
        needed, allowed = (f"{count / 2**30:,.1f} GiB" for count in (size, limit))
        raise CannotCompute(f"{what} are too large: they need {needed}, and half of this machine's memory is {allowed}")
