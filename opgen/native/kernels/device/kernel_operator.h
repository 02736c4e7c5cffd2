// A stand-in for the part of Ascend C that generated kernels use. It runs on the CPU, one block and one thread after
// another, and ends the program with a message where a kernel breaks a limit that Ascend C documents.
#pragma once

#include "standin/device_memory.h"
#include "standin/device_types.h"
#include "standin/device_vector.h"

#define __global__
#define __aicore__
#define __gm__
#define GM_ADDR uint8_t*

#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(0)
#define REGISTER_TILING_DEFAULT(Struct) static_cast<void>(0)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) const Struct name = standin::ReadTiling<Struct>(address)
#define __tiling_data_ptr__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) const auto* name = reinterpret_cast<Struct*>(address)

namespace standin {
template <typename Struct>
Struct ReadTiling(const uint8_t* address)
{
    Require(RoomAt(address) == sizeof(Struct), "the tiling data has %zu bytes, but its struct has %zu", RoomAt(address),
            sizeof(Struct));
    Struct data;
    std::memcpy(&data, address, sizeof(data));
    return data;
}
} // namespace standin

namespace AscendC {
inline int64_t GetBlockIdx()
{
    return standin::launch.block;
}

template <typename... Args>
void printf(const char* format, Args... args)
{
    std::fprintf(stderr, format, args..., 0);
}

inline void Trap()
{
    standin::Require(false, "it called Trap");
}
} // namespace AscendC
