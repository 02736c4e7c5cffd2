"""Compiles generated tiling with its gtest file against the stand-in for CANN, and runs it."""

import random
from dataclasses import replace

import pytest

from opgen.cases.derive import ResolvedCase
from opgen.codegen import tiling
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.tiling.paths import targets
from opgen.codegen.ut.tiling import render_tiling_test
from opgen.infer.calls import Call, TensorDesc
from opgen.native.gtest import run_gtest
from opgen.native.toolchain import Program
from opgen.spec.model.settings import Settings
from opgen.tiling.plan import plan_tiling
from tests.support.checkout import needs_gxx
from tests.support.library import library_files
from tests.support.tiling_specs import STARTED, WHOLE

pytestmark = needs_gxx

ONE_FOLDER = replace(LAYOUTS["ops-math"], arch_folders=False, has_opbase=False)
SIX_CHIPS = WHOLE.replace("  ascend950: {}", "  ascend950: {}\n  kirinx90: {}\n  ascend031: {}")
LARGEST_SHAPE = (153_092_023, 92_737, 649_657)
"""Its size is 2**63 - 1."""
LIBRARY = library_files("tiling", "test_tiling", "test_ops_math", folder="support/")
CALLS = 150


def _random_shape(rng):
    def dim():
        near = rng.choice([1, 3, 256, 512, 512 * 48, 512 * 72, rng.randint(2, 3_000_000), 2**31])
        return max(near + rng.choice([-1, 0, 0, 1]), rng.choice([-1, 0, 1, 1]))

    return tuple(dim() for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 4])))


def _random_case(rng, number):
    shape = LARGEST_SHAPE if number == 0 else _random_shape(rng)
    dtype = rng.choice(["float32", "float16", "int8", "int64"]) if number else "float32"
    x = TensorDesc(shape, dtype, rng.choice(["ND", "ND", "NCHW", "NCHW", "NHWC"]) if number else "ND")
    other, y = (replace(x, shape=_random_shape(rng)) if number and rng.random() < 0.05 else x for _ in range(2))
    attrs = {
        "alpha": rng.uniform(-2, 2),
        "extra": rng.choice([0, 0, 0, -3, 254]) if number else 0,
        "fast": number % 2 > 0,
    }
    return ResolvedCase(f"call_{number}", "scalar", Call({"x": x, "other": other}, attrs), None, {"y": y})


def random_call_files(op):
    """The tiling of all SoCs in one function, and a gtest file that expects of it what Python computes."""
    job = Job(op, ONE_FOLDER, Settings(), "spec.yaml")
    rng = random.Random(22)
    cases = [_random_case(rng, number) for number in range(CALLS)]
    test = render_tiling_test(job, plan_tiling(op), targets(job)[0], cases)
    return {file.path: file.text for file in (*tiling.render(job), test)} | LIBRARY


def _filled_in_starter(files):
    files = {path: text for path, text in files.items() if "arch22" not in path and "tiling" in path}
    source = "op_host/arch35/started_tiling_arch35.cpp"
    own = "plan.blockDim = 3;\n plan.data.blockFactor = 7;\n plan.data.rowsPerCore = 2;\n plan.key.algorithm = 30;\n"
    assert files[source].count("// TODO: set") == 1
    return LIBRARY | files | {source: files[source].replace("// TODO: set", own + "//")}


@pytest.fixture(scope="module")
def random_calls(load):
    return random_call_files(load(SIX_CHIPS))


@pytest.fixture(scope="module")
def outcomes(random_calls, render, toolchain):
    """Of both operators, with their tests in one unit to save time."""
    files = random_calls | _filled_in_starter(render(STARTED))
    sources = [path for path in files if path.endswith(".cpp")]
    includes = {path: f'#include "{path}"\n' for path in sources}
    units = {
        "tests.cpp": "".join(line for path, line in includes.items() if path.startswith("tests/")),
        **{path: files[path] for path in sources if not path.startswith("tests/")},
    }
    program = Program(files | units, list(units), ["-Wall", "-Wextra", "-Werror"], libraries=("cann", "harness"))
    return list(run_gtest(toolchain, toolchain.build(program)))


def _failures(outcomes):
    return [f"{each.name}: {each.message}" for each in outcomes if each.status != "passed"]


def test_cpp_and_python_agree_on_refusals_keys_and_splits(random_calls, outcomes):
    table = random_calls["tests/ut/op_host/test_whole_spec_tiling.cpp"]
    assert min(table.count("_CHIP, TILED"), table.count("_CHIP, REFUSED")) > 200
    calls = [each for each in outcomes if "_call_" in each.name]
    assert (len(calls), _failures(calls)) == (6 * CALLS, [])


def test_a_filled_in_starter_still_passes(outcomes):
    others = [each for each in outcomes if "_call_" not in each.name]
    assert "ascend950_with_bias" in {each.name for each in others}
    assert _failures(others) == []
