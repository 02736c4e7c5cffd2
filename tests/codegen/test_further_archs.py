"""Kernels of an operator whose SoCs lie in three arch folders."""

import re

import pytest

from opgen.cann import socs
from opgen.cann.socs import Chip
from opgen.codegen.support import header_text

SPEC = """\
op: Root
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape, value: sqrt(x)}
socs: [ascend910b, ascend950, made_up]
"""


@pytest.fixture
def add_soc(monkeypatch):
    def add(name, arch, npu_arch):
        like = socs.SOCS["ascend950"]
        chip = Chip(npu_arch, 8, 8, 262144, 0, 0)
        monkeypatch.setitem(socs.SOCS, name, like._replace(name=name, arch=arch, chip=chip, instructions=None))

    return add


def branches(entry):
    """The NPU architectures that each header is included for. None is the rest."""
    found = re.findall(r'^#(if|elif|else)(.*)\n#include "(.*)"', entry, re.MULTILINE)
    assert [word for word, *_ in found] == ["if", *["elif"] * (len(found) - 2), "else"]
    return {header: re.findall(r"== (\d+)", test) or None for _, test, header in found}


def test_three_kernels_are_told_apart(render, add_soc):
    add_soc("made_up", "arch41", 4110)
    assert branches(render(SPEC + "kernel: simt\n")["op_kernel/root.cpp"]) == {
        "arch22/root_vector.h": ["2201"],
        "arch35/root_simt.h": ["3510"],
        "arch41/root_kernel.h": None,
    }


def test_a_kernel_that_two_archs_share_is_chosen_for_both(render, add_soc):
    add_soc("made_up", "arch41", 4110)
    expected = {"root_vector.h": ["2201", "3510"], "arch41/root_kernel.h": None}
    assert branches(render(SPEC)["op_kernel/root.cpp"]) == expected


def test_two_archs_without_a_kernel_share_one_starter(render, add_soc):
    add_soc("made_up", "arch41", 4110)
    entry = render(SPEC.replace("ascend910b", "ascend310p"))["op_kernel/root.cpp"]
    assert branches(entry) == {"arch35/root_vector.h": ["3510"], "root_kernel.h": None}


def test_every_arch_that_flushes_subnormals_gets_the_precise_call(monkeypatch):
    monkeypatch.setitem(socs.INSTRUCTIONS, "made_up", socs.INSTRUCTIONS["ascend950"]._replace(npu_arch=4110))
    [test] = re.findall(r"^#if .*__NPU_ARCH__.*", header_text.__wrapped__("lanes"), re.MULTILINE)
    assert re.findall(r"== (\d+)", test) == ["3510", "4110"]
