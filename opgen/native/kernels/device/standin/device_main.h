// Runs one launch, in a folder that holds its tensors as files of raw bytes:
//
//     program [OPTION...] ENTRY BLOCKS UB_SIZE ARGUMENT...
//
// --batch       the blocks are scheduled together, as SetScheduleMode(1) asks
// --auto-sync   the device compiler adds events to and from the scalar pipe, and barriers between vector calls
// --key=N       the tiling key
// --cores=N     how many cores the chip has
// --seconds=N   the CPU time after which the kernel is taken to loop without end
//
// Each ARGUMENT is one parameter of the entry function. A file named twice is one tensor, and messages call it by the
// part of its name after the first dot.
//
// -                         a null pointer
// inout...                  a file that is read, and saved afterwards
// out...                    a file that gives only a size. The kernel must write all of it, and it is saved
// workspace:BYTES:SYSTEM    the part of the workspace after the SYSTEM bytes that CANN keeps
// list:FILE@2x3,FILE@4      a list of tensors, with their shapes
// anything else             a file that is read
//
// The file `report` then holds lines of fields between tabs: `fault KIND FILE LINE BLOCK MESSAGE`, `count NAME VALUE`.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__SANITIZE_ADDRESS__)
#define STANDIN_HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define STANDIN_HAS_ADDRESS_SANITIZER
#endif
#endif

extern "C" void __asan_poison_memory_region(const volatile void* start, size_t bytes);

namespace standin {
using Entry = void (*)(uint8_t** arguments);
// Has a sanitizer report any use of these bytes through a raw pointer.
using Forbid = void (*)(const volatile void* start, size_t bytes);

int RunLaunch(int argc, char** argv, const Entry* entries, Forbid forbid);

inline int Main(int argc, char** argv, const Entry* entries)
{
#ifdef STANDIN_HAS_ADDRESS_SANITIZER
    return RunLaunch(argc, argv, entries, __asan_poison_memory_region);
#else
    return RunLaunch(argc, argv, entries, [](const volatile void*, size_t) {});
#endif
}
} // namespace standin
