import random
import shutil
from pathlib import Path

import pytest

from opgen.ownership.folder import FolderPlanner
from opgen.workspace import cache as caching
from opgen.workspace.discovery import SpecFile
from tests.support.projects import DEF, RECORD, SPEC, Tree

PATH = "specs/scale.yaml"
REFERENCE = "def scale(x):\n    return x\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OPGEN_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


EDITS = [
    lambda tree: None,
    lambda tree: tree.append(PATH, "let: {spare: x.rank}\n"),
    lambda tree: tree.write(PATH, "# A line more\n" + tree.read(PATH)),
    lambda tree: tree.append("opgen.yaml", "lint: {ignore: [unused-name]}\n"),
    lambda tree: tree.append("opgen.yaml", "license_header: Ours\n"),
    lambda tree: tree.append("opgen.yaml", "layout: ops-nn\n"),
    lambda tree: tree.append("opgen.yaml", "readme_language: zh\n"),
    lambda tree: tree.append(PATH, "reference: scale.py:scale\n"),
    lambda tree: tree.write("specs/scale.py", REFERENCE),
    lambda tree: tree.append("specs/scale.py", "# Changed\n"),
    lambda tree: tree.replace(PATH, "ascend910b, ", ""),
    lambda tree: tree.write("specs/twin.yaml", SPEC),
    lambda tree: (tree / PATH).unlink(),
    lambda tree: tree.append(DEF, "// mine\n"),
    lambda tree: tree.replace("specs/twin.yaml", "int32", "in32"),
]


def test_cached_and_uncached_runs_give_the_same_bytes_and_findings(tree, tmp_path):
    uncached = Tree(shutil.copytree(tree.root, tmp_path / "uncached"))
    for edit in EDITS:
        edit(tree)
        edit(uncached)
        for arguments in (["lint", "--format", "json"], ["generate", "--diff"], ["generate"], ["generate", "--check"]):
            assert tree.run(*arguments) == uncached.run(*arguments, "--no-cache")
        assert tree.contents() == uncached.contents()


KERNEL = "generated/math/scale/op_kernel/scale.cpp"
CHANGES_AROUND_A_SPEC = {
    "edited file": lambda tree: tree.append(DEF, "// mine\n"),
    "deleted file": lambda tree: (tree / DEF).unlink(),
    "deleted starter": lambda tree: (tree / KERNEL).unlink(),
    "stale starter": lambda tree: tree.write(KERNEL, "__global__ void scale(GM_ADDR only) {}\n"),
    "deleted record": lambda tree: (tree / RECORD).unlink(),
    "damaged record": lambda tree: tree.append(RECORD, "}"),
    "damaged record of an import": lambda tree: tree.write("specs/scale.adopted.json", "{"),
    "second registration": lambda tree: tree.write(DEF.replace("scale_def", "more/mine"), "OP_ADD(Scale);\n"),
    "killed run": lambda tree: tree.write(RECORD.replace(".opgen.json", ".0.opgen-tmp"), ""),
    "edited reference": lambda tree: tree.write("specs/scale.py", REFERENCE.replace("return x", "return +x")),
    "deleted reference": lambda tree: (tree / "specs/scale.py").unlink(),
}


@pytest.mark.parametrize("change", CHANGES_AROUND_A_SPEC)
def test_a_plan_with_nothing_to_do_is_dropped_when_its_files_change(tree, change):
    tree.append(PATH, "reference: scale.py:scale\n")
    tree.write("specs/scale.py", REFERENCE)
    tree.succeeds("generate")
    before = tree.run("generate", "--check")
    CHANGES_AROUND_A_SPEC[change](tree)
    assert before != tree.run("generate", "--check") == tree.run("generate", "--check", "--no-cache")


def test_a_plan_with_nothing_to_do_is_not_made_again(generated, monkeypatch):
    generated.succeeds("generate", "--check")
    monkeypatch.delattr(FolderPlanner, "plan")
    generated.succeeds("generate", "--check")


def test_an_unchanged_spec_is_not_loaded_again(generated, monkeypatch):
    monkeypatch.delattr(SpecFile, "load")
    generated.succeeds("lint")
    generated.succeeds("generate", "--check")


def test_a_changed_template_is_noticed(tree):
    from opgen.codegen.templates import environment

    tree.append("opgen.yaml", "templates: own\n")
    for text in ("// one\n", "// two\n"):
        # Only a test sees two versions of a template in one process.
        environment.cache_clear()
        tree.write("own/opdef/def.cpp.j2", text)
        tree.succeeds("generate")
        assert tree.read(DEF).endswith(text)


def test_findings_follow_the_spelling_of_the_path(tree):
    tree.append(PATH, "let: {spare: x.rank}\n")
    for path in (PATH, str(tree / PATH), PATH):
        assert [finding["path"] for finding in tree.findings("lint", path)] == [path]


def test_a_damaged_cache_is_ignored(generated, cache):
    from opgen.codegen.templates import environment

    rng = random.Random(1)
    damages = [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: rng.randbytes(len(data)),
        lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    ]
    for damage in damages:
        environment.cache_clear()
        generated.succeeds("generate", "--check")
        entries = [path for path in cache.rglob("*") if path.is_file()]
        assert entries
        for path in entries:
            path.write_bytes(damage(path.read_bytes() or b"0123456789"))
    generated.succeeds("generate", "--check")


def test_a_cache_that_cannot_be_written_is_done_without(tree, cache):
    Path(cache).write_text("a file")
    tree.succeeds("generate")
    tree.succeeds("generate", "--check")


def test_no_cache_leaves_none(tree, cache):
    tree.succeeds("lint", "--no-cache")
    tree.succeeds("generate", "--no-cache")
    assert not cache.exists()


def test_lint_sees_a_reference_file_come_and_go(tree):
    tree.append("specs/scale.yaml", "reference: scale.py:scale\n")
    assert [finding["rule"] for finding in tree.findings("lint")] == ["unreadable-reference"]
    assert tree.run("generate").out.count("error[unreadable-reference]") == 1
    tree.write("specs/scale.py", "raise SystemExit('lint must not execute this')\n")
    assert tree.findings("lint") == []
    (tree / "specs/scale.py").unlink()
    assert tree.run("lint").status == 1


@pytest.mark.parametrize("name", ["cann/socs.py", "cann/builtins.txt", "spec/onnx/operators.json"])
def test_an_upgrade_of_one_file_empties_the_cache(tmp_path, monkeypatch, name):
    package = Tree(tmp_path / "opgen")
    package.write(name, "old")
    monkeypatch.setattr(caching, "_PACKAGE", package.root)
    monkeypatch.setattr(caching, "_program", caching._program.__wrapped__)
    slot = caching.Slot("step", "subject", ())
    slot.write("result")
    assert slot.read() == "result"
    package.write(name, "new")
    assert slot.read() is None
