// How a kernel gets its tiling data.
#pragma once

#include "standin/device_cores.h"
#include "standin/device_types.h"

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
