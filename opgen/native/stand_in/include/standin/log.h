// opbase's logging macros. Errors and warnings are printed; the rest is only evaluated.
#ifndef STANDIN_LOG_H
#define STANDIN_LOG_H

#include "standin/contexts.h"
#include "standin/standard.h"

namespace standin {
// A null level prints nothing.
void Log(const char* level, const char* subject, const char* format, ...) __attribute__((format(printf, 3, 4)));

inline const char* Subject(const char* name) { return name == nullptr ? "nil" : name; }
inline const char* Subject(const std::string& name) { return name.c_str(); }
inline const char* Subject(const gert::ExtendedKernelContext* context)
{
    return context == nullptr ? "nil" : context->GetNodeName();
}
} // namespace standin

namespace Ops::Base {
std::string ToString(const gert::Shape& shape);
std::string ToString(ge::DataType dtype);
std::string ToString(ge::Format format);

// The repos' own logging macros are built on these.
template <typename T>
std::string GetOpInfo(const T& subject)
{
    return standin::Subject(subject);
}
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
} // namespace Ops::Base

// The empty literal demands that the format is a literal too, as CANN's macros do.
#define STANDIN_LOG(level, subject, ...)                                    \
    do {                                                                    \
        ::standin::Log(level, ::standin::Subject(subject), "" __VA_ARGS__); \
    } while (false)

#define OP_LOGE(subject, ...) STANDIN_LOG("error", subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) STANDIN_LOG("warning", subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) STANDIN_LOG(nullptr, subject, __VA_ARGS__)
#define OP_LOGD(subject, ...) STANDIN_LOG(nullptr, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define D_OP_LOGE OP_LOGE
#define D_OP_LOGW OP_LOGW
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGD OP_LOGD
#define REPORT_INNER_ERR_MSG(code, ...) ::standin::Log(nullptr, code, __VA_ARGS__)

#define likely(condition) (condition)
#define unlikely(condition) (condition)

// `expected` is what would be right, or the reason why this is not.
#define STANDIN_MISTAKE(what, subject, names, given, expected)                                          \
    STANDIN_LOG("error", std::string(subject), "%s: wrong " what " %s: %s", std::string(names).c_str(), \
                std::string(given).c_str(), std::string(expected).c_str())

#define OP_LOGE_FOR_INVALID_SHAPE(...) STANDIN_MISTAKE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) STANDIN_MISTAKE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) STANDIN_MISTAKE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) STANDIN_MISTAKE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) STANDIN_MISTAKE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) STANDIN_MISTAKE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) STANDIN_MISTAKE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) STANDIN_MISTAKE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) STANDIN_MISTAKE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) STANDIN_MISTAKE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) STANDIN_MISTAKE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) STANDIN_MISTAKE("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) STANDIN_MISTAKE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) STANDIN_MISTAKE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) STANDIN_MISTAKE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) STANDIN_MISTAKE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) STANDIN_MISTAKE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) STANDIN_MISTAKE("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) STANDIN_MISTAKE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) STANDIN_MISTAKE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) STANDIN_MISTAKE("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) STANDIN_MISTAKE("numbers of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(subject, name, given, expected) \
    STANDIN_MISTAKE("number of tensors", subject, name, std::to_string(given), expected)
#define OP_LOGE_WITH_INVALID_ATTR(...) STANDIN_MISTAKE("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) STANDIN_MISTAKE("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) STANDIN_MISTAKE("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) STANDIN_MISTAKE("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(subject, name) STANDIN_MISTAKE("input", subject, name, "", "it is missing")

#define OP_CHECK_IF(isWrong, report, leave) \
    do {                                    \
        if (isWrong) {                      \
            report;                         \
            leave;                          \
        }                                   \
    } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

#endif
