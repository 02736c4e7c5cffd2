// The macros that declare a kernel's template arguments, and pack their values into a tiling key.
#ifndef STANDIN_TILING_KEY_H
#define STANDIN_TILING_KEY_H

#include "standin/standard.h"
#include "standin/types.h"

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

// CANN's header opens this namespace, and tilings say `using namespace AscendC` on the strength of that.
namespace AscendC {}

namespace standin {
struct KeyArgument {
    const char* name;
    bool isListed; // its first value says how the others list numbers, and the key holds a place in that list
    unsigned bits;
    std::initializer_list<uint64_t> values;
};

using KeyArguments = std::initializer_list<KeyArgument>;

// Refuses a combination that is not selected, as CANN's debug build does: no kernel is compiled for it.
uint64_t EncodeKey(KeyArguments declared, std::initializer_list<KeyArguments> selected,
                   std::initializer_list<uint64_t> values);

template <typename... Values>
uint64_t KeyOf(KeyArguments declared, std::initializer_list<KeyArguments> selected, Values... values)
{
    return EncodeKey(declared, selected, {static_cast<uint64_t>(values)...});
}
} // namespace standin

// Only the kernel's compiler reads these. No dtype has such a number.
#define ASCENDC_TPL_INPUT(index) (0x10000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (0x20000 + (index))

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
    {                                          \
        #name, true, bits, { __VA_ARGS__ }     \
    }
#define ASCENDC_TPL_BOOL_DECL(name, ...) \
    {                                    \
        #name, false, 1, { __VA_ARGS__ } \
    }
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) \
    {                                        \
        #name, false, 8, { __VA_ARGS__ }     \
    }
#define ASCENDC_TPL_FORMAT_DECL(name, ...) \
    {                                      \
        #name, false, 8, { __VA_ARGS__ }   \
    }
#define ASCENDC_TPL_UINT_SEL(name, ...) \
    {                                   \
        #name, true, 0, { __VA_ARGS__ } \
    }
#define ASCENDC_TPL_BOOL_SEL(name, ...)  \
    {                                    \
        #name, false, 0, { __VA_ARGS__ } \
    }
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) \
    {                                       \
        #name, false, 0, { __VA_ARGS__ }    \
    }
#define ASCENDC_TPL_FORMAT_SEL(name, ...) \
    {                                     \
        #name, false, 0, { __VA_ARGS__ }  \
    }

#define ASCENDC_TPL_DTYPE_DECL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DATATYPE_SEL
// These select nothing that is part of the key.
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCENDC_TPL_BOOL_SEL(, )
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ASCENDC_TPL_BOOL_SEL(, )
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ASCENDC_TPL_BOOL_SEL(, )

#define ASCENDC_TPL_ARGS_DECL(op, ...) [[maybe_unused]] static const ::standin::KeyArguments STANDIN_KEY = {__VA_ARGS__}
#define ASCENDC_TPL_ARGS_SEL(...) {__VA_ARGS__}
#define ASCENDC_TPL_SEL(...) \
    [[maybe_unused]] static const std::initializer_list<::standin::KeyArguments> STANDIN_KERNELS = {__VA_ARGS__}
#define GET_TPL_TILING_KEY(...) ::standin::KeyOf(STANDIN_KEY, STANDIN_KERNELS, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
