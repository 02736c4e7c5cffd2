"""Runs the `opgen` program inside the test's process."""

import io
import os
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from opgen.cli.application import run


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str


def opgen(*arguments, cwd=None):
    out, err, before = io.StringIO(), io.StringIO(), Path.cwd()
    os.chdir(cwd or before)
    try:
        with redirect_stdout(out), redirect_stderr(err):
            status = run([str(argument) for argument in arguments])
    finally:
        os.chdir(before)
    return Result(status, out.getvalue(), err.getvalue())
