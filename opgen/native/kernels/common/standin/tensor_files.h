// Tensors travel as files of raw bytes. Each is loaded into memory of exactly its size, for AddressSanitizer to guard.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace standin {
inline std::FILE* Open(const char* path, const char* mode)
{
    std::FILE* file = std::fopen(path, mode);
    if (file == nullptr) {
        std::perror(path);
        std::exit(2);
    }
    return file;
}

inline size_t SizeOf(std::FILE* file)
{
    std::fseek(file, 0, SEEK_END);
    const auto size = static_cast<size_t>(std::ftell(file));
    std::rewind(file);
    return size;
}

inline uint8_t* Load(const char* path, size_t& size)
{
    std::FILE* file = Open(path, "rb");
    size = SizeOf(file);
    auto* bytes = static_cast<uint8_t*>(std::malloc(size));
    size = std::fread(bytes, 1, size, file);
    std::fclose(file);
    return bytes;
}

inline void Save(const char* path, const void* bytes, size_t size)
{
    std::FILE* file = Open(path, "wb");
    if (size > 0) {
        std::fwrite(bytes, 1, size, file);
    }
    std::fclose(file);
}
} // namespace standin
