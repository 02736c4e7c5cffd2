import pytest

from tests.support.projects import SPEC

NN = 'set(OP_CATEGORY_LIST "matmul" "activation" "norm")\n'
MATH = '# set(OPS_CATEGORY_LIST "old")\r\nset(OPS_CATEGORY_LIST\r\n  "math" # "norm"\r\n  "random"\r\n)\r\n'


def checkout(tree, package, variables, out="."):
    tree.write("CMakeLists.txt", f"set(PKG_NAME {package})\n")
    tree.write("cmake/variables.cmake", variables)
    tree.write("opgen.yaml", f"out: {out}\nlayout: ops-{package}\n")


def rules(tree):
    return [finding["rule"] for finding in tree.findings("lint")]


@pytest.mark.parametrize(
    ("package", "variables", "out", "category", "is_built"),
    [
        ("nn", NN, ".", "math", False),
        ("nn", NN, ".", "norm", True),
        ("nn", NN, ".", "norm/more", False),
        ("nn", NN, ".", "experimental/norm", True),
        ("nn", NN, "experimental", "math", False),
        ("nn", NN, "experimental", "norm", True),
        ("nn", NN, "generated", "math", True),
        ("math", MATH, ".", "norm", False),
        ("math", MATH, ".", "old", False),
        ("math", MATH, ".", "random", True),
        ("math", MATH, ".", "examples", True),
    ],
)
def test_a_category_must_be_one_that_the_checkout_lists(tree, package, variables, out, category, is_built):
    checkout(tree, package, variables, out)
    tree.replace("specs/scale.yaml", "math", category)
    assert rules(tree) == ([] if is_built else ["unbuilt-category"])
    assert ("warning[unbuilt-category]" in tree.succeeds("generate").out) != is_built


@pytest.mark.parametrize(("category", "is_built"), [("gmm", True), ("attention", True), ("math", False)])
def test_ops_transformer_builds_the_categories_that_it_globs(tree, category, is_built):
    checkout(tree, "transformer", MATH)
    tree.write("cmake/func.cmake", 'file(GLOB FILES "${CMAKE_CURRENT_SOURCE_DIR}/gmm/**/op_host/CMakeLists.txt")\n')
    tree.replace("specs/scale.yaml", "math", category)
    assert rules(tree) == ([] if is_built else ["unbuilt-category"])


def test_a_group_with_a_build_file_of_its_own_is_built(tree):
    checkout(tree, "nn", NN)
    tree.replace("specs/scale.yaml", "math", "norm/group")
    tree.write("norm/group/CMakeLists.txt", "add_subdirectory(scale)\n")
    assert rules(tree) == []


def test_the_list_is_read_in_every_run(tree):
    checkout(tree, "nn", NN)
    assert "matmul, activation" in tree.findings("lint")[0]["hint"]
    tree.replace("cmake/variables.cmake", '"norm"', '"norm" "math"')
    assert rules(tree) == []


@pytest.mark.parametrize("repo", ["ops-math", "ops-nn"])
def test_a_new_spec_is_built_by_the_repo_of_its_layout(tree, cann_sources, repo):
    checkout(tree, repo.removeprefix("ops-"), (cann_sources / repo / "cmake/variables.cmake").read_bytes())
    tree.replace("specs/scale.yaml", "math", "other")
    tree.succeeds("new", "MyOp")
    assert [(each["path"], each["rule"]) for each in tree.findings("lint")] == [
        ("specs/scale.yaml", "unbuilt-category")
    ]


def test_a_new_spec_takes_a_category_of_its_layout(tree):
    checkout(tree, "nn", NN)
    tree.succeeds("new", "MyOp")
    tree.succeeds("generate", "--strict", "specs/my_op.yaml")
    assert (tree / "activation/my_op/op_host/my_op_def.cpp").is_file()


def name(tree, op, more=""):
    tree.write("specs/scale.yaml", SPEC.replace("Scale", op) + more)
    return " ".join(each["message"] for each in tree.findings("lint") if each["rule"] == "builtin-name")


def test_an_api_must_not_have_a_name_of_canns(tree):
    with_api = "generate: {also: [op_api]}\n"
    assert "its own aclnnLayerNorm" in name(tree, "LayerNorm", with_api)
    assert "warning[builtin-name]" in tree.succeeds("generate").out
    assert "its own aclnnInplaceAdd" in name(tree, "InplaceAdd", with_api)
    assert "its own operator `TensorRedirect`" in name(tree, "TensorRedirect", with_api)
    assert not name(tree, "LayerNormCustom", with_api)
    assert not name(tree, "LayerNorm  # opgen: ignore[builtin-name]", with_api)
    checkout(tree, "nn", NN)
    assert not name(tree, "LayerNorm", with_api)


def test_an_op_type_of_canns_is_named_in_another_build(tree):
    assert not name(tree, "LayerNorm")
    tree.write("generated/CMakeLists.txt", "project(mine)\n")
    assert "its own operator `LayerNorm`" in name(tree, "LayerNorm")
    assert not name(tree, "LayerNorm", "host_cpu: {builtin: true}\n")
    tree.append("opgen.yaml", "lint: {ignore: [builtin-name]}\n")
    assert not name(tree, "LayerNorm")


def test_a_spec_is_compared_with_the_checkouts_registers(tree):
    checkout(tree, "math", MATH)
    tree.write("build.sh", "")
    entry = '{"name": "Scale", "compute_units": ["ascend910b"], "auto_sync": false}'
    tree.write("scripts/kernel/binary_config/ascendc_config.json", f"[\n{entry}\n]")
    tree.write("docs/zh/op_list.md", "| 算子目录 | 算子执行位置 |\n|-|-|\n| abs | AI Core |\n")
    assert rules(tree) == ["ascendc-config-mismatch", "op-list-mismatch"]
    assert "for ascend950" in tree.succeeds("generate").out
    assert [finding["rule"] for finding in tree.findings("audit")] == ["ascendc-config-mismatch", "op-list-mismatch"]


@pytest.mark.parametrize(("soc", "expected"), [("ascend910_95", []), ("ascend950", ["renamed-soc"])])
def test_a_new_name_is_advised_only_where_the_build_has_it(tree, soc, expected):
    checkout(tree, "transformer", MATH)
    tree.write("build.sh", f'SUPPORT_COMPUTE_UNIT_SHORT=("ascend910b" "{soc}")\n')
    tree.replace("specs/scale.yaml", "ascend950", "ascend910_95")
    assert rules(tree) == expected
    assert ("renamed-soc" in tree.succeeds("generate").out) == bool(expected)
