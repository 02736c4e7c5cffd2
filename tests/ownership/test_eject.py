"""`opgen eject` makes generated files the user's, and they stay so with all that they depend on."""

import json
import shutil

import pytest

from tests.support.projects import RECORD, SPEC

SPEC_PATH = "specs/scale.yaml"
FOLDER = "generated/math/scale"
ENTRY = f"{FOLDER}/op_kernel/scale.cpp"
KERNEL = f"{FOLDER}/op_kernel/scale_vector.h"
STRUCT = f"{FOLDER}/op_kernel/scale_tiling_data.h"
CHECKS = f"{FOLDER}/op_host/arch22/scale_tiling_checks.h"
VALUE = SPEC.replace("shape: x.shape", "shape: x.shape, value: x * alpha") + "attrs: {alpha: {type: float}}\n"
HELD = "warning[kernel-of-other-tiling]"


def generate(tree, spec, *options):
    tree.write(SPEC_PATH, spec)
    return tree.succeeds("generate", *options).out


def eject(tree, kind):
    return [line.split()[1] for line in tree.succeeds("eject", kind, SPEC_PATH).out.splitlines()]


def device_files(tree):
    files = tree.contents(FOLDER).items()
    return {path: data for path, data in files if path.startswith(("op_kernel", "op_host/arch"))}


@pytest.fixture
def ejected(tree):
    generate(tree, VALUE)
    assert eject(tree, "kernel") == [ENTRY, KERNEL]
    return tree


def test_every_kind_changes_only_its_banners_and_survives_a_forced_run(tree):
    tree.append("opgen.yaml", "license_header: Some licence.\nlint: {ignore: [builtin-name]}\n")
    more = "host_cpu: {languages: [cpp, python]}\ngenerate: {also: [op_api]}\n"
    generate(tree, VALUE.replace("shape: x.shape", 'shape: "x.shape[:8]"') + more)
    before, paths = tree.contents(), []
    for kind in sorted(
        {entry["kind"] for entry in json.loads(tree.read(RECORD))["files"].values()} - {"cmake", "support"}
    ):
        paths += eject(tree, kind)
    after = tree.contents()
    assert {path for path in after if after[path] != before[path]} <= {*paths, RECORD}
    for path in paths:
        old, new = (
            side[path].decode().replace("// clang-format off\n", "", 1).splitlines() for side in (before, after)
        )
        changed = [line for line, was in zip(new, old, strict=True) if line != was]
        assert len(changed) == (not path.endswith((".json", ".csv"))), path
        assert all("Ejected by opgen from specs/scale.yaml. This file is yours" in line for line in changed)
    assert all("opgen_v" in path for path, data in tree.contents(FOLDER).items() if b"Do not edit" in data)
    assert tree.succeeds("generate", "--check", "--strict").out == ""
    generate(tree, SPEC.replace(", ascend950", "") + more, "--force", "--prune")
    now = tree.contents()
    assert all(now[path] == after[path] for path in after if path in paths or "opgen_v" in path)


@pytest.mark.parametrize("kind", ["infershape", "tiling", "host_cpu"])
def test_nothing_is_stale_after_ejecting_a_kind_that_can_be_a_starter(tree, kind):
    generate(tree, VALUE + "host_cpu: true\n")
    eject(tree, kind)
    assert tree.succeeds("generate", "--check", "--strict").out == ""


def test_tiling_follows_rows_and_the_tiling_section(ejected):
    ejected.append(KERNEL, "// mine\n")
    spec = VALUE.replace("[float16, float32]", "[float32]") + "tiling: {data: {n: {type: int64, value: x.rank}}}\n"
    assert f"kept     {KERNEL}" in generate(ejected, spec, "--strict", "--force")
    assert all(field in ejected.read(STRUCT) for field in ("int64_t n", "float alpha", "ubFactor"))
    assert "DT_FLOAT16" not in ejected.read(CHECKS)
    assert ejected.read(KERNEL).endswith("// mine\n")


@pytest.mark.parametrize(
    "spec",
    [VALUE.replace("x * alpha", "tanh(x) * erf(x) * alpha"), VALUE.replace("* alpha", "* 2"), SPEC],
    ids=range(3),
)
def test_tiling_stays_while_the_spec_gives_another_kernel(ejected, spec):
    before = device_files(ejected)
    for _ in range(2):
        out = generate(ejected, spec, "--force")
        assert HELD in out
        assert "left-behind" not in out
    assert before.items() <= device_files(ejected).items()
    generate(ejected, VALUE, "--strict")
    assert device_files(ejected) == before


@pytest.mark.parametrize("kind", ["kernel", "tiling"])
def test_ejecting_again_or_the_tiling_too_ends_the_warning(ejected, kind):
    other = VALUE.replace("* alpha", "* 2")
    generate(ejected, other)
    eject(ejected, kind)
    generate(ejected, other, "--strict")
    assert ("float alpha" in ejected.read(STRUCT)) == (kind == "tiling")


def test_an_ejected_tiling_is_named_when_its_kernel_changes(tree):
    generate(tree, VALUE)
    eject(tree, "tiling")
    assert HELD in generate(tree, VALUE.replace("x * alpha", "tanh(x)"))


def test_the_warnings_are_a_starters(ejected):
    eject(ejected, "graph_infer")
    changed = VALUE.replace("op: Scale", "op: Other\nname: scale").replace("outputs:", "  z: {dtype: T}\noutputs:")
    out = generate(ejected, changed)
    for text in ("warning[stale-op-type]", "name is not the one that the build calls", "CANN passes x, z, y"):
        assert text in out


def test_deleting_the_files_takes_it_back(tree):
    generate(tree, VALUE)
    before = tree.contents()
    for path in eject(tree, "kernel") + eject(tree, "binary/ascend950"):
        (tree / path).unlink()
    tree.succeeds("generate", "--strict")
    assert tree.contents() == before


def test_a_clone_a_move_and_a_deleted_spec_lose_nothing(ejected, tmp_path):
    clone = ejected.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    assert clone.succeeds("generate", "--check", "--strict").out == ""
    kernel = clone.contents(f"{FOLDER}/op_kernel")
    (clone / "generated/index").mkdir()
    shutil.move(clone / FOLDER, clone / "generated/index/scale")
    generate(clone, VALUE.replace("category: math", "category: index"), "--force", "--strict")
    assert clone.contents("generated/index/scale/op_kernel") == kernel
    (clone / SPEC_PATH).unlink()
    clone.succeeds("generate", "--prune", "--force")
    assert clone.contents("generated/index/scale/op_kernel") == kernel
    assert (clone / "generated/index/scale/op_host/arch22/scale_tiling_arch22.cpp").exists()


def test_an_edit_a_bom_and_line_ends_stay(tree):
    generate(tree, VALUE)
    body = "#include" + tree.read(KERNEL).partition("#include")[2] + "// 调优\n"
    tree.write(KERNEL, "\ufeff" + (tree.read(KERNEL) + "// 调优\n").replace("\n", "\r\n"))
    assert "opgen eject kernel" in tree.run("generate").out
    eject(tree, " Kernel")
    data = (tree / KERNEL).read_bytes()
    assert data.startswith("\ufeff// Ejected by opgen".encode())
    assert data.endswith(body.replace("\n", "\r\n").encode())
    stamps = tree.stamps()
    assert "yours already" in tree.succeeds("eject", "kernel", SPEC_PATH).err
    tree.succeeds("generate", "--strict")
    assert tree.stamps() == stamps


def test_an_untouched_starter_that_an_ejected_entry_includes_stays(tree):
    spec = VALUE.replace("outputs:", "  z: {dtype: T}\noutputs:")
    generate(tree, spec.replace("x * alpha", "x + tan(z)").replace("x.shape", '"broadcast(x.shape, z.shape)"'))
    eject(tree, "kernel")
    starter = tree.read(f"{FOLDER}/op_kernel/arch22/scale_kernel.h")
    generate(tree, spec)
    assert tree.read(f"{FOLDER}/op_kernel/arch22/scale_kernel.h") == starter


def test_the_entry_keeps_its_name_behind_a_forwarder(tree):
    generate(tree, VALUE.replace("op: Scale", "op: ScaleTwo\nname: scale"))
    assert eject(tree, "kernel") == [f"{FOLDER}/op_kernel/scale_two.cpp", KERNEL]
    assert tree.succeeds("generate", "--check", "--strict").out == ""


@pytest.mark.parametrize(
    ("generated_from", "spec", "kind", "status", "message"),
    [
        (None, VALUE, "kernal", 2, "did you mean `kernel`?"),
        (None, VALUE, SPEC_PATH, 2, "the kind comes before the spec"),
        (None, VALUE.replace("float16", "flaot16"), "kernel", 1, "error[unknown-dtype]"),
        (None, VALUE, "kernel", 1, f"error[cannot-eject]: {KERNEL} has not been generated"),
        (None, VALUE, "op_api", 1, "opgen writes no `op_api` files"),
        (None, VALUE, "host_cpu", 1, "the spec yields no such file"),
        (SPEC, SPEC, "kernel", 1, "it is a starter, and so yours already"),
        (SPEC, VALUE, "kernel", 1, f"{ENTRY}:1:1: error[cannot-eject]: this file is out of date"),
        (VALUE, VALUE + "checks: [x.rank > 0]\n", "kernel", 1, f"{CHECKS}:1:1: error[cannot-eject]: this file is out"),
    ],
    ids=range(9),
)
def test_a_refusal_says_why_and_writes_nothing(tree, generated_from, spec, kind, status, message):
    if generated_from:
        generate(tree, generated_from)
    tree.write(SPEC_PATH, spec)
    stamps = tree.stamps()
    result = tree.run("eject", kind, SPEC_PATH)
    assert (result.status, message in result.err) == (status, True), result.err
    assert tree.stamps() == stamps


def test_a_folder_is_no_spec(generated):
    assert "this is not a spec" in generated.run("eject", "def", "specs").err
