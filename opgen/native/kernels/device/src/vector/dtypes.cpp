// The dtypes that Ascend C's reference gives each call on each NPU architecture. Lists are words between spaces.
#include <set>
#include <string_view>
#include <vector>

#include "sweep.h"

#define STANDIN_INTEGERS "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t"

namespace standin {
namespace {
struct Support {
    const char* subjects;
    const char* allowed;
};

constexpr Support CALLS[] = {
    {"Div Exp Ln Sqrt Rsqrt Reciprocal Abs LeakyRelu Axpy MulAddDst FusedMulAdd MulAddRelu FusedMulAddRelu Select",
     "half float"},
    {"ReduceSum ReduceMax ReduceMin ReduceRepeat ReduceDataBlock ReducePairElem WholeReduceSum WholeReduceMax "
     "WholeReduceMin RepeatReduceSum BlockReduceSum BlockReduceMax BlockReduceMin PairReduceSum Sum Mean",
     "half float"},
    {"Tanh Erf Erfc Sigmoid Silu Swish Gelu Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Log Log2 Log10 Floor "
     "Ceil Round Trunc Frac Sign Fmod ClampMax ClampMin Sort32 MrgSort Sort Extract",
     "half float"},
    {"Add Sub Mul Max Min Adds Muls Maxs Mins CreateVecIndex Arange ArithProgression", "int16_t int32_t half float"},
    {"Relu Power Compare Compares CompareScalar", "int32_t half float"},
    {"AddRelu SubRelu", "int16_t half float"},
    {"And Or Not Xor", "int16_t uint16_t"},
    {"ShiftLeft ShiftRight", "int16_t uint16_t int32_t uint32_t"},
    {"Duplicate Brcb Copy Gather GatherMask", "int16_t uint16_t int32_t uint32_t half bfloat16_t float"},
    {"Transpose", "int16_t uint16_t half"},
    {"TransDataTo5HD", "int8_t uint8_t int16_t uint16_t int32_t uint32_t half float"},
    {"Broadcast BroadCast", "int8_t uint8_t half float"},
    {"DataCopy DataCopyPad", STANDIN_INTEGERS " half bfloat16_t float double"},
#if STANDIN_IS_REGBASE
    {"DataCopy DataCopyPad", "bool complex32 complex64"},
    {"Add Sub Max Min Compare Compares CompareScalar Select Duplicate Brcb Gather", STANDIN_INTEGERS " bfloat16_t"},
    {"Mul", "uint16_t uint32_t int64_t uint64_t bfloat16_t"},
    {"Adds Maxs Mins", "int8_t uint8_t int64_t uint64_t bfloat16_t"},
    {"Muls", "int64_t uint64_t bfloat16_t"},
    {"Abs", "int8_t int16_t int32_t int64_t"},
    {"CreateVecIndex", "int8_t int64_t"},
    {"And Or Not ShiftLeft ShiftRight", STANDIN_INTEGERS},
#endif
};

constexpr Support CASTS[] = {
    {"int4b_t>half int8_t>half uint8_t>half int16_t>float int32_t>int16_t int32_t>int64_t int64_t>int32_t "
     "half>float bfloat16_t>float float>half",
     "NONE"},
    {"int16_t>half int32_t>float int64_t>float half>int4b_t half>int8_t half>uint8_t half>int16_t half>int32_t "
     "bfloat16_t>int32_t float>int16_t float>int32_t float>int64_t float>half float>bfloat16_t float>float",
     "RINT FLOOR CEIL ROUND TRUNC"},
    {"float>half", "ODD"},
    {"int32_t>half", "NONE RINT FLOOR CEIL ROUND TRUNC ODD"},
#if STANDIN_IS_REGBASE
    {"int8_t>int16_t int8_t>int32_t int16_t>int32_t uint8_t>uint16_t uint8_t>uint32_t uint16_t>uint32_t", "NONE"},
#else
    {"int16_t>half int32_t>float half>int4b_t half>int8_t half>uint8_t", "NONE"},
#endif
};

std::vector<std::string_view> Words(std::string_view list)
{
    std::vector<std::string_view> words;
    while (!list.empty()) {
        words.push_back(list.substr(0, list.find(' ')));
        list.remove_prefix(std::min(list.size(), words.back().size() + 1));
    }
    return words;
}

template <size_t ROWS>
auto Pairs(const Support (&table)[ROWS])
{
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    for (const Support& row : table) {
        for (const auto subject : Words(row.subjects)) {
            for (const auto allowed : Words(row.allowed)) {
                pairs.emplace(subject, allowed);
            }
        }
    }
    return pairs;
}
} // namespace

const char* NameOf(Dtype dtype)
{
#define STANDIN_NAME(name, Type, bits) #Type,
    constexpr const char* NAMES[] = {STANDIN_DEVICE_DTYPES(STANDIN_NAME) "this dtype"};
    return NAMES[static_cast<size_t>(dtype)];
}

size_t BitsOf(Dtype dtype)
{
#define STANDIN_BITS(name, Type, bits) bits,
    constexpr size_t BITS[] = {STANDIN_DEVICE_DTYPES(STANDIN_BITS) 8};
    return BITS[static_cast<size_t>(dtype)];
}

void RequireDtype(const char* call, Dtype dtype)
{
    static const auto supported = Pairs(CALLS);
    Require(supported.count({call, NameOf(dtype)}) > 0, "%s does not take %s on this SoC", call, NameOf(dtype));
}

void RequireCast(Dtype to, Dtype from, const char* mode)
{
    static const auto supported = Pairs(CASTS);
    Require(supported.count({std::string(NameOf(from)) + ">" + NameOf(to), mode}) > 0,
            "Cast does not turn %s into %s with CAST_%s on this SoC", NameOf(from), NameOf(to), mode);
}
} // namespace standin
