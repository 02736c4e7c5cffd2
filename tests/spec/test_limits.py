"""Input that would otherwise crash or hang is refused."""

import random

import pytest

from opgen.spec.loader import load_spec
from tests.support.checkout import ROOT
from tests.support.spec_mutations import mutated

OP = "op: Demo\ninputs: {x: {dtype: int8}}\n"
SPECS = sorted((ROOT / "specs").glob("*.yaml"))

TOO_MUCH = {
    "file size": OP + "#" * 2**20,
    "nesting": OP + "x-a: " + "[" * 100_000,
    "nesting through aliases": OP + "x-0: &n0 1\n" + "".join(f"x-{i + 1}: &n{i + 1} [*n{i}]\n" for i in range(99)),
    "aliases": OP + "x-0: &n0 1\n" + "".join(f"x-{i + 1}: &n{i + 1} [{f'*n{i}, ' * 9}]\n" for i in range(9)),
    "aliases of long text": OP + f"x-0: &long {'a' * 100_000}\nx-1: [{'*long, ' * 1000}]\n",
    "rows": "op: Demo\ninputs:\n" + "".join(f"  x{i}: {{dtype: [ALL]}}\n" for i in range(20)),
    "ports": "op: Demo\ninputs:\n" + "".join(f"  x{i}: {{dtype: int8}}\n" for i in range(300)),
    "rule": OP + "checks:\n- 0 < 1" + " + 1" * 50_000,
}


@pytest.mark.parametrize("limit", TOO_MUCH)
def test_input_past_a_limit_is_refused(lint, limit):
    assert [finding.rule for finding in lint(TOO_MUCH[limit])] == ["limit-exceeded"]


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.stem)
def test_a_mutated_spec_gives_a_model_or_placed_findings(path):
    generator = random.Random(path.stem)
    for _ in range(40):
        data = mutated(path.read_text("utf-8"), generator).encode()
        loaded = load_spec(data, "spec.yaml")
        assert (loaded.op is None) == any(finding.severity == "error" for finding in loaded.findings), data
        for finding in loaded.findings:
            assert finding.path == "spec.yaml", data
            assert 1 <= finding.line <= data.count(b"\n") + 1, data
            assert finding.hint, data
