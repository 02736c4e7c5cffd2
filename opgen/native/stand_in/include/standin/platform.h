// The description of a chip, and Ascend C's view of it.
#ifndef STANDIN_PLATFORM_H
#define STANDIN_PLATFORM_H

#include "standin/standard.h"
#include "standin/types.h"

#define STANDIN_NPU_ARCH(number, workspace) DAV_##number = number,
#define STANDIN_SOC_VERSION(name) name,

enum class NpuArch : uint32_t { STANDIN_NPU_ARCHS(STANDIN_NPU_ARCH) DAV_RESV = 0xFFFF };

namespace fe {
class PlatFormInfos {
public:
    using Section = std::map<std::string, std::string>;

    PlatFormInfos();
    ~PlatFormInfos();
    bool Init() { return true; }
    void SetPlatformRes(const std::string& label, Section& section);
    bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value);
    bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value);
    void SetCoreNumByCoreType(const std::string& coreType);
    uint32_t GetCoreNum() const { return cores_; }

private:
    std::map<std::string, Section> sections_;
    uint32_t cores_ = 0;
};

struct PlatformInfo {
    struct {
        std::string short_soc_version;
    } str_info;
};

struct OptionalInfo {
    std::string soc_version;
};

// Says which chip a graph is compiled for. The repos' tests enter one in the map, and then select it by its key.
class PlatformInfoManager {
public:
    static PlatformInfoManager& Instance();
    // Not 0 while no chip is selected.
    uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& options);
    void SetOptionalCompilationInfo(OptionalInfo& options) { options_ = options; }

    std::map<std::string, PlatformInfo> platform_info_map_;

private:
    OptionalInfo options_;
};
} // namespace fe

namespace standin {
// What PlatformAscendCManager answers from.
fe::PlatFormInfos& CurrentPlatform();
} // namespace standin

namespace platform_ascendc {
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB };
enum class SocVersion { STANDIN_SOC_VERSIONS(STANDIN_SOC_VERSION) RESERVED_VERSION };

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos* info) : info_(info) {}
    uint32_t GetCoreNum() const;
    uint32_t GetCoreNumAic() const;
    uint32_t GetCoreNumAiv() const;
    uint32_t GetCoreNumVector() const { return 0; } // cores beside the AI Cores, which none of these SoCs is given
    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
    uint32_t GetLibApiWorkSpaceSize() const;
    // Several SoCs may give the same answer.
    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const;

private:
    fe::PlatFormInfos* info_;
};

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance();
};
} // namespace platform_ascendc

#endif
