import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.checkout import ROOT
from tests.support.projects import DEF, SPEC, Tree

MANIFEST = ROOT / ".pre-commit-hooks.yaml"
HOOKS = {hook["id"]: hook for hook in yaml.safe_load(MANIFEST.read_text(encoding="utf-8"))}


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path)
    tree.write("specs/scale.yaml", SPEC)
    tree.write("README.md", "# Operators\n")
    tree.write("mkdocs.yml", "not: a spec\n")
    return tree


def status(tree, name):
    """Of the hook's command, given the files that pre-commit would give it."""
    hook = HOOKS[name]
    files = [path for path in tree.contents() if re.search(hook.get("files", ""), path)]
    assert files
    return tree.run(*shlex.split(hook["entry"])[1:], *(files if hook.get("pass_filenames", True) else ())).status


def test_the_lint_hook_checks_specs_and_no_other_yaml(tree):
    assert status(tree, "opgen-lint") == 0
    tree.replace("specs/scale.yaml", "int32", "in32")
    assert status(tree, "opgen-lint") == 1


@pytest.mark.parametrize("name", ["opgen-lint", "opgen-generate"])
def test_a_hook_prints_only_what_the_commit_touches(tree, name):
    def printed(*files):
        return tree.run(*shlex.split(HOOKS[name]["entry"])[1:], *files).out

    old_name = SPEC.replace("ascend950", "ascend910_95")
    tree.write("specs/scale.yaml", old_name)
    tree.write("specs/other.yaml", old_name.replace("Scale", "Other"))
    tree.write("opgen.yaml", "out: generated\n")
    tree.succeeds("generate")
    tree.replace("specs/other.yaml", "[float16, float32]", "[float16]")
    out = printed("specs/other.yaml", "mkdocs.yml")
    assert ("specs/other.yaml:" in out, "specs/scale.yaml" in out) == (True, False)
    assert printed("mkdocs.yml") == ""
    assert "specs/scale.yaml:" in printed("opgen.yaml")


def test_hooks_still_see_the_whole_project(tree):
    tree.write("specs/twin.yaml", SPEC)
    for name in ("scale", "twin"):
        assert "duplicate-folder" in tree.run("lint", "--touched", f"specs/{name}.yaml").out
    assert "1 finding in untouched files" in tree.succeeds("lint", "--touched", "mkdocs.yml").err
    assert "duplicate-folder" in tree.run("generate", "--touched").out


def test_the_generate_hook_fails_while_it_has_files_to_write(tree):
    assert [status(tree, "opgen-generate") for _ in range(2)] == [1, 0]


def test_the_audit_hook_finds_a_disagreement(tree):
    tree.succeeds("generate")
    assert status(tree, "opgen-audit") == 0
    tree.replace(DEF, "DT_FLOAT16", "DT_INT8")
    assert status(tree, "opgen-audit") == 1


def test_the_hooks_under_pre_commit(tree, tmp_path_factory):
    """As `system` hooks, which take the opgen of this Python and so need no network."""
    pytest.importorskip("pre_commit")
    hooks = [hook | {"language": "system"} for hook in HOOKS.values()]
    tree.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]}))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["PRE_COMMIT_HOME"] = str(tmp_path_factory.mktemp("pre-commit"))

    def pre_commit(*arguments):
        command = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(command, cwd=tree.root, env=environment, capture_output=True, text=True)

    def verdicts():
        tree.commit()
        return re.findall(r"^opgen .*(Passed|Failed|Skipped)$", pre_commit("run", "--all-files").stdout, re.MULTILINE)

    assert pre_commit("validate-manifest", MANIFEST).returncode == 0
    assert verdicts() == ["Passed", "Failed", "Passed"]
    assert verdicts() == ["Passed", "Passed", "Passed"]
    tree.replace("specs/scale.yaml", "int32", "in32")
    tree.replace(DEF, "DT_FLOAT16", "DT_INT8")
    assert verdicts() == ["Failed", "Failed", "Failed"]
