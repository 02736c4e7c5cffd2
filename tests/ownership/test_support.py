"""Support headers, in a folder of the project's and in each operator's own."""

import json
import re
import shutil

import pytest

from opgen.workspace.record import digest
from tests.support.checkout import needs_gxx
from tests.support.projects import RECORD, SPEC

FOLDER = "generated/math/scale"
OTHER = SPEC.replace("Scale", "Other")
NO_TILING = "generate: {except: [tiling, ut]}\n"
ONLY_DEF = "generate: {only: [def]}\n"
TILING, DIMS = "opgen_v1_tiling.h", "opgen_v1_dims.h"


def choose(tree, support):
    tree.write("opgen.yaml", f"specs: specs\nsupport: {support}\n" if support else "specs: specs\n")


def headers(tree):
    return {path for path in tree.contents() if re.search(r"/opgen_v\d+_\w+\.h$", path)}


def folders(tree):
    return {path.rpartition("/")[0] for path in headers(tree)}


def assert_whole(tree):
    """Every include of a support header finds it, and another run has nothing to do."""
    for path, data in tree.contents("generated").items():
        for name in re.findall(r'#include "(.*opgen_v\d+_.*)"', data.decode()):
            assert ((tree / "generated" / path).parent / name).is_file(), f"{path} lacks {name}"
    tree.succeeds("generate", "--check")


def add_to_record(tree, folder, name, text, **entry):
    """As another release would have written it."""
    record = json.loads(tree.read(f"{folder}/.opgen.json"))
    record["files"][name] = {"kind": "support", "sha256": digest(text.encode()), **entry}
    tree.write(f"{folder}/.opgen.json", json.dumps(record))
    tree.write(f"{folder}/{name}", text)


@pytest.fixture(params=["common/opgen", ""], ids=["shared", "own"])
def place(request, tree):
    """The folder of the headers, in a project that has been generated."""
    choose(tree, request.param)
    tree.succeeds("generate")
    return f"generated/{request.param}" if request.param else f"{FOLDER}/support"


@pytest.fixture
def shared(tree):
    choose(tree, "support")
    tree.write("specs/other.yaml", OTHER)
    tree.succeeds("generate")
    return tree


def test_the_setting_goes_on_off_and_elsewhere(generated):
    for support in ("support", "support/v1", "support", "math/公用", ""):
        choose(generated, support)
        assert generated.run("generate", "--check").status == 1
        generated.succeeds("generate", "--strict")
        assert folders(generated) == {f"generated/{support}" if support else f"{FOLDER}/support"}
        assert_whole(generated)
    assert sorted(path.name for path in (generated / "generated").iterdir()) == ["OPERATORS.md", "math"]


@pytest.mark.parametrize("spelling", ["./common/opgen/", "common\\opgen", "common//x/../opgen"])
def test_the_folder_may_be_spelt_in_any_way(tree, spelling):
    choose(tree, spelling)
    tree.succeeds("generate")
    assert folders(tree) == {"generated/common/opgen"}


@pytest.mark.parametrize("support", ["../x", "a/../../x", "/x", ".", ".hidden", 'a"b', "C:/x"])
def test_a_folder_outside_out_is_refused(tree, support):
    choose(tree, support)
    result = tree.run("generate")
    assert result.status != 0
    assert "opgen.yaml:2:10: error[invalid-value]" in result.out + result.err
    assert not headers(tree)


@pytest.mark.parametrize("command", ["lint", "generate"])
@pytest.mark.parametrize("support", ["math", "math/scale", "Math/Scale/op_host"])
def test_a_folder_that_overlaps_an_operators_is_refused(tree, support, command):
    choose(tree, support)
    assert "error[duplicate-folder]" in tree.run(command).out
    assert not headers(tree)


def test_so_is_one_in_an_operator_outside_the_run(shared):
    choose(shared, "math/other/lib")
    assert "error[blocked-path]" in shared.run("generate", "specs/scale.yaml").out


def test_so_is_one_that_the_aclnn_project_would_build(tree):
    tree.append("opgen.yaml", "layout: aclnn-launch\nsupport: csrc/ops/support\n")
    assert "such as `csrc/ops/_support`" in tree.run("generate").out


@pytest.mark.parametrize(("layout", "folder"), [("ops-nn", "support"), ("aclnn-launch", "csrc/ops/_support")])
def test_init_sets_it(tree, layout, folder):
    (tree / "opgen.yaml").unlink()
    tree.succeeds("init", "--layout", layout)
    tree.succeeds("generate")
    assert folders(tree) == {f"generated/{folder}"}


def test_the_usual_folder_follows_another_layout(tree):
    choose(tree, "support")
    tree.succeeds("generate", "--layout", "aclnn-launch")
    assert folders(tree) == {"generated/csrc/ops/_support"}


def test_an_edit_is_never_lost(tree, place):
    tree.append(f"{place}/{DIMS}", "// mine\n")
    assert "error[edited-file]" in tree.run("generate").out
    assert "-// mine" in tree.run("generate", "--diff").out
    choose(tree, "elsewhere")
    assert "would remove it" in tree.run("generate").out
    assert tree.read(f"{place}/{DIMS}").endswith("// mine\n")
    tree.succeeds("generate", "--force")
    assert folders(tree) == {"generated/elsewhere"}


@pytest.mark.parametrize("paths", [(), ("specs/scale.yaml",)])
def test_a_missing_or_stale_header_fails_the_check(tree, place, paths):
    assert_whole(tree)
    before = tree.contents()
    (tree / place / DIMS).unlink()
    assert f"missing  {place}/{DIMS}" in tree.run("generate", "--check", *paths).out
    own = place.startswith(FOLDER)
    add_to_record(tree, FOLDER if own else place, f"support/{DIMS}" if own else DIMS, "// older\n")
    result = tree.run("generate", "--check", *paths)
    assert (result.status, f"stale    {place}/{DIMS}" in result.out) == (1, True)
    tree.succeeds("generate", *paths)
    assert tree.contents() == before


def test_another_version_stays_while_it_is_used(tree, place):
    own = place.startswith(FOLDER)
    home, prefix, up = (FOLDER, "support/", "support") if own else (place, "", "../../common/opgen")
    add_to_record(tree, home, f"{prefix}opgen_v0_a.h", '#include "opgen_v0_b.h"\n', uses=[f"{prefix}opgen_v0_b.h"])
    add_to_record(tree, home, f"{prefix}opgen_v0_b.h", "// b\n")
    add_to_record(tree, home, f"{prefix}opgen_v0_unused.h", "// unused\n")
    add_to_record(
        tree, FOLDER, "old.cpp", f'#include "{up}/opgen_v0_a.h"\n', kind="op_api", uses=[f"{up}/opgen_v0_a.h"]
    )
    tree.append("specs/scale.yaml", "generate: {except: [op_api]}\n")
    tree.succeeds("generate")
    assert {path for path in headers(tree) if "v0" in path} == {f"{place}/opgen_v0_a.h", f"{place}/opgen_v0_b.h"}
    (tree / FOLDER / "old.cpp").unlink()
    tree.succeeds("generate")
    assert not any("v0" in path for path in headers(tree))


def test_a_kind_that_is_left_out_keeps_its_headers_where_they_are(tree, place):
    tree.append("specs/scale.yaml", NO_TILING)
    choose(tree, "elsewhere")
    tree.succeeds("generate")
    assert f"{place}/{TILING}" in headers(tree)
    assert f"generated/elsewhere/{TILING}" not in headers(tree)
    assert_whole(tree)
    for part in ("op_host/arch22", "op_host/arch35", "tests/ut"):
        shutil.rmtree(tree / FOLDER / part)
    tree.succeeds("generate")
    assert folders(tree) == {"generated/elsewhere"}


def test_pruning_keeps_what_the_remaining_files_need(tree, place):
    tree.append("specs/scale.yaml", NO_TILING)
    tree.succeeds("generate")
    tree.write("specs/scale.yaml", OTHER + ONLY_DEF)
    tree.succeeds("generate", "--prune")
    assert f"{place}/{TILING}" in headers(tree)
    assert f"{place}/opgen_v1_infer_dtype.h" not in headers(tree)
    assert_whole(tree)


def test_pruning_the_last_user_removes_the_folder(tree, place):
    (tree / "specs/scale.yaml").unlink()
    tree.succeeds("generate")
    assert headers(tree)
    tree.succeeds("generate", "--prune")
    assert not (tree / place).exists()


def test_a_folder_that_the_user_has_taken_over_keeps_its_headers(tree, place):
    before = headers(tree)
    (tree / "specs/scale.yaml").unlink()
    (tree / RECORD).unlink()
    tree.succeeds("generate", "--prune")
    assert headers(tree) == before


def test_a_run_on_one_spec_keeps_what_the_others_use(shared):
    choose(shared, "")
    shared.succeeds("generate", "specs/scale.yaml")
    assert folders(shared) == {"generated/support", f"{FOLDER}/support"}
    shared.succeeds("generate", "specs/other.yaml")
    assert not (shared / "generated/support").exists()
    assert_whole(shared)


def test_a_new_licence_reaches_the_headers(tree, place):
    tree.append("opgen.yaml", "license_header: Ours.\n")
    tree.succeeds("generate")
    assert "Ours." in tree.read(f"{place}/{DIMS}")


@pytest.mark.parametrize("support", ["support", "theirs"])
def test_two_projects_share_one_out(shared, support):
    settings = f"specs: .\nout: ../generated\nsupport: {support}\nlicense_header: Theirs.\n"
    shared.write("second/opgen.yaml", settings)
    shared.write("second/third.yaml", SPEC.replace("Scale", "Third") + "host_cpu: true\n")
    shared.succeeds("generate", "second")
    before = {path: shared.read(path) for path in headers(shared)}
    for paths in ((".",), ("second", "."), (".", "second"), ("second",)):
        shared.succeeds("generate", *paths)
        assert {path: shared.read(path) for path in headers(shared)} == before
    assert folders(shared) == {"generated/support", f"generated/{support}"}


def test_other_commands_take_the_folder_for_no_operator(shared):
    assert "support" not in shared.findings("show", "specs/scale.yaml")[0]["generate"]
    assert f"../../support/{TILING}" in shared.succeeds("show", "specs/scale.yaml").out
    assert shared.findings("audit", "generated") == []
    shared.succeeds("import", "generated", "--out", "imported")
    assert sorted(path.name for path in (shared / "imported").rglob("*.yaml")) == ["other.yaml", "scale.yaml"]


@needs_gxx
def test_native_tests_see_the_headers_as_a_build_would(tree):
    choose(tree, "support")
    tree.write("specs/scale.yaml", SPEC.replace("x.shape", '"x.shape + (2,)"') + "generate: {only: [infershape]}\n")
    tree.succeeds("test", "--native")
    tree.succeeds("generate")
    tree.append(f"{FOLDER}/op_host/scale_infershape.cpp", "// mine\n")
    choose(tree, "")
    tree.succeeds("test", "--native")
    tree.append(f"generated/support/{DIMS}", "#error mine\n")
    assert re.search(rf"generated/support/{DIMS}:\d+.*mine", tree.run("test", "--native").out)
