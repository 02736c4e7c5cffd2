import io
import os
import signal
import sys
import time

import pytest

from opgen.workspace import parallel, progress
from opgen.workspace.errors import CannotRun
from tests.support.projects import SPEC


@pytest.fixture
def eager_pool(monkeypatch):
    monkeypatch.setattr(parallel, "_workers", lambda: 2)
    monkeypatch.setattr(parallel, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(parallel, "_WORTH_A_POOL_SECONDS", 0)


def with_process(item):
    return item, os.getpid()


def test_quick_work_stays_in_this_process():
    assert list(parallel.map_items(with_process, [1, 2, 3], "")) == [(item, os.getpid()) for item in (1, 2, 3)]


def test_long_work_moves_to_a_pool_and_keeps_its_order(eager_pool):
    items, processes = zip(*parallel.map_items(with_process, range(50), ""), strict=True)
    assert items == tuple(range(50))
    assert processes[0] == os.getpid() != processes[-1]


def die_in_worker(parent):
    if os.getpid() != parent:
        os.kill(os.getpid(), signal.SIGKILL)


def test_a_killed_worker_ends_the_run_with_a_message(eager_pool):
    with pytest.raises(CannotRun, match="killed"):
        list(parallel.map_items(die_in_worker, [os.getpid()] * 10, ""))


def test_a_pool_generates_what_one_process_does(tree, request):
    for number in range(8):
        tree.write(f"specs/op{number}.yaml", SPEC.replace("Scale", f"Op{number}") + "let: {spare: x.rank}\n")
    alone = tree.succeeds("generate", "--no-cache", "--out", "alone")
    request.getfixturevalue("eager_pool")
    pooled = tree.succeeds("generate", "--no-cache", "--out", "pooled")
    assert pooled.out.replace("pooled", "alone") == alone.out
    assert tree.contents("pooled") == tree.contents("alone")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    assert list(progress.track((time.sleep(0.002) or item for item in range(5)), 5, "Working")) == list(range(5))
    assert ("Working" in stream.getvalue()) == is_terminal
