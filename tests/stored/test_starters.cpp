// What the filled-in starters of v1 must give, and beside them an operator that has just been generated.
#include <map>

#include <gtest/gtest.h>

#include "base/registry/op_impl_space_registry_v2.h"
#include "infershape_case_executor.h"
#include "platform/platform_infos_def.h"
#include "tiling_case_executor.h"

namespace {
struct Launch {
    uint64_t key = 0;
    uint32_t blocks = 0;
    size_t workspace = 0;
    std::vector<int64_t> data;
};

// For an input and an output of that length, on 4 cores. The data is empty where tiling refuses.
Launch Tile(const char* op, int64_t length, ge::DataType dtype = ge::DT_FLOAT)
{
    using Section = std::map<std::string, std::string>;
    Section version = {{"Short_SoC_version", "Ascend950"}, {"NpuArch", "3510"}};
    Section soc = {{"ai_core_cnt", "4"}, {"core_type_list", "AICore"}};
    Section core = {{"ub_size", "253952"}};
    fe::PlatFormInfos platform;
    platform.Init();
    platform.SetPlatformRes("version", version);
    platform.SetPlatformRes("SoCInfo", soc);
    platform.SetPlatformRes("AICoreSpec", core);
    platform.SetCoreNumByCoreType("AICore");

    const gert::StorageFormat format(ge::FORMAT_ND, ge::FORMAT_ND, gert::ExpandDimsType());
    gert::Tensor tensor(gert::StorageShape({length}, {length}), format, gert::kOnHost, dtype, nullptr);
    const std::vector<int64_t> compileInfo(512);
    const auto data = gert::TilingData::CreateCap(4096);
    const auto workspaces = gert::ContinuousVector::Create<size_t>(16);
    gert::TilingContextFaker faker;
    faker.SetOpType(op).IrInstanceNum({1}, {1}).InputTensors({&tensor}).OutputTensors({&tensor});
    faker.CompileInfo(compileInfo.data()).PlatformInfo(&platform).TilingData(data.get());
    auto holder = faker.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get())).Build();
    gert::TilingContext* context = holder.GetContext();
    const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
    if (registry->GetOpImpl(op)->tiling(context) != ge::GRAPH_SUCCESS) {
        return {};
    }
    const auto* fields = static_cast<const int64_t*>(context->GetRawTilingData()->GetData());
    const size_t count = context->GetRawTilingData()->GetDataSize() / sizeof(int64_t);
    return {context->GetTilingKey(), context->GetBlockDim(), context->GetWorkspaceSizes(1)[0], {fields, fields + count}};
}

void ExpectShapes(const char* op, const std::vector<std::vector<int64_t>>& shapes)
{
    const gert::InfershapeContextPara::TensorDescription x({{2, 3}, {2, 3}}, ge::DT_FLOAT, ge::FORMAT_ND);
    const gert::InfershapeContextPara::TensorDescription unknown({}, ge::DT_FLOAT, ge::FORMAT_ND);
    gert::InfershapeContextPara call(op, {x}, gert::InfershapeContextPara::Tensors(shapes.size(), unknown));
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, shapes);
}
} // namespace

TEST(Stored, tiling)
{
    const Launch small = Tile("Tiled", 10);
    const Launch large = Tile("Tiled", 2000);
    EXPECT_EQ(small.key, 0U);
    EXPECT_EQ(large.key, 1U);
    EXPECT_EQ(large.blocks, 4U);
    EXPECT_EQ(large.workspace - small.workspace, 32U * 1990);
    EXPECT_EQ(large.data, (std::vector<int64_t>{2000, 4, 512, 464, 1}));
    EXPECT_TRUE(Tile("Tiled", 10, ge::DT_INT32).data.empty());
}

TEST(Stored, inference)
{
    ExpectShapes("Shaped", {{2, 3}, {2}});
}

TEST(Fresh, beside)
{
    ExpectShapes("Fresh", {{2, 3}});
    EXPECT_EQ(Tile("Fresh", 2000).blocks, 4U);
}
