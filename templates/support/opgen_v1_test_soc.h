// Says for which SoC a graph is compiled, while a case of inference runs.
#ifndef OPGEN_V1_TEST_SOC_H
#define OPGEN_V1_TEST_SOC_H

#include <array>
#include <map>
#include <mutex>

#include "opgen_v1_test_calls.h"

// CANN can only be told of a SoC that has a file in the toolkit, or an entry in this private map.
#pragma push_macro("private")
#undef private
#define private public
#include "platform/platform_info.h"
#pragma pop_macro("private")

namespace opgen_v1 {
namespace test {
namespace {
// The repos link all their tests into one program, so the earlier choice is put back.
class SelectedSoc {
public:
    // Null leaves the SoC unknown.
    explicit SelectedSoc(const char* shortName)
    {
        fe::PlatformInfo platform;
        if (manager_.GetPlatformInfoWithOutSocVersion(platform, earlier_) != 0) {
            earlier_ = fe::OptionalInfo();
        }
        fe::OptionalInfo options = earlier_;
        options.soc_version = shortName == nullptr ? "" : "opgen_test";
        manager_.platform_info_map_["opgen_test"].str_info.short_soc_version = shortName == nullptr ? "" : shortName;
        manager_.SetOptionalCompilationInfo(options);
    }

    ~SelectedSoc() { manager_.SetOptionalCompilationInfo(earlier_); }

private:
    fe::PlatformInfoManager& manager_ = fe::PlatformInfoManager::Instance();
    fe::OptionalInfo earlier_;
};
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_SOC_H
