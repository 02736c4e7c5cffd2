// What the device compiler adds to C++ for a launch from the host. opgen puts this before the program, and turns
// `kernel<<<blocks, ubBytes, stream>>>(...)` into `standin::Direct<kernel>{blocks, ubBytes, stream}(...)`.
#pragma once

#define STANDIN_IS_DIRECT

#include <atomic>
#include <utility>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "standin/device_main.h"

// A direct launch has none of the macros that CANN's kernel build writes for the tiling data.
#undef GET_TILING_DATA
#undef GET_TILING_DATA_WITH_STRUCT
#undef GET_TILING_DATA_PTR_WITH_STRUCT
#undef __tiling_data_ptr__

// These attributes stand before a kernel's return type, so each can expand to a declaration that sets a flag. One flag
// is enough, as a program has one kernel.
#define __schedmode__(mode) const bool standinSetsBatch = standin::isBatch = (mode) == 1;
#define __mix__(cubes, vectors) const bool standinSetsMixed = standin::isMixed = true;

namespace standin {
inline bool isBatch = false;
inline bool isMixed = false;
inline std::atomic<bool> hasWorkspace{false};

// `mayMeet` says that the blocks start together, so that they can meet at SyncAll.
// The last two addresses are the workspace and the tiling data. `run` is the `Main` of the kernel's own unit.
void LaunchDirectly(uint32_t blocks, uint32_t ubBytes, aclrtStream stream, bool mayMeet,
                    const std::vector<uint8_t*>& addresses, int (*run)(int, char**, const Entry*), Entry entry);

template <auto Kernel>
struct Direct {
    uint32_t blocks;
    uint32_t ubBytes;
    aclrtStream stream;

    template <typename... Addresses>
    void operator()(Addresses... addresses) const
    {
        const Entry entry = EntryOf(std::index_sequence_for<Addresses...>());
        LaunchDirectly(blocks, ubBytes, stream, isBatch && isMixed, {addresses...}, Main, entry);
    }

    template <size_t... INDEX>
    static Entry EntryOf(std::index_sequence<INDEX...>)
    {
        return [](uint8_t** arguments) { Kernel(arguments[INDEX]...); };
    }
};
} // namespace standin

// As on the chip, a kernel that is launched directly has a workspace only once it has said where that is.
namespace AscendC {
inline void SetSysWorkspaceForce(uint8_t*) { standin::hasWorkspace = true; }
inline uint8_t* GetWorkspaceIfSet(uint8_t* given) { return standin::hasWorkspace ? GetUserWorkspace(given) : nullptr; }
} // namespace AscendC

#define GetUserWorkspace GetWorkspaceIfSet
