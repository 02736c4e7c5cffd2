"""Faults are real: each run happens in a forked process that is killed, limited or deprived of its rights."""

import itertools
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from opgen.commands import generate as generating
from opgen.ownership.locking import locked
from tests.support.projects import DEF, SPEC, Tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, rlimits and flock")

PATH = "specs/scale.yaml"
KINDS = "generate: {only: [def, binary, infershape]}\n"
FIRST = SPEC + KINDS
# Replaces files, removes one, creates one and turns one into a starter.
SECOND = FIRST.replace("ascend910b", "ascend310p").replace("- T: [float16, ", "- T: [").replace(", shape: x.shape", "")
THIRD = FIRST.replace("- T: [float16, float32]", "- T: int32")
NOBODY = 65534


def start(tree, prepare=lambda: None, report_to=os.devnull):
    def child():
        with Path(report_to).open("w") as report:
            prepare()
            result = tree.run("generate", "--no-cache")
            report.write(result.err)
        os._exit(result.status)

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    return process


def finish(process):
    process.join(60)
    assert process.exitcode is not None
    return process.exitcode


def kill_at(step):
    """Dies just before its `step`th change to the disk."""
    steps = itertools.count()

    def watch(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and "generated" in str(arguments[0])
        if (writes or event in ("os.rename", "os.remove", "os.rmdir")) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    return lambda: sys.addaudithook(watch)


def output_of(spec, tmp_path):
    tree = Tree(Path(tempfile.mkdtemp(dir=tmp_path)))
    tree.write("opgen.yaml", "specs: specs\n")
    tree.write(PATH, spec)
    tree.succeeds("generate")
    return tree.contents("generated")


def assert_no_half_file(tree, *versions):
    for name, data in tree.contents("generated").items():
        if not Path(name).name.startswith("."):
            assert any(data == version.get(name) for version in versions), name


@pytest.mark.parametrize(
    ("is_update", "after"),
    [(False, THIRD), (True, SECOND), (True, THIRD), (True, FIRST)],
    ids=["new folder", "same spec", "spec edited again", "edit undone"],
)
@pytest.mark.slow
def test_a_run_killed_at_any_point_is_recovered_without_force(tree, tmp_path, is_update, after):
    first, second, expected = (output_of(spec, tmp_path) for spec in (FIRST, SECOND, after))
    for step in itertools.count():
        shutil.rmtree(tree / "generated", ignore_errors=True)
        for name, data in first.items() if is_update else ():
            tree.write(f"generated/{name}", data)
        tree.write(PATH, SECOND)
        if (status := finish(start(tree, kill_at(step)))) == 0:
            break
        assert status == -signal.SIGKILL
        assert_no_half_file(tree, first, second)
        tree.write(PATH, after)
        tree.succeeds("generate")
        assert tree.contents("generated") == expected, step
        assert all(any(path.iterdir()) for path in (tree / "generated").rglob("*") if path.is_dir()), step
    assert step > 8


@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_a_full_disk_leaves_whole_files(tree, tmp_path, share):
    """The limit on the size of a file makes a write fail halfway, as a full disk does."""
    import resource

    wider = FIRST.replace("- T: [", "- T: [int32, ")
    first, third = output_of(FIRST, tmp_path), output_of(wider, tmp_path)
    room = int(share * max(map(len, third.values())))
    tree.write(PATH, FIRST)
    tree.succeeds("generate")
    tree.write(PATH, wider)
    assert finish(start(tree, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))) == 2
    assert tree.contents("generated").keys() == first.keys()
    assert_no_half_file(tree, first, third)
    tree.succeeds("generate")
    assert tree.contents("generated") == third


@pytest.fixture
def open_tree():
    """Outside pytest's private folder, so that another user can enter it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Tree(Path(folder))


def test_a_read_only_folder_is_named_and_the_next_run_recovers(open_tree, tmp_path):
    tree, read_only = open_tree, open_tree / "generated/math/scale/op_host/config/ascend950"
    tree.write(PATH, FIRST)
    tree.succeeds("generate")
    tree.write(PATH, THIRD)
    # Also loads every module and template now, as the other user may not be allowed to.
    expected = output_of(THIRD, tmp_path)
    is_root = os.geteuid() == 0
    for path in (tree.root, *tree.root.rglob("*")) if is_root else ():
        os.chown(path, NOBODY, NOBODY)
    read_only.chmod(0o555)
    assert finish(start(tree, lambda: is_root and os.setuid(NOBODY), tmp_path / "err")) == 2
    assert "ascend950/scale_binary.json: Permission denied" in (tmp_path / "err").read_text()
    read_only.chmod(0o755)
    tree.succeeds("generate")
    assert tree.contents("generated") == expected


@pytest.mark.parametrize("is_update", [False, True])
def test_runs_at_the_same_time_all_succeed(tree, is_update):
    for number in range(12):
        tree.write(f"specs/op{number}.yaml", FIRST.replace("Scale", f"Op{number}"))
    if is_update:
        tree.succeeds("generate")
        for path in (tree / "specs").iterdir():
            tree.replace(path, "- T: [float16, ", "- T: [")
    assert [finish(process) for process in [start(tree) for _ in range(3)]] == [0, 0, 0]
    tree.succeeds("generate", "--check")
    assert not list((tree / "generated").rglob("*.opgen-tmp"))


def test_a_run_waits_for_the_one_that_holds_the_folder(generated):
    generated.write(PATH, THIRD)
    held = multiprocessing.get_context("fork").Event()
    process = start(generated, held.wait)
    with locked([generated / "generated"], exclusive=True):
        held.set()
        process.join(0.5)
        assert process.is_alive()
        assert "DT_INT32" not in generated.read(DEF)
    assert finish(process) == 0
    assert "DT_INT32" in generated.read(DEF)


def test_an_edit_made_during_the_run_is_kept(generated, monkeypatch):
    apply = generating.apply

    def edit_then_apply(plan):
        generated.append(DEF, "// mine\n")
        return apply(plan)

    monkeypatch.setattr(generating, "apply", edit_then_apply)
    generated.write(PATH, THIRD)
    result = generated.run("generate")
    assert (result.status, "changed while opgen was running" in result.out) == (1, True)
    assert generated.read(DEF).endswith("// mine\n")
    assert generated.run("generate").status == 1
