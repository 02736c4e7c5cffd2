"""Private attrs, `soc` and CANN's tiling structs in generated files, which run on the stand-in in one program."""

import pytest

from opgen.native.gtest import run_gtest
from opgen.native.toolchain import Program
from tests.support.checkout import needs_gxx
from tests.support.library import library_files

SPEC = """
op: Hidden
inputs:
  x: {dtype: float32}
attrs:
  shown: {type: int, default: 1}
  _secret_int: {type: int, default: 5, private: true}
  secret_float: {type: float, default: .inf, private: true}
  secret_bool: {type: bool, default: true, private: true}
  secret_string: {type: string, default: 'a"b', private: true}
  secret_ints: {type: list_int, default: [], private: true}
  secret_floats: {type: list_float, default: [0.5], private: true}
let:
  number: 1 if soc == 'ascend950' else 2 if soc == 'ascend910b' else 3
outputs:
  y:
    dtype: [float32, int32]
    dtype_from: int32 if soc == 'ascend950' else float32
    shape: (number, _secret_int)
socs: [ascend910b, ascend910_93, ascend950]
tiling:
  data:
    number: number
    cube: {type: TCubeTiling}
    softmax: {type: SoftMaxTiling, length: 2}
"""

OWN_CODE = """
    plan.data.cube.M = static_cast<int32_t>(plan.attrs._secret_int);
    plan.data.softmax[1].srcK = static_cast<uint32_t>(plan.platform.coreNum);
    plan.blockDim = static_cast<uint32_t>(plan.platform.cubeCoreNum);
"""

TESTS = """
#include "support/opgen_v1_test_tiling.h"
#include "op_graph/hidden_graph_infer.cpp"
#include "op_host/hidden_infershape.cpp"
#include "op_host/arch22/hidden_tiling_arch22.cpp"

namespace {
using namespace opgen_v1::test;
const standin::Functions& Registered() { return *gert::OpImplRegistry::GetInstance().GetOpImpl("Hidden"); }

gert::Tensor Made(std::initializer_list<int64_t> dims)
{
    const gert::StorageFormat format(ge::FORMAT_ND, ge::FORMAT_ND, gert::ExpandDimsType());
    return gert::Tensor(gert::StorageShape(dims, dims), format, gert::kOnHost, ge::DT_FLOAT, nullptr);
}

std::string Inferred(const char* soc, std::initializer_list<int64_t> attrs = {})
{
    fe::OptionalInfo options;
    options.soc_version = soc;
    fe::PlatformInfoManager::Instance().platform_info_map_[soc].str_info.short_soc_version = soc;
    fe::PlatformInfoManager::Instance().SetOptionalCompilationInfo(options);
    standin::Node node;
    node.AddInput(1);
    node.AddOutput(1);
    node.inputs = node.outputs = {Made({4})};
    for (const int64_t attr : attrs) {
        node.attrs.Append(attr);
    }
    gert::InferDataTypeContext dtypes(node);
    gert::InferShapeContext shapes(node);
    const bool hasDtype = Registered().infer_datatype(&dtypes) == ge::GRAPH_SUCCESS;
    EXPECT_EQ(Registered().infer_shape(&shapes), ge::GRAPH_SUCCESS);
    const gert::Shape& y = *shapes.GetOutputShape(0);
    const char* dtype = !hasDtype ? "none" : dtypes.GetOutputDataType(0) == ge::DT_INT32 ? "int32" : "float32";
    return std::string(dtype) + " " + std::to_string(y[0]) + " " + std::to_string(y[1]);
}

TEST(Hidden, inference)
{
    EXPECT_EQ(Inferred("Ascend950"), "int32 1 5");
    EXPECT_EQ(Inferred("Ascend910_95", {0}), "int32 1 5");
    EXPECT_EQ(Inferred("Ascend910B", {0, 9}), "float32 2 9");
    EXPECT_EQ(Inferred("Ascend910_93"), "float32 3 5");
    EXPECT_EQ(Inferred(""), "none -1 5");
    const std::vector<std::string> names = {"_secret_int",   "secret_float", "secret_bool",
                                            "secret_string", "secret_ints",  "secret_floats"};
    EXPECT_TRUE(Registered().privateAttrs == names);
}

std::string Tiled(const char* soc, int64_t number)
{
    auto x = Made({4}), y = Made({number, 5});
    fe::PlatFormInfos platform;
    Describe(platform, {soc, "2201", "48", "196608", "24"});
    const auto bytes = gert::TilingData::CreateCap(1024);
    const auto workspaces = gert::ContinuousVector::Create<size_t>(1);
    gert::TilingContextFaker faker;
    faker.SetOpType("Hidden").IrInstanceNum({1}, {1}).InputTensors({&x}).OutputTensors({&y});
    faker.CompileInfo(&number).PlatformInfo(&platform).TilingData(bytes.get());
    faker.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()));
    auto holder = faker.Build();
    gert::TilingContext* context = holder.GetContext();
    if (Registered().tiling(context) != ge::GRAPH_SUCCESS) {
        return "refused";
    }
    const auto& data = *static_cast<const HiddenTilingData*>(context->GetRawTilingData()->GetData());
    return std::to_string(data.number) + " " + std::to_string(data.cube.M) + " " +
           std::to_string(data.softmax[1].srcK) + " " + std::to_string(context->GetBlockDim());
}

TEST(Hidden, tiling)
{
    EXPECT_EQ(Tiled("Ascend910B", 2), "2 5 48 24");
    EXPECT_EQ(Tiled("Ascend910_93", 3), "3 5 48 24");
    EXPECT_EQ(Tiled("Ascend910_93", 2), "refused");
    EXPECT_EQ(Tiled("Ascend310P", 3), "refused");
}
} // namespace
"""


@needs_gxx
def test_inference_and_tiling_read_them(render, toolchain):
    files = render(SPEC + "generate: {only: [infershape, graph_infer, tiling]}")
    source = "op_host/arch22/hidden_tiling_arch22.cpp"
    before, commit, after = files[source].rpartition("    return spec::Commit")
    files |= library_files("test_tiling", folder="support/")
    files |= {source: before + OWN_CODE + commit + after, "tests.cpp": TESTS}
    program = Program(files, ["tests.cpp"], ["-Wall", "-Wextra", "-Werror"], libraries=("cann", "harness"))
    outcomes = list(run_gtest(toolchain, toolchain.build(program)))

    assert [(each.status, each.message) for each in outcomes] == [("passed", "")] * 2


def test_no_declaration_has_a_private_attr(render):
    files = render(SPEC + "generate: {only: [proto, def, binary]}")
    assert len(files) == 5
    assert all("shown" in text and "secret" not in text for text in files.values())


def test_an_inference_starter_needs_no_edit_for_a_new_private_attr(render):
    files = render(SPEC.replace("    shape: (number, _secret_int)\n", "") + "generate: {only: [infershape]}")
    [holder] = [text for text in files.values() if "PrivateAttr" in text]
    assert "Do not edit" in holder and '.PrivateAttr("secret_string", "a\\"b") \\\n' in holder


@pytest.mark.parametrize("header", ["soc", "soc_name"])
def test_only_an_operator_that_reads_soc_needs_the_platform_library(render, header):
    plain = SPEC.replace("soc == 'ascend950'", "shown == 1").replace("soc == 'ascend910b'", "shown == 2")
    path = f"support/opgen_v1_{header}.h"
    assert (path in render(SPEC), path in render(plain)) == (True, False)
