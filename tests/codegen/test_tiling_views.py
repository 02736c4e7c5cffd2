"""A starter reads ports and attrs by name. It runs on the stand-in, on contexts that this file describes."""

import pytest

from opgen.native.gtest import run_gtest
from opgen.native.toolchain import Program
from tests.support.checkout import needs_gxx
from tests.support.library import library_files

pytestmark = needs_gxx

SPEC = """
op: Viewed
inputs:
  x: {dtype: [float16, float32]}
  bias: {dtype: float32, kind: optional}
  parts: {dtype: float16, kind: dynamic}
  axes: {dtype: [int32, int64], value_depend: optional}
attrs:
  count: {type: int}
  stdin: {type: float, default: .inf}
  fast: {type: bool, default: true}
  mode: {type: string, default: sum}
  to: {type: dtype, default: int8}
  strides: {type: list_int, default: [1, 2]}
  weights: {type: list_float, default: [0.5]}
  ListView: {type: list_bool, default: []}
  pads: {type: list_list_int, default: [[0, 1], [], [7]]}
  names: {type: list_string, default: [a]}
outputs:
  pieces: {dtype: x, kind: dynamic, shape: "[x.shape, x.shape]"}
  y: {dtype: x, shape: "x.shape[1:]"}
socs: [ascend910b]
tiling:
  schedule: batch
generate: {only: [tiling]}
"""

OWN_CODE = """
    std::ostringstream text;
    const auto list = [&text](const char* name, const auto& items) {
        text << " " << name << "=";
        for (const auto item : items) {
            text << item << ",";
        }
    };
    const auto& x = plan.inputs.x;
    text << "x=" << x.rank << "," << x.size << "," << x.shape[-1] << "," << x.shape[2] << "," << x.dtype;
    text << " bias=" << plan.inputs.bias.isGiven << "," << plan.inputs.bias.size << " parts=";
    for (const auto part : plan.inputs.parts) {
        text << part.shape[0] << ",";
    }
    list("axes", plan.inputs.axes.value);
    list("x.value", x.value);
    text << " pieces=" << plan.outputs.pieces.size();
    list("y", plan.outputs.y.shape);
    const auto& attrs = plan.attrs;
    text << " | " << attrs.count << " " << attrs.stdin_ << " " << attrs.fast << " " << attrs.mode.c_str() << " "
         << (attrs.mode == "sum") << " " << attrs.to;
    list("strides", attrs.strides);
    list("weights", attrs.weights);
    list("flags", attrs.ListView_);
    for (const auto pad : attrs.pads) {
        list("pad", pad);
    }
    seen = text.str();
"""

TESTS = """
#include <sstream>
#include "support/opgen_v1_test_tiling.h"

std::string seen;
#include "op_host/arch22/viewed_tiling_arch22.cpp"

namespace {
using namespace opgen_v1::test;
using Ints = std::vector<int64_t>;

gert::Tensor Made(std::initializer_list<int64_t> dims, ge::DataType dtype, void* data = nullptr)
{
    const gert::StorageFormat format(ge::FORMAT_ND, ge::FORMAT_ND, gert::ExpandDimsType());
    return gert::Tensor(gert::StorageShape(dims, dims), format, gert::kOnHost, dtype, data);
}

uint32_t ScheduleOf(gert::TilingContextFaker& faker, bool hasBias)
{
    int32_t axisData[] = {-1, 4};
    auto x = Made({2, 3}, ge::DT_FLOAT16), bias = Made({5}, ge::DT_FLOAT), y = Made({3}, ge::DT_FLOAT16);
    auto first = Made({8}, ge::DT_FLOAT16), second = Made({9}, ge::DT_FLOAT16);
    auto axes = Made({2}, ge::DT_INT32, axisData);
    fe::PlatFormInfos platform;
    Describe(platform, {"Ascend910B", "2201", "48", "196608"});
    const auto data = gert::TilingData::CreateCap(1024);
    const auto workspaces = gert::ContinuousVector::Create<size_t>(1);
    faker.SetOpType("Viewed").IrInstanceNum({1, hasBias, hasBias ? 1U : 2U, 1}, {2, 1});
    faker.InputTensors({&x, hasBias ? &bias : &first, &second, &axes}).OutputTensors({&x, &x, &y});
    const Ints unparsed(64);
    faker.CompileInfo(unparsed.data()).PlatformInfo(&platform).TilingData(data.get());
    faker.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()));
    auto holder = faker.Build();
    EXPECT_EQ(optiling::Tiling4Viewed(holder.GetContext()), ge::GRAPH_SUCCESS);
    return holder.GetContext()->GetScheduleMode();
}

TEST(Views, absent_ports_and_attrs)
{
    gert::TilingContextFaker faker;
    faker.AppendAttr(int64_t{6});
    EXPECT_EQ(ScheduleOf(faker, false), 1U);
    EXPECT_EQ(seen, "x=2,6,3,0,1 bias=0,0 parts=8,9, axes=-1,4, x.value= pieces=2 y=3, | "
                    "6 inf 1 sum 1 2 strides=1,2, weights=0.5, flags= pad=0,1, pad= pad=7,");
}

TEST(Views, all_given)
{
    gert::TilingContextFaker faker;
    faker.AppendAttr(int64_t{1} << 40).AppendAttr(0.25f).AppendAttr(false).AppendAttr(std::string("mean"));
    faker.AppendAttr(int64_t{ge::DT_INT64}).AppendAttr(Ints{}).AppendAttr(std::vector<float>{1.5f, 2.0f});
    faker.AppendAttr(std::vector<bool>{true, false}).AppendAttr(std::vector<Ints>{{3}, {4, 5}});
    ScheduleOf(faker, true);
    EXPECT_EQ(seen, "x=2,6,3,0,1 bias=1,5 parts=9, axes=-1,4, x.value= pieces=2 y=3, | "
                    "1099511627776 0.25 0 mean 0 9 strides= weights=1.5,2, flags=1,0, pad=3, pad=4,5,");
}
} // namespace
"""


def test_a_starter_reads_the_call_by_name(render, toolchain):
    files = render(SPEC)
    source = "op_host/arch22/viewed_tiling_arch22.cpp"
    before, commit, after = files[source].rpartition("    return spec::Commit")
    files |= library_files("tiling", "test_tiling", folder="support/")
    files |= {source: before + OWN_CODE + commit + after, "tests.cpp": TESTS}
    program = Program(files, ["tests.cpp"], ["-Wall", "-Wextra", "-Werror"], libraries=("cann", "harness"))
    outcomes = list(run_gtest(toolchain, toolchain.build(program)))

    assert [(each.status, each.message) for each in outcomes] == [("passed", "")] * 2


@pytest.mark.parametrize(
    ("line", "is_batch"), [("", False), ("  schedule: normal", False), ("  schedule: batch", True)]
)
def test_only_a_batch_schedule_is_set(render, line, is_batch):
    files = render(SPEC.replace("  schedule: batch", f"  workspace: 0\n{line}"))
    assert ("plan.isBatch = true;" in files["op_host/arch22/viewed_tiling_checks.h"]) == is_batch
