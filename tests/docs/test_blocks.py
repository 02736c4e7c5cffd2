"""Every command and spec that the manual shows is run. The tutorial's depend on each other, and have their own test."""

import json
import re
import shlex
import shutil

import jsonschema
import pytest
import yaml

from opgen.cann.socs import CURRENT_SOCS
from tests.support.checkout import ROOT
from tests.support.cli import opgen
from tests.support.manual import FENCE, PAGES, README, TUTORIAL, assert_quotes, blocks
from tests.support.projects import Tree, git


def each_block(language, wanted=lambda block: True):
    found = [(page, block) for page in PAGES if page != TUTORIAL for block in blocks(page, language) if wanted(block)]
    return pytest.mark.parametrize("block", [block for _, block in found], ids=[page.stem for page, _ in found])


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "specs", tmp_path / "specs")
    shutil.copytree(ROOT / "generated", tmp_path / "generated")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(ROOT / "opgen.yaml", tmp_path)
    return tmp_path


def succeeds(*arguments, cwd):
    if "--native" in arguments and not shutil.which("g++"):
        pytest.skip("needs g++")
    result = opgen(*arguments, cwd=cwd)
    assert result.status == 0, f"opgen {shlex.join(map(str, arguments))}\n{result.out}{result.err}"
    return result


def schema(*flags):
    return json.loads(opgen("schema", *flags).out)


def hand_written_repo(checkout):
    """What adopting.md starts from: an operator without a spec or a record, and the page's JSON file."""
    shutil.rmtree(checkout / "specs")
    shutil.copytree(checkout / "generated/math/add_v2", checkout / "math/add_v2")
    shutil.copytree(checkout / "generated/support", checkout / "support", dirs_exist_ok=True)
    (checkout / "math/add_v2/.opgen.json").unlink()
    (checkout / "add_custom.json").write_text(*blocks(ROOT / "docs/adopting.md", "json"), "utf-8")


@each_block("sh")
def test_commands_succeed(block, checkout):
    if block in blocks(ROOT / "docs/adopting.md", "sh"):
        hand_written_repo(checkout)
    if "--against" in block:
        Tree(checkout).commit()
        git(checkout, "tag", "v1.2")
    folder = checkout
    for line in block.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            folder /= arguments[0]
        else:
            assert program == "opgen"
            succeeds(*arguments, cwd=folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_command_or_spec_stands_in_a_block_that_is_not_run(page):
    text = page.read_text("utf-8")
    found = list(FENCE.finditer(text))
    assert 2 * len(found) == len(re.findall(r"^ *```", text, re.MULTILINE))
    not_run = "".join(block["code"] for block in found if block["language"] not in ("sh", "yaml"))
    starts = r"^ *((?:\$ |(?:opgen|pip|pytest|python3?|git|cd|source|cmake|op:) |\./|scripts/)\S*)"
    run_by_ci = re.findall(r"^scripts/\w+", (ROOT / ".ci/run").read_text("utf-8"), re.MULTILINE)
    assert set(re.findall(starts, not_run, re.MULTILINE)) <= set(run_by_ci)


@each_block("yaml", lambda block: not re.search(r"^(op|jobs|repos|- id):", block, re.MULTILINE))
def test_settings_load_and_parts_of_specs_fit_the_schema(block, tree):
    part = yaml.safe_load(block) or {}
    if part.keys() <= schema("--settings")["properties"].keys():
        tree.write("opgen.yaml", block)
        tree.succeeds("lint")
    else:
        jsonschema.validate({"op": "Part"} | part, schema())


def test_the_hooks_that_the_manual_names_exist():
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    named = re.findall(r"- id: (\S+)", "".join(blocks(ROOT / "docs/ci.md", "yaml")))
    assert set(named) == {hook["id"] for hook in hooks}


@each_block("yaml", lambda block: re.search(r"^op:", block, re.MULTILINE))
def test_specs_lint_generate_and_pass(block, tmp_path):
    (tmp_path / "spec.yaml").write_text(block, "utf-8")
    for command in (("lint", "--strict"), ("generate",), ("test",)):
        succeeds(*command, "spec.yaml", cwd=tmp_path)


@each_block("python")
def test_python_runs(block, checkout, monkeypatch):
    monkeypatch.chdir(checkout)
    assert "assert" in block
    exec(block, {})


def test_the_ci_job_passes_on_a_new_project(tmp_path):
    workflow = next(yaml.safe_load(block) for block in blocks(ROOT / "docs/ci.md", "yaml") if "jobs:" in block)
    commands = [step["run"] for step in workflow["jobs"]["opgen"]["steps"] if step.get("run", "").startswith("opgen")]
    for arguments in (("init",), ("new", "MyOp"), ("generate",)):
        succeeds(*arguments, cwd=tmp_path)
    Tree(tmp_path).commit()
    git(tmp_path, "update-ref", "refs/remotes/origin/main", "HEAD")
    assert len(commands) >= 4
    for command in commands:
        succeeds(*command.replace("${{ github.base_ref }}", "main").split()[1:], cwd=tmp_path)


def test_the_readme_shows_what_its_spec_yields_and_a_real_finding(tmp_path):
    spec = tmp_path / "specs/swish.yaml"
    (text,), (excerpt,), (_, paths, finding) = (blocks(README, language) for language in ("yaml", "cpp", "text"))
    spec.parent.mkdir()
    spec.write_text(text, "utf-8")
    succeeds("generate", cwd=tmp_path)
    files = [(tmp_path / "generated/math/swish" / path).read_text("utf-8") for path in paths.split()]
    assert excerpt in files[0]
    assert yaml.safe_load(text)["category"] in ("math", "conversion", "random"), "ops-math builds no other"
    assert not any("Started by opgen" in file for file in files)
    spec.write_text(text.replace(" float16", " flaot16"), "utf-8")
    assert opgen("lint", cwd=tmp_path).out.strip() == finding.strip()


def test_the_page_on_models_shows_what_its_first_command_prints(checkout):
    page = ROOT / "docs/graphs.md"
    printed = succeeds(*blocks(page, "sh")[0].split()[1:], cwd=checkout).out
    assert_quotes(blocks(page, "text")[0], printed)


def test_the_page_on_aclnn_shows_the_signatures_that_are_generated(checkout):
    succeeds("generate", "specs/reduce_sum.yaml", "--layout", "aclnn-launch", "--out", "api", cwd=checkout)
    code = "".join(path.read_text("utf-8") for path in (checkout / "api/csrc/ops/reduce_sum").glob("op_*/*"))
    for signature in re.split(r";\s*", blocks(ROOT / "docs/aclnn.md", "text")[0].replace("l0op::", "")):
        assert "".join(signature.split()) in "".join(code.split())


def test_the_page_on_the_spec_names_every_soc():
    page = (ROOT / "docs/spec.md").read_text("utf-8")
    assert [soc for soc in CURRENT_SOCS if f"`{soc}`" not in page] == []
