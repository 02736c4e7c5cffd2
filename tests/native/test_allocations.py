"""Inference and tiling run on every launch of a dynamic graph, so an accepted call must not touch the heap."""

import runpy

import pytest

from tests.support.checkout import ROOT, SPECS, needs_gxx
from tests.support.shipped_rules import operator_in

pytestmark = pytest.mark.slow

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks" / "bench_host.py"))
SHIPPED = sorted(path for path in SPECS.glob("*.yaml") if path.name != "opgen.yaml")


@needs_gxx
@pytest.mark.parametrize("spec", SHIPPED, ids=lambda path: path.stem)
def test_an_accepted_call_allocates_nothing(toolchain, spec):
    programs = BENCHMARK["programs"](spec, repeats=0)
    calls = [call for program in programs for call in BENCHMARK["measure"](toolchain, program)]
    calls = [call for call in calls if call.stage != "unknown"]

    is_tiled = bool(operator_in(spec).socs)
    assert {call.stage for call in calls} == ({"inference", "tiling", "unparsed"} if is_tiled else {"inference"})
    assert [call for call in calls if call.stage != "unparsed" and call.allocations] == []
    # Asking the platform allocates, which shows that the count works and that parsed tiling does not ask.
    assert any(call.allocations for call in calls if call.stage == "unparsed") == is_tiled
