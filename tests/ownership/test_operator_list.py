from tests.support.projects import SPEC

LIST = "generated/OPERATORS.md"


def add_operator(tree):
    tree.write("specs/other.yaml", SPEC.replace("Scale", "Other"))


def test_the_list_follows_the_whole_project(generated):
    add_operator(generated)
    generated.succeeds("generate", "specs/other.yaml")
    assert "Other" not in generated.read(LIST)
    assert generated.run("generate", "--check").status == 1
    generated.succeeds("generate")
    assert "math/other/README.md" in generated.read(LIST)
    assert "math/scale/README.md" in generated.read(LIST)


def test_an_edited_list_is_kept(generated):
    generated.replace(LIST, "[Scale]", "[Scale, mine]")
    add_operator(generated)
    assert "OPERATORS.md:1:1: error[edited-file]" in generated.run("generate").out
    generated.succeeds("generate", "--force")
    assert "mine" not in generated.read(LIST)


def test_there_is_no_list_without_readmes(tree):
    tree.append("opgen.yaml", "generate: {except: [readme]}\n")
    tree.succeeds("generate")
    assert not (tree / LIST).exists()
