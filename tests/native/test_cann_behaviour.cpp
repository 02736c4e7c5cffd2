// What CANN does where generated code depends on it. This file passes in ops-math's own harness too.
#include <gtest/gtest.h>

#include <map>

#include "ascendc/host_api/tiling/template_argument.h"
#include "base/context_builder/op_infer_datatype_context_builder.h"
#include "base/context_builder/op_infer_shape_range_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "graph/utils/type_utils.h"
#include "infershape_broadcast_util.h"
#include "infershape_case_executor.h"
#include "platform/platform_infos_def.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling_case_executor.h"
#include "util/math_util.h"
#include "util/shape_util.h"

ASCENDC_TPL_ARGS_DECL(Keyed, ASCENDC_TPL_UINT_DECL(mode, 4, ASCENDC_TPL_UI_LIST, 7, 100, 3),
                      ASCENDC_TPL_BOOL_DECL(flag, 0, 1),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_FORMAT_DECL(F, C_FORMAT_ND, C_FORMAT_FRACTAL_NZ));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, 7, 3),
                                     ASCENDC_TPL_BOOL_SEL(flag, 0, 1),
                                     ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_BF16),
                                     ASCENDC_TPL_FORMAT_SEL(F, C_FORMAT_ND, C_FORMAT_FRACTAL_NZ)));

namespace {
using Dims = std::vector<int64_t>;
constexpr int64_t INVALID = INT64_MIN;
const Dims REFUSED = {INVALID};

Dims DimsOf(const gert::Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

Dims Broadcast(const gert::Shape& first, const gert::Shape& second)
{
    gert::Shape result;
    return Ops::Base::BroadcastShape(&first, &second, &result) ? DimsOf(result) : REFUSED;
}

gert::Tensor TensorOf(int64_t dim, ge::DataType dtype)
{
    return {{{dim}, {dim, 16}}, {ge::FORMAT_NCHW, ge::FORMAT_NC1HWC0, {}}, gert::kOnHost, dtype, nullptr};
}

// Its output shows what it reads of the inputs: one required, one absent, two dynamic and one more required.
ge::graphStatus ShowInputs(gert::InferShapeContext* context)
{
    const auto dimOf = [](const gert::Shape* shape) { return shape == nullptr ? 0 : shape->GetDim(0); };
    *context->GetOutputShape(0) = {
        dimOf(context->GetInputShape(1)),           dimOf(context->GetOptionalInputShape(1)),
        dimOf(context->GetDynamicInputShape(2, 1)), dimOf(context->GetDynamicInputShape(2, 2)),
        dimOf(context->GetRequiredInputShape(3)),   dimOf(context->GetRequiredInputShape(4)),
        context->GetOutputShape(1) == nullptr};
    return ge::GRAPH_SUCCESS;
}
IMPL_OP_INFERSHAPE(ShowsInputs).InferShape(ShowInputs);

class Tiling : public testing::Test {
protected:
    void SetChip(const char* name, const char* npuArch)
    {
        std::map<std::string, std::string> version = {{"Short_SoC_version", name}, {"NpuArch", npuArch}};
        std::map<std::string, std::string> soc = {
            {"ai_core_cnt", "24"}, {"vector_core_cnt", "48"}, {"cube_core_cnt", "12"}, {"core_type_list", coreTypes}};
        std::map<std::string, std::string> core = {{"ub_size", "196608"}};
        platform.Init();
        platform.SetPlatformRes("version", version);
        platform.SetPlatformRes("SoCInfo", soc);
        platform.SetPlatformRes("AICoreSpec", core);
        platform.SetCoreNumByCoreType("AICore");
    }

    Dims Chip(const char* name, const char* npuArch)
    {
        SetChip(name, npuArch);
        const platform_ascendc::PlatformAscendC chip(&platform);
        uint64_t ub = 0;
        chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
        return {chip.GetCoreNum(), chip.GetCoreNumAiv(), chip.GetCoreNumAic(), static_cast<int64_t>(ub),
                chip.GetLibApiWorkSpaceSize() >> 20};
    }

    gert::ContextHolder<gert::TilingContext> Build()
    {
        faker.SetOpType("Tiled").IrInstanceNum({0, 1}, {1}).InputTensors({&input}).OutputTensors({&output});
        faker.CompileInfo(&input).PlatformInfo(&platform).TilingData(data.get());
        return faker.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get())).Build();
    }

    const char* coreTypes = "AICore";
    fe::PlatFormInfos platform;
    gert::Tensor input = TensorOf(3, ge::DT_INT8);
    gert::Tensor output = TensorOf(5, ge::DT_BF16);
    std::unique_ptr<uint8_t[]> data = gert::TilingData::CreateCap(16);
    std::unique_ptr<uint8_t[]> workspaces = gert::ContinuousVector::Create<size_t>(2);
    gert::TilingContextFaker faker;
};

TEST(Shapes, a_size_that_overflows_is_a_sentinel)
{
    EXPECT_EQ(gert::Shape({}).GetShapeSize(), 1);
    EXPECT_EQ(gert::Shape({-1, -1, 3}).GetShapeSize(), 3);
    EXPECT_EQ(gert::Shape({1LL << 32, 1LL << 31}).GetShapeSize(), INVALID);
    EXPECT_EQ(gert::Shape({1LL << 32, 1LL << 32, 0}).GetShapeSize(), INVALID);
    EXPECT_EQ(gert::Shape({0, 1LL << 32, 1LL << 32}).GetShapeSize(), 0);
}

TEST(Shapes, hold_25_dims)
{
    gert::Shape shape;
    for (int64_t dim = 0; dim < 30; ++dim) {
        shape.AppendDim(dim);
    }
    shape.SetDim(25, 7);
    EXPECT_EQ(shape.GetDimNum(), 25U);
    EXPECT_EQ(shape.GetDim(24), 24);
    EXPECT_EQ(shape.GetDim(25), INVALID);
}

TEST(Shapes, setting_a_dim_leaves_it_outside_the_rank)
{
    gert::Shape shape;
    shape.SetDim(2, 9);
    EXPECT_EQ(DimsOf(shape), Dims({0, 0}));
}

TEST(Shapes, broadcast)
{
    EXPECT_EQ(Broadcast({-1, -1, -1, -1, 0, 1}, {-1, 0, 1, 5, 1, -1}), Dims({-1, 0, -1, 5, 0, -1}));
    EXPECT_EQ(Broadcast({4, 1}, {2, -1, 3}), Dims({2, 4, 3}));
    EXPECT_EQ(Broadcast({}, {2}), Dims({2}));
    EXPECT_EQ(Broadcast({2, 3}, {-2}), Dims({-2}));
    EXPECT_EQ(Broadcast({0}, {2}), REFUSED);
    EXPECT_EQ(Broadcast({2, 3}, {2}), REFUSED);
}

TEST(Helpers, divide_and_align)
{
    using namespace Ops::Base;
    EXPECT_EQ(Dims({CeilDiv(7, 2), CeilDiv(-7, 2), CeilDiv(-7, -2), CeilDiv(7, 0), CeilDiv(0, 3)}),
              Dims({4, -3, 4, 7, 0}));
    EXPECT_EQ(Dims({FloorDiv(-7, 2), FloorDiv(7, 0), FloorAlign(7, 4), FloorAlign(7, 0)}), Dims({-3, 7, 4, 0}));
    EXPECT_EQ(Dims({CeilAlign(7, 4), CeilAlign(7, 0), CeilAlign(INT32_MAX, 4)}), Dims({8, 0, INT32_MAX}));
    EXPECT_TRUE(IsUnknownShape({2, -1}) && !IsUnknownShape({-2}) && IsUnknownRank({-2}) && !IsUnknownRank({-2, 1}));
}

TEST(Types, have_their_numbers_sizes_and_names)
{
    EXPECT_EQ(Dims({ge::DT_BF16, ge::DT_UNDEFINED, ge::DT_MAX, ge::FORMAT_FRACTAL_NZ}), Dims({27, 28, 43, 29}));
    EXPECT_EQ(ge::GetSizeByDataType(ge::DT_COMPLEX64), 8);
    EXPECT_EQ(ge::GetSizeByDataType(ge::DT_INT4), 1004);
    EXPECT_EQ(ge::GetSizeByDataType(ge::DT_STRING), -1);
    EXPECT_EQ(ge::GetPrimaryFormat(0x1000400 + ge::FORMAT_FRACTAL_Z), ge::FORMAT_FRACTAL_Z);
    EXPECT_EQ(std::string(ge::TypeUtils::FormatToAscendString(ge::FORMAT_NHWC).GetString()), "NHWC");
    EXPECT_EQ(std::string(ge::TypeUtils::DataTypeToAscendString(ge::DT_FLOAT).GetString()), "DT_FLOAT");
}

TEST(Inference, counts_ports_and_tensors_apart)
{
    const auto input = [](int64_t dim) {
        return gert::InfershapeContextPara::TensorDescription({{dim}, {99}}, ge::DT_FLOAT, ge::FORMAT_ND);
    };
    gert::InfershapeContextPara call("ShowsInputs", {input(10), input(20), input(21), input(30)}, {input(1)},
                                     std::vector<gert::InfershapeContextPara::OpAttr>(), {1, 0, 2, 1}, {1});
    ExecuteTestCase(call, ge::GRAPH_SUCCESS, {{20, 0, 21, 0, 30, 0, 1}});
}

TEST(Inference, tells_a_missing_dtype_from_one_that_is_not_set)
{
    gert::OpInferDataTypeContextBuilder builder;
    builder.OpType("Typed").OpName("typed").IOInstanceNum({0, 1}, {1});
    auto holder = builder.InputTensorDesc(0, ge::DT_INT8, ge::FORMAT_ND, ge::FORMAT_ND).Build();
    gert::InferDataTypeContext* context = holder.GetContext();
    EXPECT_EQ(context->GetOptionalInputDataType(0), ge::DT_UNDEFINED);
    EXPECT_EQ(context->GetRequiredInputDataType(1), ge::DT_INT8);
    EXPECT_EQ(context->GetOutputDataType(0), ge::DT_MAX);
    EXPECT_EQ(context->GetOutputDataType(1), ge::DT_UNDEFINED);
    EXPECT_EQ(context->SetOutputDataType(1, ge::DT_INT8), ge::GRAPH_FAILED);
}

TEST(Inference, has_no_context_without_input_ports)
{
    gert::OpInferDataTypeContextBuilder builder;
    builder.OpType("Source").OpName("source").IOInstanceNum({}, {1});
    EXPECT_EQ(builder.Build().GetContext(), nullptr);
}

TEST_F(Tiling, sees_origin_and_storage)
{
    auto holder = Build();
    const gert::TilingContext* context = holder.GetContext();
    EXPECT_EQ(context->GetOptionalInputShape(0), nullptr);
    EXPECT_EQ(context->GetInputShape(1), nullptr);
    EXPECT_EQ(DimsOf(context->GetRequiredInputShape(1)->GetOriginShape()), Dims({3}));
    EXPECT_EQ(DimsOf(context->GetOutputShape(0)->GetStorageShape()), Dims({5, 16}));
    EXPECT_EQ(context->GetInputDesc(0)->GetOriginFormat(), ge::FORMAT_NCHW);
    EXPECT_EQ(context->GetOutputDesc(0)->GetStorageFormat(), ge::FORMAT_NC1HWC0);
    EXPECT_EQ(context->GetInputTensor(0)->GetShapeSize(), 48);
}

TEST_F(Tiling, has_limited_room_for_results)
{
    auto holder = Build();
    gert::TilingContext* context = holder.GetContext();
    EXPECT_NE(context->GetTilingKey(), 0U);
    EXPECT_EQ(context->GetTilingData<int64_t[3]>(), nullptr);
    EXPECT_NE(context->GetTilingData<int32_t>(), nullptr);
    EXPECT_EQ(context->GetRawTilingData()->GetDataSize(), 4U);
    EXPECT_EQ(context->GetWorkspaceSizes(3), nullptr);
    EXPECT_EQ(context->GetWorkspaceNum(), 0U);
    EXPECT_NE(context->GetWorkspaceSizes(2), nullptr);
    EXPECT_EQ(context->GetWorkspaceNum(), 2U);
}

TEST_F(Tiling, reads_attrs_by_position)
{
    faker.AppendAttr(int64_t{-5}).AppendAttr(ge::AscendString("SAME")).AppendAttr(std::vector<bool>{false, true});
    faker.AppendAttr(std::vector<Dims>{{1}, {2, 3}}).AppendAttr(0.5F).AppendAttr(Dims{});
    auto holder = Build();
    const gert::RuntimeAttrs* attrs = holder.GetContext()->GetAttrs();
    EXPECT_EQ(*attrs->GetInt(0), -5);
    EXPECT_EQ(std::string(attrs->GetStr(1)), "SAME");
    EXPECT_TRUE(static_cast<const bool*>(attrs->GetAttrPointer<gert::ContinuousVector>(2)->GetData())[1]);
    EXPECT_EQ(static_cast<const int64_t*>(attrs->GetListListInt(3)->Get(1)->GetData())[1], 3);
    EXPECT_EQ(*attrs->GetFloat(4), 0.5F);
    EXPECT_EQ(attrs->GetListInt(5)->GetSize(), 0U);
    EXPECT_EQ(attrs->GetInt(6), nullptr);
}

TEST_F(Tiling, asks_the_platform)
{
    EXPECT_EQ(Chip("Ascend950", "3510"), Dims({24, 24, 24, 196608, 16}));
    EXPECT_EQ(Chip("Ascend310P", "2002"), Dims({24, 24, 24, 196608, 2}));
    coreTypes = "CubeCore,VectorCore";
    EXPECT_EQ(Chip("Ascend910_93", "2201"), Dims({24, 48, 12, 196608 - 256, 16}));
}

TEST_F(Tiling, packs_a_key_from_bit_0)
{
    EXPECT_EQ(GET_TPL_TILING_KEY(3, 1, C_DT_BF16, C_FORMAT_FRACTAL_NZ), 2U + (1U << 4) + (27U << 5) + (29U << 13));
    EXPECT_EQ(GET_TPL_TILING_KEY(8, 1, C_DT_BF16, C_FORMAT_ND), INVALID_TILING_KEY);
}

ge::graphStatus CopyThirdPort(gert::InferShapeRangeContext* context)
{
    *context->GetOutputShapeRange(0)->GetMin() = *context->GetRequiredInputShapeRange(2)->GetMin();
    *context->GetOutputShapeRange(0)->GetMax() = context->GetRequiredInputTensorRange(2)->GetMax()->GetOriginShape();
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Ranged).InferShapeRange(CopyThirdPort).PrivateAttr("hidden", int64_t{0});

TEST(Ranges, are_found_by_port)
{
    gert::Tensor ends[] = {TensorOf(1, ge::DT_INT8), TensorOf(2, ge::DT_INT8), TensorOf(3, ge::DT_BF16),
                           TensorOf(-1, ge::DT_BF16)};
    gert::TensorRange first(&ends[0], &ends[1]);
    gert::TensorRange third(&ends[2], &ends[3]);
    gert::OpInferShapeRangeContextBuilder builder;
    builder.OpType("Ranged").OpName("Ranged").IOInstanceNum({1, 0, 1}, {1});
    builder.InputTensorsRange({&first, &third}).OutputTensorDesc(0, ge::DT_BF16, ge::FORMAT_ND, ge::FORMAT_ND);
    auto holder = builder.Build();
    gert::InferShapeRangeContext* context = holder.GetContext();
    EXPECT_EQ(context->GetOptionalInputShapeRange(1), nullptr);
    EXPECT_EQ(DimsOf(*context->GetInputShapeRange(0)->GetMax()), Dims({2}));
    EXPECT_EQ(context->GetRequiredInputDesc(2)->GetDataType(), ge::DT_BF16);
    const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
    EXPECT_EQ(registry->GetOpImpl("Ranged")->infer_shape_range(context), ge::GRAPH_SUCCESS);
    EXPECT_EQ(DimsOf(*context->GetOutputShapeRange(0)->GetMin()), Dims({3}));
    EXPECT_EQ(DimsOf(*context->GetOutputShapeRange(0)->GetMax()), Dims({-1}));
}
} // namespace
