"""Generated C++ fits 120 columns, and the repos' clang-format hook has nothing to change, in starters too."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# The last is as long as the longest op type in CANN's repos.
OP_TYPES = ["Up", "ScaledSumV2", "ScaledRunningSumWithBiasV2", "ScaledRunningSumWithBiasPerChannelGradient"]
BARE = """\
category: math
types: {T: [float16, float32]}
inputs:
  running_total: {dtype: T}
  increment_of_this_step: {dtype: T}
  bias_per_channel: {dtype: T}
attrs:
  scale_of_the_increment: {type: float, default: 1}
socs: [ascend910b, ascend950]
host_cpu: true
outputs:
  updated_running_total:
    dtype: T
"""
SHAPE = "    shape: running_total.shape\n"
VALUE = "    value: running_total + scale_of_the_increment * increment_of_this_step + bias_per_channel\n"
# Nothing defined, everything defined, and a kernel that only one of the SoCs gets.
BODIES = [BARE, BARE + SHAPE + VALUE, BARE + SHAPE + "    value: take(running_total, 0)\n"]


@pytest.fixture
def sources(render):
    return {
        f"{number}/{path}": text
        for op in OP_TYPES
        for number, body in enumerate(BODIES)
        for path, text in render(f"op: {op}\n{body}").items()
        if path.endswith((".h", ".cpp"))
    }


def test_lines_fit(sources):
    assert [line for text in sources.values() for line in text.splitlines() if len(line) > 120] == []


def test_the_clang_format_hook_changes_nothing(sources, cann_sources, tmp_path):
    program = shutil.which("clang-format", path=str(Path(sys.executable).parent)) or shutil.which("clang-format")
    if program is None:
        pytest.skip("needs clang-format")
    for path, text in sources.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    style = f"--style=file:{cann_sources / 'ops-math/.clang-format'}"
    result = subprocess.run([program, style, "--dry-run", *sources], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
