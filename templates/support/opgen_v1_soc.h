// `soc` in the rules that GE runs without saying for which platform: those of inference.
#ifndef OPGEN_V1_SOC_H
#define OPGEN_V1_SOC_H

#include "platform/platform_info.h"

#include "opgen_v1_soc_name.h"

namespace opgen_v1 {
namespace {
// The SoC that the graph is compiled for, which can change within a process. Unknown while none is set.
inline String CurrentSoc()
{
    fe::PlatformInfo platform;
    fe::OptionalInfo options;
    const bool isSet = fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(platform, options) == 0;
    return SocNamed(isSet ? platform.str_info.short_soc_version.c_str() : "");
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_SOC_H
