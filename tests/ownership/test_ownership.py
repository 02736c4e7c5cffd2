import json
import shutil
from itertools import permutations

import pytest

from opgen.workspace.record import adopted_entry, write_adopted
from tests.support.projects import DEF, RECORD, SPEC

SPEC_PATH = "specs/scale.yaml"
FOLDER = "generated/math/scale"
CMAKE = f"{FOLDER}/CMakeLists.txt"
INFERSHAPE = f"{FOLDER}/op_host/scale_infershape.cpp"
BINARY_910B = f"{FOLDER}/op_host/config/ascend910b/scale_binary.json"


def add_dtype(tree):
    tree.replace(SPEC_PATH, "  - T: [float16, float32]", "  - T: [float16, float32, int32]")


def assert_refused(tree, rule, *arguments):
    before = tree.stamps()
    result = tree.run("generate", *arguments)
    assert result.status == 1
    assert f"error[{rule}]" in result.out
    assert tree.stamps() == before
    return result.out


def test_a_dtype_is_a_one_line_change_and_a_second_run_touches_nothing(generated):
    proto = (generated / f"{FOLDER}/op_graph/scale_proto.h").stat().st_ino
    add_dtype(generated)
    generated.succeeds("generate")
    assert "DT_INT32" in generated.read(DEF)
    assert '"int32"' in generated.read(BINARY_910B)
    assert (generated / f"{FOLDER}/op_graph/scale_proto.h").stat().st_ino == proto
    before = generated.stamps()
    generated.succeeds("generate")
    assert generated.stamps() == before


def test_check_and_diff_fail_on_stale_files_and_write_nothing(generated):
    generated.succeeds("generate", "--check")
    add_dtype(generated)
    before = generated.stamps()
    check, diff = generated.run("generate", "--check"), generated.run("generate", "--diff")
    assert (check.status, diff.status) == (1, 1)
    assert f"stale    {DEF}" in check.out
    assert f"+++ {DEF}" in diff.out
    assert any(line.startswith("+") and "DT_INT32" in line for line in diff.out.splitlines())
    assert generated.stamps() == before


def test_check_does_not_create_the_output_folder(tree):
    assert tree.run("generate", "--check").status == 1
    assert not (tree / "generated").exists()


def test_fail_on_change_writes_and_fails_once(tree):
    assert tree.run("generate", "--fail-on-change").status == 1
    tree.succeeds("generate", "--fail-on-change")


def test_an_edit_is_kept_until_the_run_is_forced(generated):
    generated.append(DEF, "// mine\n")
    add_dtype(generated)
    text = assert_refused(generated, "edited-file")
    assert all(word in text for word in (DEF, "--force", "except: [def]", "generate.only"))
    assert "-// mine" in generated.run("generate", "--diff").out
    generated.succeeds("generate", "--force")
    assert "// mine" not in generated.read(DEF)


def test_ownership_survives_a_clone_that_changes_line_ends(generated, tmp_path):
    clone = generated.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    assert b"\r\n" in (clone / DEF).read_bytes()
    clone.succeeds("generate", "--check")
    add_dtype(clone)
    clone.succeeds("generate")
    assert "DT_INT32" in clone.read(DEF)


def test_a_committed_edit_survives_in_a_clone(generated, tmp_path):
    generated.append(DEF, "// mine\n")
    clone = generated.clone(tmp_path / "clone")
    add_dtype(clone)
    assert_refused(clone, "edited-file")


def test_a_file_that_opgen_never_wrote_is_not_overwritten(tree):
    tree.write(DEF, "// by hand\n")
    assert "did not write" in assert_refused(tree, "edited-file")


def test_a_lost_record_or_file_is_written_again(generated):
    expected = generated.contents()
    for name in (RECORD, DEF, CMAKE):
        (generated / name).unlink()
        assert generated.run("generate", "--check").status == 1
        generated.succeeds("generate")
        assert generated.contents() == expected


def test_files_that_the_spec_no_longer_yields_are_removed_with_their_folder(generated):
    generated.replace(SPEC_PATH, "ascend910b, ", "")
    generated.succeeds("generate")
    assert not (generated / BINARY_910B).parent.exists()
    assert "ascend910b" not in generated.read(RECORD)


def test_an_edited_file_is_not_pruned_without_force(generated):
    generated.append(BINARY_910B, "\n")
    generated.replace(SPEC_PATH, "ascend910b, ", "")
    assert "would remove it" in assert_refused(generated, "edited-file")
    generated.succeeds("generate", "--force")
    assert not (generated / BINARY_910B).exists()


def test_a_starter_is_never_written_again_even_by_force(generated):
    generated.append(CMAKE, "# mine\n")
    mine = generated.read(CMAKE)
    add_dtype(generated)
    generated.succeeds("generate", "--force")
    assert generated.read(CMAKE) == mine


def test_a_starter_that_is_no_longer_yielded_stays_and_is_named_once(generated):
    (starter,) = (generated / f"{FOLDER}/op_host/arch22").glob("*.cpp")
    generated.replace(SPEC_PATH, "ascend910b, ", "")
    assert f"{starter.name}:1:1: warning[left-behind]" in generated.succeeds("generate").out
    assert "left-behind" not in generated.succeeds("generate").out
    assert starter.exists()


def test_a_renamed_starter_is_not_started_a_second_time(generated):
    (starter,) = (generated / f"{FOLDER}/op_host/arch22").glob("*.cpp")
    starter.rename(starter.with_name("my_tiling.cpp"))
    generated.succeeds("generate", "--check")
    generated.succeeds("generate")
    assert not starter.exists()


def test_an_untouched_file_changes_from_owned_to_starter_and_back(generated):
    owned = generated.read(INFERSHAPE)
    generated.replace(SPEC_PATH, ", shape: x.shape", "")
    generated.succeeds("generate")
    assert "This file is yours" in generated.read(INFERSHAPE)
    generated.write(SPEC_PATH, SPEC)
    generated.succeeds("generate")
    assert generated.read(INFERSHAPE) == owned


def test_an_edited_file_becomes_the_starter_and_is_then_not_taken_back(generated):
    generated.append(INFERSHAPE, "// mine\n")
    generated.replace(SPEC_PATH, ", shape: x.shape", "")
    generated.succeeds("generate")
    assert generated.read(INFERSHAPE).endswith("// mine\n")
    generated.write(SPEC_PATH, SPEC)
    generated.succeeds("generate", "--force")
    assert generated.read(INFERSHAPE).endswith("// mine\n")


def test_a_kind_left_out_is_neither_written_nor_removed(generated):
    kept = generated.read(DEF)
    (generated / BINARY_910B).unlink()
    generated.append(SPEC_PATH, "generate: {except: [def, binary/ascend910b]}\n")
    add_dtype(generated)
    generated.succeeds("generate", "--force")
    assert generated.read(DEF) == kept
    assert not (generated / BINARY_910B).exists()
    generated.replace(SPEC_PATH, "def, ", "")
    generated.succeeds("generate")
    assert "DT_INT32" in generated.read(DEF)


@pytest.mark.parametrize(
    ("name", "code", "kind"),
    [
        ("op_host/old_def.cpp", "OP_ADD(Scale, optiling::Info);", "def"),
        ("op_graph/old_proto.h", "REG_OP( Scale )\n.INPUT(x, TensorType::ALL())", "proto"),
        ("op_host/old.cpp", "IMPL_OP_INFERSHAPE(Scale)\n    .InferShape(Shape);", "infershape"),
        ("op_host/old.cpp", "IMPL_OP_INFERSHAPE(Scale).InferDataType(Type);", "graph_infer"),
        ("op_host/old_tiling.cpp", "IMPL_OP_OPTILING(Scale).Tiling(Tile);", "tiling"),
    ],
)
def test_a_second_registration_is_refused_even_by_force(tree, name, code, kind):
    tree.write(f"{FOLDER}/{name}", "// 注释\n".encode("gbk") + code.encode())
    text = assert_refused(tree, "second-registration", "--force")
    assert f"{name}:2:1" in text
    assert f"except: [{kind}]" in text
    tree.append(SPEC_PATH, f"generate: {{except: [{kind}]}}\n")
    tree.succeeds("generate")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("op_host/old_def.cpp", '// OP_ADD(Scale);\n/* OP_ADD(Scale) */ auto s = "OP_ADD(Scale)";'),
        ("op_host/other_def.cpp", "OP_ADD(ScaleV2);"),
        ("op_kernel_aicpu/scale_aicpu_def.cpp", "OP_ADD(Scale);"),
        ("op_host/arch20/scale_tiling.cpp", "IMPL_OP_OPTILING(Scale).Tiling(Tile);"),
        ("op_host/ranges.cpp", "IMPL_OP_INFERSHAPE(Scale).InferShapeRange(Range);"),
    ],
)
def test_what_registers_nothing_twice_is_left_alone(tree, name, code):
    tree.write(f"{FOLDER}/{name}", code)
    tree.succeeds("generate")


def test_the_cmake_soc_list_is_watched(tree):
    tree.write(CMAKE, "add_all_modules_sources(OPTYPE scale\n  COMPUTE_UNIT ascend950 ascend310p)\n")
    text = tree.succeeds("generate").out
    assert "CMakeLists.txt:2:16: warning[stale-cmake-socs]: the SoC list lacks ascend910b" in text
    assert "CMakeLists.txt:2:26: warning[stale-cmake-socs]: the SoC list has ascend310p" in text
    assert tree.run("generate", "--check", "--strict").status == 1
    tree.append("opgen.yaml", "lint: {ignore: [stale-cmake-socs]}\n")
    tree.succeeds("generate", "--check", "--strict")


REPO_LAYOUTS = ("ops-math", "ops-nn", "ops-cv", "ops-transformer")


@pytest.mark.parametrize(("old", "new"), list(permutations(REPO_LAYOUTS, 2)))
def test_a_cmake_starter_of_another_layout_is_noticed(tree, old, new):
    tree.write("opgen.yaml", f"layout: {old}\ngenerate: {{only: [def, cmake]}}\n")
    tree.succeeds("generate")
    tree.append(CMAKE, "add_compile_options(-Wall)\n")
    tree.succeeds("generate", "--check", "--strict")
    tree.replace("opgen.yaml", old, new)
    warnings = [line for line in tree.succeeds("generate").out.splitlines() if "[stale-cmake-layout]" in line]
    is_alike = {old, new} == {"ops-math", "ops-nn"}
    assert [line.startswith(CMAKE) and old in line and new in line for line in warnings] == ([] if is_alike else [True])
    (tree / CMAKE).unlink()
    tree.succeeds("generate", "--strict")


@pytest.mark.parametrize("layout", REPO_LAYOUTS)
def test_a_hand_written_cmake_file_is_of_no_layout(tree, layout):
    tree.write("opgen.yaml", f"layout: {layout}\n")
    tree.write(CMAKE, "add_all_modules_sources(OPTYPE scale)\nadd_subdirectory(op_host)\n")
    assert "stale-cmake-layout" not in tree.succeeds("generate").out


def test_a_new_soc_is_missed_in_the_cmake_starter(generated):
    generated.replace(SPEC_PATH, "ascend910b, ", "ascend910b, ascend910_93, ")
    assert "the SoC list lacks ascend910_93" in generated.succeeds("generate").out


def test_a_cmake_starter_that_derives_an_impossible_api_is_noticed(generated):
    generated.append(SPEC_PATH, "attrs: {pads: {type: list_list_int}}\n")
    text = generated.succeeds("generate").out
    assert "warning[stale-cmake-api]: the build cannot derive the aclnn API: `pads` is a nested list" in text
    generated.replace(CMAKE, "ACLNNTYPE aclnn\n", "ACLNNTYPE aclnn_exclude # was ACLNNTYPE aclnn\n")
    generated.succeeds("generate", "--check", "--strict")


def test_a_starter_that_registers_the_old_op_type_is_noticed(tree):
    spec = "op: {}\nname: tiny\ninputs: {{x: {{dtype: int8}}}}\noutputs: {{y: {{dtype: int8}}}}\n"
    tree.write("specs/tiny.yaml", spec.format("Tiny"))
    assert "stale-op-type" not in tree.succeeds("generate").out
    tree.write("specs/tiny.yaml", spec.format("TinyV2"))
    assert "this registers `Tiny`, but the op type is `TinyV2`" in tree.succeeds("generate").out
    tree.replace("generated/tiny/op_host/tiny_infershape.cpp", "INFERSHAPE(Tiny)", "INFERSHAPE(TinyV2)")
    assert "stale-op-type" not in tree.succeeds("generate").out


def test_a_kernel_starter_is_checked_against_the_ports(generated):
    kernel, warning = f"{FOLDER}/op_kernel/scale.cpp", "warning[stale-kernel-entry]"

    def is_stale():
        return warning in generated.succeeds("generate").out

    generated.replace(kernel, "GM_ADDR x,", "__gm__ uint8_t* source /* a, b */,")
    assert not is_stale()
    generated.replace(SPEC_PATH, "outputs:", "  bias: {dtype: T}\noutputs:")
    assert "CANN passes x, bias, y, workspace, tiling" in generated.succeeds("generate").out
    generated.replace(kernel, "__gm__ uint8_t* source", "GM_ADDR bias, GM_ADDR x")
    assert is_stale()
    generated.replace(kernel, "GM_ADDR bias, GM_ADDR x", "GM_ADDR x,\r\n    GM_ADDR bias")
    assert not is_stale()


def test_a_kernel_starter_is_checked_against_the_key(tree):
    def warning(*arguments):
        tree.write(SPEC_PATH, f"{SPEC}tiling: {{key: {{{', '.join(arguments)}}}}}\n")
        return tree.succeeds("generate").out.partition("warning[stale-kernel-entry]")[2].partition("\n")[0]

    mode, fast = "mode: {type: uint, values: [0, 1]}", "fast: {type: bool}"
    assert not warning()
    assert warning(mode)
    tree.replace(f"{FOLDER}/op_kernel/scale.cpp", "schMode", "mode")
    assert not warning(mode)
    assert warning(mode, fast).endswith("CANN passes <uint64_t mode, bool fast>")
    tree.replace(f"{FOLDER}/op_kernel/scale.cpp", "<uint64_t mode>", "<int mode, // <a, b>\r\n bool fast = false>")
    assert not warning(mode, fast)
    assert warning(fast, mode)
    assert warning(mode)
    assert warning(mode, "fast: {type: dtype, value: x.dtype}")


def test_an_operator_cannot_lie_in_the_folder_of_another(tree):
    tree.write("specs/inner.yaml", SPEC.replace("Scale", "Inner").replace("math", "math/scale/op_host"))
    assert "lies inside `math/scale`" in assert_refused(tree, "duplicate-folder")


def test_one_bad_spec_stops_all_writing(tree):
    tree.write("specs/zebra.yaml", SPEC.replace("Scale", "Zebra").replace("int32", "in32"))
    assert_refused(tree, "unknown-dtype")


@pytest.mark.parametrize("link", ["generated/math", FOLDER, f"{FOLDER}/op_host"])
def test_a_linked_folder_cannot_lead_outside(tree, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (tree / link).parent.mkdir(parents=True)
    (tree / link).symlink_to(tmp_path / "outside")
    assert_refused(tree, "blocked-path", "--force")
    assert not list((tmp_path / "outside").iterdir())


@pytest.mark.parametrize("name", [DEF, CMAKE, RECORD])
def test_a_dangling_link_is_not_written_through(tree, tmp_path, name):
    (tree / name).parent.mkdir(parents=True)
    (tree / name).symlink_to(tmp_path / "target")
    assert_refused(tree, "blocked-path", "--force")
    assert not (tmp_path / "target").exists()


def test_the_output_folder_itself_may_be_a_link(tree, tmp_path):
    (tmp_path / "real").mkdir()
    (tree / "generated").symlink_to(tmp_path / "real")
    tree.succeeds("generate")
    assert (tmp_path / "real/math/scale/op_host/scale_def.cpp").is_file()


@pytest.mark.parametrize("name", [f"{FOLDER}/op_host", f"{DEF}/inside"])
def test_a_file_in_place_of_a_folder_and_the_reverse_are_named(tree, name):
    tree.write(name, "")
    assert_refused(tree, "blocked-path")


@pytest.mark.parametrize(
    "text",
    [
        "<<<<<<< HEAD\n",
        "[]",
        '{"version": 2, "files": {}}',
        '{"version": 1, "files": {"a": 3}}',
        '{"version": 1, "files": {"../../../opgen.yaml": {"kind": "def", "sha256": ""}}}',
    ],
)
def test_a_damaged_record_is_reported(generated, text):
    generated.write(RECORD, text)
    assert_refused(generated, "bad-record", "--force")


LICENCE = "/*\n * Copyright 2020 原作者. Licensed as it was.\n */"
BY_HAND = f"{LICENCE}\nOP_ADD(Scale);\n"


@pytest.fixture
def adopted(tree):
    tree.append("opgen.yaml", "license_header: The project's header\n")
    tree.append(SPEC_PATH, "generate: {only: [def, proto]}\n")
    tree.write(DEF, BY_HAND)
    write_adopted(tree / SPEC_PATH, {"op_host/scale_def.cpp": adopted_entry("def", BY_HAND.encode(), LICENCE)})
    return tree


def test_an_adopted_file_is_replaced_in_a_clone_and_keeps_its_licence(adopted, tmp_path):
    clone = adopted.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    clone.succeeds("generate")
    assert clone.read(DEF).startswith(f"{LICENCE}\n\n// Generated by opgen from specs/scale.yaml")
    assert "project's header" not in clone.read(DEF)
    assert "project's header" in clone.read(f"{FOLDER}/op_graph/scale_proto.h")
    (clone / "specs/scale.adopted.json").unlink()
    add_dtype(clone)
    clone.succeeds("generate")
    assert clone.read(DEF).startswith(LICENCE)


def test_a_file_edited_after_its_adoption_is_kept(adopted):
    adopted.append(DEF, "// later\n")
    assert "since opgen adopted it" in assert_refused(adopted, "edited-file")


def test_an_adopted_file_under_another_name_gives_way_to_the_generated_one(adopted):
    shutil.move(adopted / DEF, adopted / f"{FOLDER}/op_host/Scale_old_def.cpp")
    entry = adopted_entry("def", BY_HAND.encode(), LICENCE)
    write_adopted(adopted / SPEC_PATH, {"op_host/Scale_old_def.cpp": entry})
    adopted.succeeds("generate")
    assert [path.name for path in (adopted / f"{FOLDER}/op_host").iterdir()] == ["scale_def.cpp"]
    assert adopted.read(DEF).startswith(LICENCE)
    adopted.succeeds("generate", "--check")


def test_the_record_is_versioned_and_names_no_place(generated):
    record = json.loads(generated.read(RECORD))
    assert (record["version"], record["spec"], record["folder"]) == (1, SPEC_PATH, "math/scale")
    assert record["files"]["op_host/scale_def.cpp"].keys() == {"kind", "sha256"}


def test_the_list_of_written_files_marks_the_starters(tree):
    lines = tree.succeeds("generate").out.splitlines()
    marked = {line.split()[1].rpartition("/")[2] for line in lines if "a starter" in line}
    assert marked == {"CMakeLists.txt", "scale.cpp", "scale_tiling_arch22.cpp", "scale_tiling_arch35.cpp"}
