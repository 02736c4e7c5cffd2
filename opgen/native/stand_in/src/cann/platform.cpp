#include "standin/platform.h"

#include <cstdlib>

namespace {
std::string TextAt(fe::PlatFormInfos* info, const char* label, const char* key)
{
    if (info == nullptr) {
        standin::Abort("PlatformAscendC was made from a null platform");
    }
    std::string text;
    info->GetPlatformRes(label, key, text);
    return text;
}

// 0 where the description lacks it.
uint64_t NumberAt(fe::PlatFormInfos* info, const char* label, const char* key)
{
    return std::strtoull(TextAt(info, label, key).c_str(), nullptr, 10);
}

uint32_t CountCores(fe::PlatFormInfos* info, const char* keyWhereSplit)
{
    const bool isSplit = TextAt(info, "SoCInfo", "core_type_list") == "CubeCore,VectorCore";
    return static_cast<uint32_t>(NumberAt(info, "SoCInfo", isSplit ? keyWhereSplit : "ai_core_cnt"));
}

struct SocFacts {
    platform_ascendc::SocVersion version;
    uint64_t keptBack; // bytes at the end of UB and of L1, for messages between cores
};

SocFacts FactsOf(fe::PlatFormInfos* info)
{
#define STANDIN_SOC(name, version, keptBack) {#name, {platform_ascendc::SocVersion::version, keptBack}},
    const std::pair<const char*, SocFacts> socs[] = {STANDIN_SOCS(STANDIN_SOC)};
    const std::string given = TextAt(info, "version", "Short_SoC_version");
    for (const auto& [name, facts] : socs) {
        if (given == name) {
            return facts;
        }
    }
    return {platform_ascendc::SocVersion::RESERVED_VERSION, 0};
}
} // namespace

namespace fe {
PlatFormInfos::PlatFormInfos() = default;
PlatFormInfos::~PlatFormInfos() = default;

void PlatFormInfos::SetPlatformRes(const std::string& label, Section& section) { sections_[label] = section; }

bool PlatFormInfos::GetPlatformRes(const std::string& label, const std::string& key, std::string& value)
{
    Section& section = sections_[label];
    if (section.count(key) == 0) {
        return false;
    }
    value = section[key];
    return true;
}

bool PlatFormInfos::GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value)
{
    return GetPlatformRes(label, key, value);
}

void PlatFormInfos::SetCoreNumByCoreType(const std::string& coreType)
{
    const char* key = coreType == "VectorCore" ? "vector_core_cnt" : "ai_core_cnt";
    cores_ = static_cast<uint32_t>(NumberAt(this, "SoCInfo", key));
}

PlatformInfoManager& PlatformInfoManager::Instance()
{
    static PlatformInfoManager instance;
    return instance;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& options)
{
    const auto found = platform_info_map_.find(options_.soc_version);
    if (options_.soc_version.empty() || found == platform_info_map_.end()) {
        return UINT32_MAX;
    }
    platform = found->second;
    options = options_;
    return 0;
}
} // namespace fe

fe::PlatFormInfos& standin::CurrentPlatform()
{
    static fe::PlatFormInfos platform;
    return platform;
}

namespace platform_ascendc {
PlatformAscendC* PlatformAscendCManager::GetInstance()
{
    static PlatformAscendC instance(&standin::CurrentPlatform());
    return &instance;
}

uint32_t PlatformAscendC::GetCoreNum() const { return info_->GetCoreNum(); }

uint32_t PlatformAscendC::GetCoreNumAic() const { return CountCores(info_, "cube_core_cnt"); }

uint32_t PlatformAscendC::GetCoreNumAiv() const { return CountCores(info_, "vector_core_cnt"); }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const
{
    const char* const keys[] = {"l0_a_size", "l0_b_size", "l0_c_size", "l1_size", "l2_size", "ub_size"};
    bytes = NumberAt(info_, memory == CoreMemType::L2 ? "SoCInfo" : "AICoreSpec", keys[static_cast<int>(memory)]);
    if (memory == CoreMemType::UB || memory == CoreMemType::L1) {
        bytes -= FactsOf(info_).keptBack;
    }
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const
{
#define STANDIN_WORKSPACE_CASE(number, workspace) \
    case NpuArch::DAV_##number: return workspace;
    switch (GetCurNpuArch()) {
        case NpuArch::DAV_RESV: return UINT32_MAX;
        STANDIN_NPU_ARCHS(STANDIN_WORKSPACE_CASE)
        default: return 2 << 20;
    }
}

SocVersion PlatformAscendC::GetSocVersion() const { return FactsOf(info_).version; }

NpuArch PlatformAscendC::GetCurNpuArch() const
{
    const uint64_t number = NumberAt(info_, "version", "NpuArch");
    return number == 0 ? NpuArch::DAV_RESV : static_cast<NpuArch>(number);
}
} // namespace platform_ascendc
