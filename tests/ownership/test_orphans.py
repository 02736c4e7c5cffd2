import pytest

from tests.support.projects import DEF, RECORD, SPEC

CMAKE = "generated/math/scale/CMakeLists.txt"


def test_renaming_a_spec_file_updates_its_files(generated):
    (generated / "specs/scale.yaml").rename(generated / "specs/renamed.yml")
    assert "warning" not in generated.succeeds("generate").out
    assert "specs/renamed.yml" in generated.read(DEF)


@pytest.mark.parametrize("arguments", [(), ("specs",), ("specs/scale.yaml",)])
def test_a_renamed_operator_leaves_a_noticed_orphan(generated, arguments):
    generated.replace("specs/scale.yaml", "op: Scale", "op: Stretch")
    assert "`math/scale` was generated from specs/scale.yaml" in generated.succeeds("generate", *arguments).out
    assert (generated / DEF).exists()
    assert generated.run("generate", "--check").status == 1


@pytest.mark.parametrize("arguments", [(), ("specs",)])
def test_a_deleted_spec_leaves_a_noticed_orphan(generated, arguments):
    (generated / "specs/scale.yaml").unlink()
    result = generated.run("generate", "--check", *arguments)
    assert result.status == 1
    assert "warning[orphaned-folder]" in result.out


def test_pruning_keeps_starters_edits_and_kinds_left_out(generated):
    generated.append("specs/scale.yaml", "generate: {except: [proto]}\n")
    generated.succeeds("generate")
    generated.append(DEF, "// mine\n")
    (generated / "specs/scale.yaml").unlink()
    text = generated.succeeds("generate", "--prune", "--force").out
    left = generated.contents("generated/math/scale")
    assert {"CMakeLists.txt", "op_host/scale_def.cpp", "op_graph/scale_proto.h"} <= left.keys()
    assert not {".opgen.json", "op_host/scale_infershape.cpp"} & left.keys()
    assert text.count("warning[left-behind]") == len(left)
    generated.succeeds("generate", "--check")


def test_deleting_the_record_hands_the_folder_over(generated):
    (generated / "specs/scale.yaml").unlink()
    (generated / RECORD).unlink()
    generated.succeeds("generate", "--prune")
    assert (generated / DEF).exists()


def test_a_spec_with_errors_or_outside_the_run_has_no_orphan(generated):
    generated.write("specs/more/other.yaml", SPEC.replace("Scale", "Other"))
    generated.succeeds("generate", "specs/more", "--prune")
    generated.write("specs/scale.yaml", "op: [")
    assert "orphan" not in generated.run("generate", "--prune").out
    assert (generated / DEF).exists()


def test_a_project_that_writes_inside_the_output_folder_is_left_alone(tree):
    tree.write("specs/nn/opgen.yaml", "specs: .\nout: ../../generated/nn\nlayout: ops-nn\n")
    tree.write("specs/nn/scale.yaml", SPEC)
    tree.succeeds("generate", ".", "specs/nn")
    assert "specs/nn/scale.yaml" in tree.read("generated/nn/math/scale/op_host/scale_def.cpp")
    for arguments in ((), ("specs/nn",)):
        assert "warning" not in tree.succeeds("generate", "--check", "--prune", *arguments).out


def test_a_named_spec_cannot_take_the_folder_of_another(generated):
    generated.write("specs/copy.yaml", SPEC)
    assert "error[duplicate-folder]" in generated.run("generate", "specs/copy.yaml").out
    assert "specs/scale.yaml" in generated.read(DEF)


def test_the_summary_does_not_call_a_project_with_an_orphan_up_to_date(generated):
    (generated / "specs/scale.yaml").unlink()
    generated.succeeds("generate")
    result = generated.run("generate", "--fail-on-change")
    assert (result.status, result.err.strip()) == (1, "0 specs: a folder has lost its spec.")


@pytest.mark.parametrize("options", [(), ("--prune",)])
@pytest.mark.parametrize("spec", ["specs/scale.yaml", "specs/random/scale.yaml"])
def test_a_new_category_comes_with_advice_to_move_the_kernel(generated, spec, options):
    old, new = (f"generated/{category}/scale/op_kernel/scale.cpp" for category in ("math", "random"))
    generated.append(old, "// mine\n")
    (generated / "specs/scale.yaml").unlink()
    generated.write(spec, SPEC.replace("math", "random"))
    text = generated.succeeds("generate", *options).out
    assert text.count(f"{old}:1:1: warning[left-behind]") == text.count("hint: move it to") == 1
    assert f"hint: move it to {new}" in text
    (generated / old).replace(generated / new)
    assert old not in generated.succeeds("generate", "--prune").out
    assert generated.read(new).endswith("// mine\n")


def test_a_new_name_comes_with_advice_to_move_the_code(generated):
    generated.append("generated/math/scale/op_kernel/scale.cpp", "// mine\n")
    generated.replace("specs/scale.yaml", "op: Scale", "op: Stretch")
    assert "hint: move its code into generated/math/stretch" in generated.succeeds("generate").out


def test_a_folder_may_be_moved_along_with_its_category(generated):
    generated.append("generated/math/scale/op_kernel/scale.cpp", "// mine\n")
    generated.replace("specs/scale.yaml", "math", "random")
    (generated / "generated/math").rename(generated / "generated/random")
    generated.succeeds("generate", "--strict")
    assert generated.read("generated/random/scale/op_kernel/scale.cpp").endswith("// mine\n")
