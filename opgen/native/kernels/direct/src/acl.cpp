// The runtime of ACL, CANN's API for host programs. It has one chip, which the file `chip` describes:
//
//     NAME HAS_THREADS [SECTION KEY VALUE]...
//
// The device's memory is a file for each allocation, and its addresses cannot be read. A launch hands those files to the
// device's stand-in, in a process of its own, which leaves its `report`.
#include "acl/acl.h"

#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "standin/device_main.h"
#include "standin/platform.h"

namespace {
constexpr aclError INVALID_PARAMETER = 100000;
constexpr aclError KERNEL_FAULT = 507035;
constexpr uintptr_t SPACING = uintptr_t{1} << 40;

std::string chipName;
bool hasThreads = false;
bool hasDevice = false;
int onlyStream = 0; // 1 while it exists
bool isRunning = false;
bool hasFault = false;
std::map<const void*, size_t> sizes;

aclError Require(bool holds) { return holds ? ACL_SUCCESS : INVALID_PARAMETER; }

std::string FileOf(const void* address)
{
    return "inout.allocation" + std::to_string(reinterpret_cast<uintptr_t>(address) / SPACING);
}
} // namespace

aclError aclInit(const char*)
{
    std::ifstream chip("chip");
    chip >> chipName >> hasThreads;
    std::map<std::string, fe::PlatFormInfos::Section> sections;
    for (std::string label, key, value; chip >> label >> key >> value;) {
        sections[label][key] = value;
    }
    for (auto& [label, section] : sections) {
        standin::CurrentPlatform().SetPlatformRes(label, section);
    }
    return Require(!sections.empty());
}

aclError aclFinalize() { return Require(!hasDevice); }
const char* aclGetRecentErrMsg() { return nullptr; }
const char* aclrtGetSocName() { return chipName.c_str(); }
aclError aclrtGetLastError(aclrtLastErrLevel) { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t device) { return Require(hasDevice = !chipName.empty() && device == 0); }
aclError aclrtResetDevice(int32_t) { return Require(std::exchange(hasDevice, false) && !onlyStream && sizes.empty()); }
aclError aclrtDestroyStream(aclrtStream stream) { return Require(stream == &onlyStream && onlyStream-- == 1); }
aclError aclrtFree(void* address) { return Require(sizes.erase(address) == 1); }

aclError aclrtCreateStream(aclrtStream* stream)
{
    *stream = &onlyStream;
    return Require(hasDevice && ++onlyStream == 1);
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    isRunning = false;
    return hasFault ? KERNEL_FAULT : Require(stream == &onlyStream);
}

aclError aclrtMalloc(void** address, size_t size, aclrtMemMallocPolicy)
{
    static uintptr_t count = 0;
    *address = reinterpret_cast<void*>(++count * SPACING);
    sizes[*address] = size;
    std::ofstream(FileOf(*address)).flush();
    return Require(hasDevice && size > 0 && truncate(FileOf(*address).c_str(), static_cast<off_t>(size)) == 0);
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t size, aclrtMemcpyKind kind)
{
    const auto allocation = sizes.find(kind == ACL_MEMCPY_HOST_TO_DEVICE ? to : from);
    if (isRunning || allocation == sizes.end() || size > room || size > allocation->second) {
        return INVALID_PARAMETER;
    }
    std::fstream file(FileOf(allocation->first), std::ios::in | std::ios::out | std::ios::binary);
    if (kind == ACL_MEMCPY_HOST_TO_DEVICE) {
        file.write(static_cast<const char*>(from), static_cast<std::streamsize>(size));
    } else {
        file.read(static_cast<char*>(to), static_cast<std::streamsize>(size));
    }
    return Require(file.good());
}

namespace standin {
void LaunchDirectly(uint32_t blocks, uint32_t ubBytes, aclrtStream stream, bool mayMeet,
                    const std::vector<uint8_t*>& addresses, int (*run)(int, char**, const Entry*), Entry entry)
{
    const platform_ascendc::PlatformAscendC chip(&CurrentPlatform());
    uint64_t ubSize = 0;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
    std::vector<std::string> words = {"kernel", "--cores=" + std::to_string(chip.GetCoreNumAiv())};
    if (mayMeet) {
        words.push_back("--batch");
    }
    words.insert(words.end(), {"0", std::to_string(blocks), std::to_string(hasThreads ? ubBytes : ubSize)});
    for (const uint8_t* address : addresses) {
        words.push_back(address == nullptr ? "-" : FileOf(address));
    }
    const std::string workspace = std::to_string(sizes.at(addresses.end()[-2]));
    words.end()[-2] = "workspace:" + workspace + ":" + std::to_string(chip.GetLibApiWorkSpaceSize());
    std::vector<char*> argv;
    for (std::string& word : words) {
        argv.push_back(word.data());
    }
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        const int status = run(static_cast<int>(argv.size()), argv.data(), &entry);
        std::fflush(nullptr);
        std::_Exit(status);
    }
    int status = 0;
    hasFault = stream != &onlyStream || child < 0 || waitpid(child, &status, 0) < 0 || status != 0;
    isRunning = true;
}
} // namespace standin
