// GE's dtypes, formats, statuses and string.
#ifndef STANDIN_TYPES_H
#define STANDIN_TYPES_H

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "standin/c_types.h"

#define STANDIN_DTYPE(name, value, size) name = value,
#define STANDIN_FORMAT(name, value) name = value,

namespace standin {
// Ends the program, where CANN would go on into undefined behaviour.
[[noreturn]] void Abort(const char* format, ...) __attribute__((format(printf, 1, 2)));
} // namespace standin

namespace ge {
using char_t = char;
using float32_t = float;
using graphStatus = uint32_t;

constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = UINT32_MAX;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 0x3000001;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

enum DataType : uint32_t { STANDIN_DTYPES(STANDIN_DTYPE) DT_MAX };
// The bits above the first eight hold a sub-format.
enum Format : uint32_t { STANDIN_FORMATS(STANDIN_FORMAT) FORMAT_END, FORMAT_MAX = 0xff };

inline int32_t GetPrimaryFormat(int32_t format) { return format & FORMAT_MAX; }

// In bytes; 1000 plus the bits for a dtype that is packed; -1 for one without a size.
int GetSizeByDataType(DataType dtype);

int64_t GetSizeInBytes(int64_t count, DataType dtype);

// Lets a failed test show names, not numbers.
void PrintTo(DataType dtype, std::ostream* stream);

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : text_(text == nullptr ? "" : text) {}
    const char* GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }
    bool operator!=(const AscendString& other) const { return text_ != other.text_; }
    bool operator<(const AscendString& other) const { return text_ < other.text_; }

private:
    std::string text_;
};

struct TypeUtils {
    static bool GetDataTypeLength(DataType dtype, uint32_t& length);
    static AscendString DataTypeToAscendString(DataType dtype);
    static AscendString FormatToAscendString(Format format);
    static std::string DataTypeToSerialString(DataType dtype);
    static std::string FormatToSerialString(Format format);
};
} // namespace ge

#endif
