"""A layout that moves every file still gives code that compiles and passes."""

import posixpath
import re
from dataclasses import replace

import pytest

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS, USUAL_PATHS
from opgen.codegen.render import render
from opgen.codegen.support import NAMESPACE
from opgen.commands.native_sources import sources_of
from opgen.native.checks import checks_of
from opgen.native.sources import CPP_SUFFIXES, Sources
from opgen.spec.model import KINDS
from opgen.spec.model.settings import Settings
from opgen.workspace.discovery import find_specs

SPEC = """\
op: Shift
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape, value: x + 1}
checks:
  - len(x.shape) < 7
socs: [ascend910b, ascend950]
host_cpu: {}
"""
WITH_STARTERS = SPEC.replace(", shape: x.shape, value: x + 1", "")

# Each file lies in a folder of its own, at one of three depths, and no longer has its name.
SCATTERED = {
    role: "deep/" * (number % 3)
    + f"{role}/{{arch}}/{''.join(re.findall(r'{(?:soc|file|style)}', usual))}_moved{posixpath.splitext(usual)[1]}"
    for number, (role, usual) in enumerate(USUAL_PATHS.items())
}
MOVED = replace(LAYOUTS["ops-math"], name="moved", kinds=KINDS, moved=SCATTERED)
ONE_ARCH = replace(MOVED, name="one_arch", arch_folders=False, has_opbase=False)

each_layout = pytest.mark.parametrize("layout", [MOVED, ONE_ARCH], ids=lambda layout: layout.name)


def job_of(op, layout):
    return Job(op, layout, Settings(license_header="All rights reserved."), "spec.yaml")


def files_of(op, layout):
    return {file.path: file for file in render(job_of(op, layout)).files if NAMESPACE not in file.path}


@each_layout
@pytest.mark.parametrize("spec", [SPEC, WITH_STARTERS], ids=["complete", "starters"])
def test_every_file_moves_and_its_includes_follow(load, layout, spec):
    op = load(spec)
    files, usual = files_of(op, layout), files_of(op, replace(layout, moved={}))
    assert [path for path in files if "_moved" not in path] == []
    usual_names = {posixpath.basename(path) for path in usual}
    for path, file in files.items():
        for included in re.findall(r'^#include "(.*)"', file.text, re.MULTILINE):
            assert posixpath.basename(included) not in usual_names, path
            if "_moved" in included and "launch_header" not in included:
                assert posixpath.normpath(posixpath.join(posixpath.dirname(path), included)) in files, path


@each_layout
@pytest.mark.slow
def test_the_files_compile_and_pass_on_the_stand_in(load, toolchain, layout):
    job = job_of(load(SPEC), layout)
    sources = Sources([file for file in render(job).files if file.path.endswith(CPP_SUFFIXES)])

    outcomes = [outcome for check in checks_of(job, sources, ["opgen", "run"]) for outcome in check(toolchain)]

    assert [(each.name, each.message) for each in outcomes if each.status != "passed"] == []
    stages = {each.name.split("/")[1] for each in outcomes}
    assert stages == {"proto", "def", "inference", "symbolic", "tiling", "kernel", "host_cpu", "example"}


def test_an_entry_in_the_table_is_all_that_a_layout_needs(tree, monkeypatch):
    monkeypatch.setitem(LAYOUTS, "moved", MOVED)
    tree.write("opgen.yaml", "layout: moved\n")
    tree.succeeds("generate")
    assert "OP_ADD(Scale)" in next(tree.root.glob("generated/math/scale/**/def/_moved.cpp")).read_text("utf-8")
    tree.succeeds("generate", "--check", "--layout", "Moved")
    assert '"moved"' in tree.succeeds("schema", "--settings").out


def test_a_neighbours_support_headers_do_not_make_a_generated_kernel_hand_written(tree):
    tree.write("opgen.yaml", "layout: msopgen\nout: .\nsupport: ops/_support\n")
    for op in ("Scale", "Other"):
        tree.write(f"specs/{op.lower()}.yaml", SPEC.replace("Shift", op))
    tree.succeeds("generate")
    (spec,) = find_specs([tree / "specs/scale.yaml"], None)

    def hand_written():
        return list(sources_of(spec, spec.load().op)[1].on_disk)

    assert hand_written() == []
    tree.append(f"op_kernel/scale/{NAMESPACE}_lanes.h", "// Tuned.\n")
    assert hand_written() == [f"../../op_kernel/scale/{NAMESPACE}_lanes.h"]
