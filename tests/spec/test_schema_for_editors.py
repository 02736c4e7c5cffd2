"""The printed schema accepts what lint does, when a YAML library and not opgen has given the values their types."""

import json
import re
from random import Random

import pytest
import yaml
from jsonschema import Draft7Validator

from opgen.spec.schema import SPEC_SCHEMA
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
        "category: no\nsummary: true\n",
        "Category: math\nHost-CPU: {Languages: [CPP, python]}\nKERNEL: Vector\n",
        "attrs: {axis: {Type: int, since: '2', private: 'False'}}\n",
        "host_cpu: {languages: Python}\n",
        "socs: ascend950\nconfig: {dynamic_rank: 'No', dynamic_shape: UNSET}\nbinary: {simplified_key_mode: '1'}\n",
        OUTPUT % "tolerance: {rtol: '0.5', atol: '1'}",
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
        "Kernel: Vectors\n",
        "Kernels: vector\n",
        "attrs: {axis: {Default: 1}}\n",
        "attrs: {axis: {TYPE: int, since: '2.5'}}\n",
    ],
)
def test_a_mistake_fails_both(lint, of_specs, rest):
    assert any(finding.severity == "error" for finding in lint(PORTS + rest))
    assert complaints(of_specs, PORTS + rest)


def respelt(value, schema, random):
    """The same document with each scalar in quotes, and fixed keys and words in a random letter case."""

    def any_case(word):
        return "".join(random.choice("-_" if letter == "_" else (letter, letter.upper())) for letter in word)

    if isinstance(value, list):
        return [respelt(item, schema.get("items", {}), random) for item in value]
    if isinstance(value, dict):
        known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
        return {
            any_case(key) if others is False and key in known else key: respelt(
                item, known.get(key, others or {}), random
            )
            for key, item in value.items()
        }
    if value is None:
        return None
    return any_case(str(value)) if "enum" in schema.get("then", schema) else str(value)


@pytest.mark.parametrize("name", ["rare", *sorted(path.name for path in ROOT.glob("specs/*.yaml"))])
def test_any_spelling_of_a_whole_spec_passes_both(lint, of_specs, name):
    text = RARE_SPEC if name == "rare" else (ROOT / "specs" / name).read_text("utf-8")
    # The file that `reference` names is not where this spec is linted.
    spec = {key: value for key, value in yaml.safe_load(text).items() if key != "reference"}
    other = yaml.safe_dump(respelt(spec, SPEC_SCHEMA, Random(0)), sort_keys=False)
    assert [finding for finding in lint(other) if finding.severity == "error"] == []
    assert complaints(of_specs, other) == []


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
