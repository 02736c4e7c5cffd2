#include "standin/types.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <ostream>

#include "standin/log.h"

namespace standin {
void Abort(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::vfprintf(stderr, format, arguments);
    va_end(arguments);
    std::fputc('\n', stderr);
    std::abort();
}

void Log(const char* level, const char* subject, const char* format, ...)
{
    // Formatting what is not printed still lets a sanitizer see a bad argument.
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    if (level != nullptr) {
        std::fprintf(stderr, "%s logged the %s: %s\n", subject, level, message);
    }
}
} // namespace standin

namespace ge {
int GetSizeByDataType(DataType dtype)
{
#define STANDIN_SIZE_CASE(name, value, size) \
    case name: return size;
    switch (dtype) {
        STANDIN_DTYPES(STANDIN_SIZE_CASE)
        default: return -1;
    }
}

int64_t GetSizeInBytes(int64_t count, DataType dtype)
{
    constexpr int PACKED = 1000;
    const int size = GetSizeByDataType(dtype);
    if (count < 0 || size < 0) {
        return -1;
    }
    return size > PACKED ? (count * (size - PACKED) + 7) / 8 : count * size;
}

bool TypeUtils::GetDataTypeLength(DataType dtype, uint32_t& length)
{
    const int size = GetSizeByDataType(dtype);
    length = size > 0 ? static_cast<uint32_t>(size) : length;
    return size > 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType dtype)
{
#define STANDIN_DTYPE_CASE(name, value, size) \
    case name: return #name;
    switch (dtype) {
        STANDIN_DTYPES(STANDIN_DTYPE_CASE)
        default: return "UNDEFINED";
    }
}

std::string TypeUtils::FormatToSerialString(Format format)
{
#define STANDIN_FORMAT_CASE(name, value) \
    case name: return &#name[sizeof("FORMAT_") - 1];
    switch (GetPrimaryFormat(format)) {
        STANDIN_FORMATS(STANDIN_FORMAT_CASE)
        default: return "RESERVED";
    }
}

AscendString TypeUtils::DataTypeToAscendString(DataType dtype) { return DataTypeToSerialString(dtype).c_str(); }

AscendString TypeUtils::FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }

void PrintTo(DataType dtype, std::ostream* stream)
{
    *stream << (dtype == DT_MAX ? "not set" : TypeUtils::DataTypeToSerialString(dtype));
}
} // namespace ge
