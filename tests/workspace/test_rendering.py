import pytest

from opgen.codegen.templates import BUILT_IN
from tests.support.projects import DEF

TEMPLATE = next(BUILT_IN.glob("*def/*def.cpp.j2")).relative_to(BUILT_IN).as_posix()


@pytest.fixture
def overriding(tree, tmp_path):
    tree.append("opgen.yaml", f"templates: ../{tmp_path.name}-templates\n")
    return f"../{tmp_path.name}-templates/{TEMPLATE}"


def test_a_projects_template_replaces_the_built_in_one(tree, overriding):
    tree.write(overriding, "// ours, for {{ op.op }}\n")
    tree.succeeds("generate")
    assert tree.read(DEF).endswith("// ours, for Scale\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{{ nothing }}", "'nothing' is undefined"),
        ("{% if %}", "TemplateSyntaxError"),
        ("{{ 1 // 0 }}", "ZeroDivisionError"),
        ("{{ op | no_filter }}", "no_filter"),
        ("{% include 'absent.j2' %}", "absent.j2"),
        ("{{ op.__class__.__name__ }}", "SecurityError"),
    ],
)
def test_a_fault_in_a_template_is_a_finding_at_its_line(tree, overriding, line, cause):
    tree.write(overriding, f"fine\n  {line}\n")
    result = tree.run("generate")
    assert result.status == 1
    assert f"{TEMPLATE}:2:3: error[template-error]" in result.out
    assert cause in result.out
    assert not (tree / "generated").exists()


def test_a_template_in_another_encoding_is_named(tree, overriding):
    tree.write(overriding, "// 注释\n".encode("gbk"))
    assert f"{TEMPLATE}:1:1: error[template-error]: the template is not UTF-8" in tree.run("generate").out


def test_a_missing_folder_of_templates_is_not_passed_over(tree, overriding):
    assert tree.run("generate").status == 2
