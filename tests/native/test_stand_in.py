from pathlib import Path

import pytest

from opgen.native import gtest
from opgen.native.toolchain import Program

BEHAVIOUR = Path(__file__).with_name("test_cann_behaviour.cpp").read_text()

FAULTS = """
#include <gtest/gtest.h>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include "register/op_impl_registry.h"

TEST(Faults, mismatch) { EXPECT_EQ(ge::DT_INT8, ge::DT_BF16) << "of " << 'y'; EXPECT_TRUE(false); }
TEST(Faults, assertion) { ASSERT_NE(1, 1); std::abort(); }
TEST(Faults, crash) { std::printf("last words"); std::abort(); }
TEST(Faults, fine) { std::printf("noise"); }
TEST(Faults, exception) { throw std::runtime_error("no"); }
TEST(Faults, early_exit) { std::exit(0); }
TEST(Faults, too_many_dims) { gert::Shape().SetDimNum(26); }
TEST(Faults, hang) { for (volatile bool go = true; go;) {} }
TEST(Faults, flood) { for (;;) std::printf("%999d\\n", 1); }
TEST(Faults, unreached) {}
"""


def outcomes_of(toolchain, text):
    program = Program({"test.cpp": text}, ["test.cpp"], libraries=("cann", "harness"))
    return {outcome.name: outcome for outcome in gtest.run_gtest(toolchain, toolchain.build(program))}


def test_it_behaves_as_cann_does(toolchain):
    outcomes = outcomes_of(toolchain, BEHAVIOUR)
    assert {name: outcome.message for name, outcome in outcomes.items() if outcome.status != "passed"} == {}
    assert len(outcomes) == BEHAVIOUR.count("\nTEST")


@pytest.fixture(scope="module")
def faults(toolchain):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gtest, "CASE_SECONDS", 2)
        return outcomes_of(toolchain, FAULTS)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mismatch", "ge::DT_INT8 is DT_INT8, but must be DT_BF16 (of y)\nfalse must be true"),
        ("assertion", "1 is 1, but must not be 1"),
        ("crash", "last words"),
        ("exception", "an exception was thrown: no"),
        ("early_exit", "it ended with status 0"),
        ("too_many_dims", "a gert::Shape was given the rank 26, but it has room for 25 dims"),
        ("hang", "it did not finish in 2 s"),
    ],
)
def test_each_fault_is_pinned_on_its_case(faults, name, message):
    assert faults[name].status == "failed"
    assert faults[name].message.endswith(message)


def test_cases_after_a_crash_still_run_but_not_for_ever(faults):
    assert faults["fine"].status == "passed"
    assert faults["flood"].status == "failed"
    assert len(faults["flood"].message) < 5000
    assert (faults["rest"].status, faults["rest"].message[:23]) == ("skipped", "1 more case did not run")
