"""Applies a function to many items, on several cores once that is seen to pay."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from opgen.workspace.errors import CannotRun
from opgen.workspace.progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

_SAMPLE_SECONDS = 0.01
_WORTH_A_POOL_SECONDS = 0.3
_CHUNK_SECONDS = 0.025
_MOST_WORKERS = 8

_work: tuple[Callable[[Any], Any], Sequence[Any]]
"""Set in each worker. A forked one inherits the items, so that only their indices are sent to it."""


def map_items(function: Callable[[Item], Result], items: Sequence[Item], label: str) -> Iterator[Result]:
    """`results_of`, under a progress bar."""
    return track(results_of(function, items), len(items), label)


def results_of(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """In the order of the items. The function, the items and the results must pickle."""
    workers = _workers()
    spent = 0.0
    for index, item in enumerate(items):
        started = time.perf_counter()
        result = function(item)
        # The first item pays for imports and templates, which forked workers inherit, so it is no fair sample.
        spent += time.perf_counter() - started if index else 0
        yield result
        left = len(items) - index - 1
        if min(workers, left) > 1 and spent > _SAMPLE_SECONDS and spent / index * left > _WORTH_A_POOL_SECONDS:
            chunk = max(1, min(int(_CHUNK_SECONDS * index / spent), left // workers))
            yield from _pooled(function, items[index + 1 :], min(workers, left), chunk)
            return


def _workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def _pooled(function: Callable[[Item], Result], items: Sequence[Item], workers: int, chunk: int) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    try:
        pool = ProcessPoolExecutor(workers, context, initializer=_start_worker, initargs=(function, items))
    except (OSError, NotImplementedError):
        # Some build sandboxes have no semaphores.
        yield from map(function, items)
        return
    try:
        yield from pool.map(_result_at, range(len(items)), chunksize=chunk)
    except BrokenProcessPool as error:
        raise CannotRun("a worker process was killed", "the machine may be out of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _result_at(index: int) -> Any:
    function, items = _work
    return function(items[index])


def _start_worker(function: Callable[[Item], Result], items: Sequence[Item]) -> None:
    global _work
    _work = function, items
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work, and hold the parent's locks, for ever."""
    import multiprocessing

    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
