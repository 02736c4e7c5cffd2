// Stands for the two headers of torch_npu that the launch header includes. Its queue runs each command at once.
#ifndef TORCH_NPU_MOCK_H
#define TORCH_NPU_MOCK_H

#include <functional>
#include <string>

#include <c10/core/Device.h>

enum aclDataType { ACL_DT_UNDEFINED = -1, ACL_LAST_DTYPE = 64 };
enum aclFormat { ACL_FORMAT_ND = 2 };
using aclrtStream = void*;

inline const char* aclGetRecentErrMsg() { return "the mock's reason"; }

namespace c10_npu {
struct NPUStream {
    aclrtStream stream(bool) const { return reinterpret_cast<aclrtStream>(77); }
    void synchronize() const {}
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex) { return {}; }
} // namespace c10_npu

namespace at_npu::native {
struct OpCommand {
    void Name(const std::string&) {}
    void SetCustomHandler(std::function<int()> given) { handler = given; }
    void Run() { handler(); }

    std::function<int()> handler;
};
} // namespace at_npu::native

#endif
