import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from opgen import __version__
from opgen.commands import lint
from opgen.workspace.catalogue import all_lint_rules
from tests.support.checkout import ROOT
from tests.support.cli import opgen
from tests.support.projects import SPEC, Tree

BUFFERED = {**os.environ, "PYTHONUNBUFFERED": ""}
COMMANDS = [
    "init",
    "new",
    "lint",
    "generate",
    "show",
    "run",
    "test",
    "import",
    "audit",
    "breaking",
    "explain",
    "schema",
    "eject",
    "adopt",
    "graph",
]


@pytest.fixture
def tree(tmp_path):
    tree = Tree(tmp_path)
    tree.write("specs/scale.yaml", SPEC)
    return tree


def program(tree, *arguments, python=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([sys.executable, *python, "-m", "opgen", *arguments], cwd=tree.root, **options)


def test_version():
    assert opgen("--version").out == f"opgen {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"\n  {command} " in opgen("--help").out
    assert opgen(command, "-h").out.startswith(f"Usage: opgen {command}")


@pytest.mark.parametrize("arguments", [["lnt"], ["lint", "--format", "xml"], ["breaking"], ["explain", "nothing"]])
def test_wrong_usage_exits_with_2(arguments):
    assert opgen(*arguments).status == 2


def test_ctrl_c_ends_quietly(tree, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(lint, "lint", interrupt)
    result = tree.run("lint")
    assert (result.status, result.err) == (130, "")


@pytest.mark.parametrize("command", ["--version", "schema"])
def test_a_closed_pipe_ends_quietly(tree, command):
    reader, writer = os.pipe()
    os.close(reader)
    result = program(tree, command, stdout=writer, env=BUFFERED)
    os.close(writer)
    assert result.stderr == b""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_ends_with_a_message(tree):
    with Path("/dev/full").open("w") as full:
        result = program(tree, "--version", stdout=full, env=BUFFERED)
    assert (result.returncode, result.stderr) == (2, b"error: [Errno 28] No space left on device\n")


def test_a_console_that_is_not_utf8_still_gets_its_findings(tree):
    tree.replace("specs/scale.yaml", "int32", "整数")
    result = program(tree, "lint", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert result.returncode == 1
    assert rb"`\u6574\u6570` is not a dtype" in result.stdout


@pytest.mark.parametrize(
    ("command", "spared"),
    [("lint", {"jinja2", "numpy", "rich", "tree_sitter"}), ("generate", {"numpy", "rich", "tree_sitter"})],
)
def test_a_command_imports_only_what_it_needs(tree, command, spared):
    log = program(tree, command, "--no-cache", python=["-X", "importtime"], check=True).stderr.decode()
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "yaml" in imported
    assert not imported & spared
    assert not imported & {"opgen.spec.compose.calls", "opgen.spec.read.frameworks", "opgen.codegen.op_plugin"}


def test_a_check_of_unchanged_specs_imports_nothing_that_reads_or_renders_them(tree):
    for arguments in (["generate"], ["generate", "--check"]):
        program(tree, *arguments, check=True)
    log = program(tree, "generate", "--check", python=["-X", "importtime"], check=True).stderr.decode()
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "opgen.ownership.planning" in imported
    assert not imported & {"yaml", "jsonschema", "jinja2", "opgen.rules", "opgen.infer", "opgen.kernels"}


@pytest.mark.parametrize(("arguments", "document"), [([], SPEC), (["--settings"], "layout: ops-nn")])
def test_the_schemas_check_documents(arguments, document):
    schema = json.loads(opgen("schema", *arguments).out)
    jsonschema.validate(yaml.safe_load(document), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**yaml.safe_load(document), "colour": "red"}, schema)


def test_every_rule_is_listed_and_explained():
    overview = opgen("explain").out
    for name, rule in all_lint_rules().items():
        assert f"  {name} " in overview
        assert opgen("explain", name).out.split()[-3:] == rule.explanation.split()[-3:]
    assert "did you mean `unknown-dtype`?" in opgen("explain", "unknown-dtyp").err


def test_the_page_of_lint_rules_is_current():
    page = (ROOT / "docs/lint-rules.md").read_text(encoding="utf-8")
    assert page == opgen("explain", "--markdown").out, "run: opgen explain --markdown > docs/lint-rules.md"


@pytest.mark.parametrize("closed", [">&-", "2>&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize(("dtype", "status"), [("int32", 0), ("in32", 1)])
def test_a_closed_stream_changes_no_status(tree, closed, dtype, status):
    tree.replace("specs/scale.yaml", "int32", dtype)
    command = ["sh", "-c", f'"$0" -m opgen lint {closed}', sys.executable]
    result = subprocess.run(command, cwd=tree.root, capture_output=True, text=True)
    assert result.returncode == status
    assert "Traceback" not in result.stderr
