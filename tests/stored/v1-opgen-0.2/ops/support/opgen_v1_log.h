// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Reports a refusal in the best way that the build offers. Include opbase's log header first, where there is one.
//
// Its OP_LOGE_FOR_* macros give users an error code for their mistake, where OP_LOGE reports an internal error.
#ifndef OPGEN_V1_LOG_H
#define OPGEN_V1_LOG_H

#include <cstdio>

#include "opgen_v1_call.h"

namespace opgen_v1 {
namespace {
// False where there is no macro for this kind of refusal.
inline bool LogMistake(const std::string& node, const Refusal& why)
{
#if defined(OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON) && defined(OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON) && \
    defined(OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON) && defined(OP_LOGE_FOR_INVALID_VALUES_WITH_REASON)
    switch (why.blame) {
        case Blame::SHAPES: OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(node, why.names, why.given, why.reason); break;
        case Blame::DTYPES: OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(node, why.names, why.given, why.reason); break;
        case Blame::FORMATS: OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(node, why.names, why.given, why.reason); break;
        case Blame::VALUES: OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(node, why.names, why.given, why.reason); break;
        case Blame::NOTHING: return false;
    }
    return true;
#else
    static_cast<void>(node);
    static_cast<void>(why);
    return false;
#endif
}

[[gnu::cold, gnu::noinline]] inline void Log(const char* node, const Refusal& why)
{
    const char* name = node == nullptr ? "" : node;
    if (!LogMistake(name, why)) {
// The OP_LOGE of opdev, which the aclnn API has, takes a status in place of the name.
#if defined(OP_LOGE) && !defined(OPAPI_SUBMOD_NAME)
        OP_LOGE(name, "%s", why.Sentence().c_str());
#else
        std::fprintf(stderr, "[%s] %s\n", name, why.Sentence().c_str());
#endif
    }
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_LOG_H
