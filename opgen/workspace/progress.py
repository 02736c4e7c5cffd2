"""A progress bar on standard error, for work that takes long while a terminal is watching."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 0.4
_REFRESH_SECONDS = 0.1


def track(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    remaining = iter(items)
    deadline = time.monotonic() + _QUIET_SECONDS
    watched = sys.stderr.isatty()
    for done, item in enumerate(remaining, 1):
        yield item
        if watched and done < total and time.monotonic() > deadline:
            yield from _with_bar(remaining, done, total, label)


def _with_bar(items: Iterator[Item], done: int, total: int, label: str) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # Without a refresh thread, which would make it unsafe to fork workers.
    progress = Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = progress.add_task(label, total=total, completed=done)
    with progress:
        next_refresh = 0.0
        for item in items:
            progress.advance(task)
            if time.monotonic() > next_refresh:
                progress.refresh()
                next_refresh = time.monotonic() + _REFRESH_SECONDS
            yield item
