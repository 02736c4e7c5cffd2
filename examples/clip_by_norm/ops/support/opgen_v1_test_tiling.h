// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs a case through an operator's registered tiling, on a platform that it fakes itself.
#ifndef OPGEN_V1_TEST_TILING_H
#define OPGEN_V1_TEST_TILING_H

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "opgen_v1_test_calls.h"

#include "base/registry/op_impl_space_registry_v2.h"
#include "platform/platform_infos_def.h"
#include "tiling_case_executor.h"

namespace opgen_v1 {
namespace test {
namespace {
// Each case names its SoC, so that it holds whichever SoC the tests are built for.
struct Chip {
    const char* name;
    const char* npuArch;
    const char* coreNum;
    const char* ubSize;
    const char* cubeCoreNum = nullptr; // where those are cores of their own
};

constexpr ge::graphStatus TILED = ge::GRAPH_SUCCESS;
constexpr ge::graphStatus REFUSED = ge::GRAPH_FAILED;

// What a starter decides is left empty.
struct ExpectedLaunch {
    std::optional<uint64_t> key = {};
    std::optional<uint32_t> blockDim = {};
    std::optional<size_t> workspace = {};
    std::optional<uint32_t> localMemory = {};
};

// Where the spec gives fields, an operator has a struct of them instead, and its own CheckFields.
struct NoFields {};

template <typename Fields, typename Attrs = NoAttrs>
struct TilingCase : Named {
    const Chip* chip;
    ge::graphStatus status;
    SpecTensors inputs;
    SpecTensors outputs;
    Attrs attrs;
    ExpectedLaunch launch = {};
    Fields fields = {};
};

template <typename Fields>
struct TilingCase<Fields, NoAttrs> : Named {
    const Chip* chip;
    ge::graphStatus status;
    SpecTensors inputs;
    SpecTensors outputs;
    ExpectedLaunch launch = {};
    Fields fields = {};
    static constexpr NoAttrs attrs = {};
};

// One argument of the tiling key: where its bits are, and the codes that kernels are compiled for.
struct KeyBits {
    unsigned shift;
    uint64_t mask;
    std::initializer_list<uint64_t> codes;
};

// Each item stands for every combination of its arguments' codes.
using KernelKeys = std::initializer_list<std::initializer_list<KeyBits>>;

inline bool HasKernel(KernelKeys kernels, uint64_t key)
{
    const auto holds = [key](const KeyBits& bits) {
        return std::count(bits.codes.begin(), bits.codes.end(), (key >> bits.shift) & bits.mask) != 0;
    };
    return std::any_of(kernels.begin(), kernels.end(), [&holds](std::initializer_list<KeyBits> arguments) {
        return std::all_of(arguments.begin(), arguments.end(), holds);
    });
}

inline void Describe(fe::PlatFormInfos& platform, const Chip& chip)
{
    using Section = std::map<std::string, std::string>;
    Section version = {{"Short_SoC_version", chip.name}, {"NpuArch", chip.npuArch}};
    // The sizes that are not the chip's are those that the harness fakes for every SoC.
    Section soc = {{"ai_core_cnt", chip.coreNum}, {"core_type_list", "AICore"}, {"l2_size", "33554432"}};
    if (chip.cubeCoreNum != nullptr) {
        soc["core_type_list"] = "CubeCore,VectorCore";
        soc["ai_core_cnt"] = soc["cube_core_cnt"] = chip.cubeCoreNum;
        soc["vector_core_cnt"] = chip.coreNum;
    }
    Section core = {{"ub_size", chip.ubSize}, {"l1_size", "524288"}, {"l0_a_size", "65536"},
                    {"l0_b_size", "65536"}, {"l0_c_size", "131072"}};
    platform.Init();
    platform.SetPlatformRes("version", version);
    platform.SetPlatformRes("SoCInfo", soc);
    platform.SetPlatformRes("AICoreSpec", core);
    platform.SetCoreNumByCoreType("AICore");
}

inline std::vector<gert::Tensor*> MakeTensors(SpecTensors tensors, Constants& constants, std::list<gert::Tensor>& owner)
{
    std::vector<gert::Tensor*> made;
    for (const SpecTensor& tensor : tensors) {
        const gert::StorageFormat format(tensor.format, tensor.format, gert::ExpandDimsType());
        owner.emplace_back(ShapeOf(tensor), format, gert::kOnHost, tensor.dtype, constants.DataOf(tensor));
        made.push_back(&owner.back());
    }
    return made;
}

template <typename T>
void ExpectField(const std::string& name, const T& actual, const T& expected)
{
    if constexpr (std::is_array_v<T>) {
        for (size_t i = 0; i < std::extent_v<T>; ++i) {
            ExpectField(name + "[" + std::to_string(i) + "]", actual[i], expected[i]);
        }
    } else if (!(std::isnan(actual) && std::isnan(expected))) {
        EXPECT_EQ(actual, expected) << "in data." << name;
    }
}

#define OPGEN_V1_EXPECT_FIELD(name) ExpectField(#name, data.name, expected.name)

// What holds for every launch, whoever wrote the tiling.
inline void CheckLimits(const gert::TilingContext* context, const Chip& chip, KernelKeys kernels)
{
    std::set<uint64_t> keys = {context->GetTilingKey()};
    std::set<uint32_t> blockDims = {context->GetBlockDim()};
#ifdef OPGEN_STAND_IN
    // Commit replaces what a starter has set on the context, and so would hide these mistakes.
    keys.insert(context->keysSet.begin(), context->keysSet.end());
    blockDims.insert(context->blockDimsSet.begin(), context->blockDimsSet.end());
    EXPECT_TRUE(context->GetLocalMemorySize() <= std::stoul(chip.ubSize)) << "tiling claims more UB than the chip has";
#endif
    for (const uint64_t key : keys) {
        EXPECT_TRUE(HasKernel(kernels, key)) << "no kernel has the tiling key " << key;
    }
    for (const uint32_t blocks : blockDims) {
        EXPECT_TRUE(blocks >= 1 && blocks <= std::stoul(chip.coreNum))
            << "tiling sets " << blocks << " blocks, and the chip has " << chip.coreNum << " cores";
    }
}

inline void CheckLaunch(gert::TilingContext* context, const ExpectedLaunch& expected)
{
    if (expected.key) {
        EXPECT_EQ(context->GetTilingKey(), *expected.key);
    }
    if (expected.blockDim) {
        EXPECT_EQ(context->GetBlockDim(), *expected.blockDim);
    }
    if (expected.localMemory) {
        EXPECT_EQ(context->GetLocalMemorySize(), *expected.localMemory);
    }
    if (expected.key || expected.workspace) {
        ASSERT_NE(context->GetWorkspaceNum(), 0U);
    }
    if (expected.workspace) {
        EXPECT_EQ(context->GetWorkspaceSizes(1)[0], *expected.workspace);
    }
}

template <typename Harness, typename Data, typename Case>
void RunTiling(const Signature& op, KernelKeys kernels, const Case& test,
               ge::graphStatus (*tiling)(gert::TilingContext*), fe::PlatFormInfos& platform, const void* compileInfo)
{
    Constants constants;
    std::list<gert::Tensor> tensors;
    const auto tilingData = gert::TilingData::CreateCap(sizeof(Data) + 4096);
    const auto workspaces = gert::ContinuousVector::Create<size_t>(16);
    gert::TilingContextFaker faker;
    faker.SetOpType(op.type);
    faker.IrInstanceNum(CountInstances(op.inputs, test.inputs), CountInstances(op.outputs, test.outputs));
    faker.InputTensors(MakeTensors(test.inputs, constants, tensors));
    faker.OutputTensors(MakeTensors(test.outputs, constants, tensors));
    AppendAttrs(faker, test.attrs);
    faker.CompileInfo(compileInfo).PlatformInfo(&platform).TilingData(tilingData.get());
    faker.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()));
    auto holder = faker.Build();
    gert::TilingContext* context = Harness::ContextOf(holder);
    ASSERT_NE(context, nullptr);

    ASSERT_EQ(tiling(context), test.status);
    if (test.status != TILED) {
        return;
    }
    CheckLimits(context, *test.chip, kernels);
    CheckLaunch(context, test.launch);
    if constexpr (!std::is_same_v<decltype(test.fields), NoFields>) {
        Data data;
        ASSERT_EQ(context->GetRawTilingData()->GetDataSize(), sizeof(data));
        std::memcpy(&data, context->GetRawTilingData()->GetData(), sizeof(data));
        CheckFields(data, test.fields);
    }
}

// `Data` is the operator's tiling data struct.
template <typename Harness, typename Data, typename Case>
void CheckTiling(const Signature& op, KernelKeys kernels, const Case& test)
{
    const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
    ASSERT_NE(registry, nullptr);
    const auto* functions = registry->GetOpImpl(op.type);
    ASSERT_TRUE(functions != nullptr && functions->tiling != nullptr) << "no tiling function is registered";

    fe::PlatFormInfos platform;
    Describe(platform, *test.chip);
    const std::vector<int64_t> unparsed(512);
    RunTiling<Harness, Data>(op, kernels, test, functions->tiling, platform, unparsed.data());
#ifdef OPGEN_STAND_IN
    // In a graph TilingParse runs first, and tiling then takes the platform from the compile info.
    if (functions->parse && !testing::Test::HasFailure()) {
        const std::shared_ptr<void> parsed = functions->parse(platform);
        ASSERT_TRUE(parsed != nullptr) << "TilingParse failed";
        RunTiling<Harness, Data>(op, kernels, test, functions->tiling, platform, parsed.get());
    }
#endif
}
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_TILING_H
