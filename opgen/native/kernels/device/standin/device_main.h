// Runs one launch:  program ROW BLOCKS UB_SIZE FILE...
// The files are the entry function's arguments, where `-` is a null pointer. A file named twice is one tensor. Files
// whose names start with `out` are written back.
#pragma once

#include "standin/device_types.h"
#include "standin/tensor_files.h"

namespace standin {
using Entry = void (*)(uint8_t** arguments);

inline int Main(int argc, char** argv, const Entry* entries)
{
    char** files = argv + 4;
    launch.ubSize = std::strtoull(argv[3], nullptr, 10);
    launch.regionCount = static_cast<size_t>(argc - 4);
    static uint8_t* arguments[sizeof(launch.regions) / sizeof(Region)];
    for (size_t i = 0; i < launch.regionCount; ++i) {
        size_t first = 0;
        while (std::strcmp(files[first], files[i]) != 0) {
            ++first;
        }
        if (first == i && std::strcmp(files[i], "-") != 0) {
            launch.regions[i].start = Load(files[i], launch.regions[i].size);
        }
        arguments[i] = launch.regions[first].start;
    }
    for (launch.block = 0; launch.block < std::atoi(argv[2]); ++launch.block) {
        entries[std::atoi(argv[1])](arguments);
    }
    for (size_t i = 0; i < launch.regionCount; ++i) {
        if (launch.regions[i].start != nullptr && std::strncmp(files[i], "out", 3) == 0) {
            Save(files[i], launch.regions[i].start, launch.regions[i].size);
        }
    }
    return 0;
}
} // namespace standin
