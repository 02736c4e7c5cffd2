"""The printed schema accepts what lint does, when a YAML library and not opgen has given the values their types."""

import json
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from tests.support.checkout import ROOT
from tests.support.cli import opgen
from tests.support.rare_spec import RARE_SPEC

PORTS = "op: Scale\ninputs: {x: {dtype: float32}}\n"
OUTPUT = "outputs: {y: {dtype: float32, shape: x.shape, %s}}\n"


def validator(*arguments):
    schema = json.loads(opgen("schema", *arguments).out)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


@pytest.fixture(scope="module")
def of_specs():
    return validator()


def complaints(schema, text):
    return [f"{error.json_path}: {error.message}" for error in schema.iter_errors(yaml.load(text, yaml.CSafeLoader))]


@pytest.mark.parametrize(
    "rest",
    [
        "outputs:\n  x:\n",
        "attrs:\nchecks:\nlet:\ncases:\ntiling:\nhost_cpu:\n",
        "socs:\n  ascend910b:\n  ascend950:\n    config:\n",
        "category: 2027\n",
        "checks: [true, {rule: true}]\n",
        OUTPUT % "tolerance: {rtol: 1e-3, atol: 1E-5}",
        # In quotes, PyYAML gives the text that a reader of YAML 1.2 gives without them.
        "opdef: {fallback: 'yes'}\nhost_cpu: 'off'\n",
    ],
)
def test_an_ordinary_spelling_passes_both(lint, of_specs, rest):
    assert [finding for finding in lint(PORTS + rest) if finding.severity == "error"] == []
    assert complaints(of_specs, PORTS + rest) == []


@pytest.mark.parametrize(
    "rest",
    [
        "attrs:\n  axis:\n",
        "rows:\n",
        "summary:\n",
        "kernel: 1\n",
        "opdef: {fallback: maybe}\n",
        OUTPUT % "tolerance: {rtol: small}",
    ],
)
def test_a_mistake_fails_both(lint, of_specs, rest):
    assert any(finding.severity == "error" for finding in lint(PORTS + rest))
    assert complaints(of_specs, PORTS + rest)


def test_the_projects_own_specs_and_settings_pass(of_specs):
    files = [path for folder in ("specs", "examples", "tests") for path in (ROOT / folder).rglob("*.yaml")]
    texts = {str(path): path.read_text("utf-8") for path in files} | {"rare": RARE_SPEC}
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        blocks = re.findall(r"^```yaml\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
        texts |= {f"{page}, block {number}": block for number, block in enumerate(blocks)}
    specs = {name: text for name, text in texts.items() if re.search(r"^op:", text, re.MULTILINE)}
    settings = [text for name, text in texts.items() if name.endswith("opgen.yaml")]
    of_settings = validator("--settings")

    assert len(specs) > 50
    assert {name: found for name, text in specs.items() if (found := complaints(of_specs, text))} == {}
    assert not any(complaints(of_settings, text) for text in (*settings, "", "lint:\n  ignore:\ngenerate:\n"))
