// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The tables in which an operator says what each SoC's kernel implements, and what tiling knows of the chip.
#ifndef OPGEN_V1_PLATFORM_H
#define OPGEN_V1_PLATFORM_H

#include <algorithm>
#include <atomic>
#include <iterator>
#include <string>
#include <vector>

#include "graph/utils/type_utils.h"
#include "platform/platform_infos_def.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

#include "opgen_v1_context.h"

namespace opgen_v1 {
namespace {
// One combination that a kernel implements, with a column for each port. `ubBytes` is what one element of a tile takes
// in all its buffers, or 0 where the split has no tiles.
template <size_t PORT_COUNT>
struct NdRow {
    ge::DataType dtypes[PORT_COUNT];
    int64_t ubBytes;

    ge::Format Format(size_t) const { return ge::FORMAT_ND; }
};

template <size_t PORT_COUNT>
struct FormatRow {
    ge::DataType dtypes[PORT_COUNT];
    ge::Format formats[PORT_COUNT];
    int64_t ubBytes;

    ge::Format Format(size_t port) const { return formats[port]; }
};

template <typename Row>
struct SocOf {
    const char* name; // its Short_SoC_version
    const Row* rows;
    size_t rowCount;
    int64_t ubReserved; // bytes of UB that tiling leaves alone
    bool isSimt;        // its kernel runs threads
};

// What tiling knows of the chip. It is also the operator's compile info, which TilingParse fills in once.
template <typename Row>
struct PlatformOf {
    const SocOf<Row>* soc = nullptr;
    int64_t coreNum = 0; // those that run vector code
    int64_t ubSize = 0;
    size_t systemWorkspace = 0;
    int64_t cubeCoreNum = 0; // the most blocks that a kernel with a matmul can use at once
};

// Fills in `platform` from CANN's description of the chip. Gives the reason why it cannot, or an empty string. A table
// of one entry serves whichever SoC the build is for.
template <typename Row, size_t SOC_COUNT>
std::string ReadPlatform(fe::PlatFormInfos* info, const SocOf<Row> (&socs)[SOC_COUNT], PlatformOf<Row>& platform)
{
    if (info == nullptr) {
        return "the platform is not known";
    }
    // GetSocVersion() gives one answer for Ascend910B and Ascend910_93.
    std::string name = socs[0].name;
    if (SOC_COUNT > 1) {
        name.clear();
        info->GetPlatformResWithLock("version", "Short_SoC_version", name);
    }
    const auto isNamed = [&name](const SocOf<Row>& each) { return name == each.name; };
    const SocOf<Row>* soc = std::find_if(std::begin(socs), std::end(socs), isNamed);
    if (soc == std::end(socs)) {
        return "there is no kernel for the SoC " + name;
    }
    const platform_ascendc::PlatformAscendC chip(info);
    uint64_t ubSize = 0;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
    platform.soc = soc;
    platform.coreNum = chip.GetCoreNumAiv();
    platform.cubeCoreNum = chip.GetCoreNumAic();
    platform.ubSize = static_cast<int64_t>(ubSize);
    platform.systemWorkspace = chip.GetLibApiWorkSpaceSize();
    return "";
}

// Whether TilingParse has run for this operator in this process. Until it has, the context's compile info must not be
// read: test harnesses skip TilingParse, and pass any struct in its place.
inline std::atomic<bool>& HasParsed()
{
    static std::atomic<bool> hasParsed(false);
    return hasParsed;
}

template <typename Row, size_t SOC_COUNT>
ge::graphStatus ParseCompileInfo(gert::TilingParseContext* context, const SocOf<Row> (&socs)[SOC_COUNT])
{
    auto* platform = context == nullptr ? nullptr : context->GetCompiledInfo<PlatformOf<Row>>();
    if (platform == nullptr) {
        return Fail("TilingParse", "the context has no room for the compile info");
    }
    HasParsed() = true;
    const std::string problem = ReadPlatform(context->GetPlatformInfo(), socs, *platform);
    return problem.empty() ? ge::GRAPH_SUCCESS : Fail(context->GetNodeName(), problem);
}

// Fills in `platform` for a call, or refuses the call. Asking the platform takes locks and allocates, so the compile
// info comes first. CANN parses one for each limit on the number of cores. One that was never parsed is recognised by
// pointing at no entry of `socs`.
template <typename Row, size_t SOC_COUNT>
inline bool FindPlatform(Call& call, const gert::TilingContext* context, const SocOf<Row> (&socs)[SOC_COUNT],
                         PlatformOf<Row>& platform)
{
    const auto* parsed = HasParsed() ? context->GetCompileInfo<PlatformOf<Row>>() : nullptr;
    const auto isParsed = [parsed](const SocOf<Row>& soc) { return parsed->soc == &soc; };
    if (parsed != nullptr && std::any_of(std::begin(socs), std::end(socs), isParsed)) {
        platform = *parsed;
    } else {
        const std::string problem = ReadPlatform(context->GetPlatformInfo(), socs, platform);
        if (!problem.empty()) {
            call.Refuse({Blame::NOTHING, "", "", problem});
            return false;
        }
    }
    if (platform.coreNum <= 0 || platform.ubSize <= platform.soc->ubReserved) {
        const std::string sizes = Text(platform.coreNum) + " cores and " + Text(platform.ubSize) + " bytes of UB";
        call.Refuse({Blame::NOTHING, "", "", "the platform reports " + sizes + ", which is too little"});
    }
    return !call.Refused();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_PLATFORM_H
