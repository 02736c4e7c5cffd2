// How a kernel gets its tiling data and its tiling key.
//
// As in CANN's build, each key has a program of its own, in which TILING_KEY_VAR is a constant. STANDIN_TILING_STRUCT
// is the struct that is registered for that key.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "standin/device_cores.h"
#include "standin/device_types.h"

#ifdef STANDIN_READ_DECLARATIONS
#define REGISTER_TILING_DEFAULT(...) @standin_default_struct __VA_ARGS__@
#define REGISTER_TILING_FOR_TILINGKEY(...) @standin_struct_if __VA_ARGS__@
#else
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#endif
#define REGISTER_NONE_TILING

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) Struct name = *::standin::TilingAt<Struct>(address);
#define GET_TILING_DATA(name, address) auto name = *::standin::TilingAt<STANDIN_TILING_STRUCT>(address);
#define GET_TILING_DATA_MEMBER(Struct, member, name, address) auto name = ::standin::TilingAt<Struct>(address)->member;
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) const Struct* name = ::standin::TilingAt<Struct>(address);
#define __tiling_data_ptr__ const

namespace standin {
template <typename Struct>
const Struct* TilingAt(const void* address, STANDIN_SITE)
{
    Enter("GET_TILING_DATA", site);
    if (RoomAt(address) < sizeof(Struct)) {
        Fail(Fault::OUT_OF_BOUNDS, "tiling has written %zu bytes of data, but the kernel's struct has %zu",
             RoomAt(address), sizeof(Struct));
    }
    return static_cast<const Struct*>(address);
}
} // namespace standin
