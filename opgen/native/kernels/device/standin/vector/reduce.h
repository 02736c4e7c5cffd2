// Reductions: of each pair, block or repeat of a tensor, of all its elements, or of a matrix's rows or columns.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

// `outter` rows, each of `n` elements and padded to `inner`.
struct SumParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};
using MeanParams = SumParams;

// Which axis of a matrix is kept (A), and which is reduced (R).
namespace Pattern::Reduce {
struct AR {};
struct RA {};
} // namespace Pattern::Reduce
} // namespace AscendC

namespace standin {
using AscendC::ReduceOrder;
using AscendC::ReduceType;

enum class Group { PAIR, BLOCK, REPEAT };

// The destination's stride counts the results of one repeat.
void ReduceGroups(const char* name, Site site, ReduceType type, Group group, const Lanes& lanes, View dst, size_t dstStride,
                  const Operand& src, ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE);
void ReduceAll(const char* name, Site site, ReduceType type, const Lanes& lanes, View dst, const Operand& src, View work,
               bool withIndex);

struct Matrix {
    size_t rows;
    size_t columns;
    size_t rowLength; // with its padding
};

void ReduceMatrix(const char* name, Site site, ReduceType type, View dst, const Operand& src, Matrix shape, bool keepsRows,
                  bool averages = false);

// What the latest ReduceSum with a count gave.
double LatestSum();

template <typename T>
Matrix PaddedMatrix(const uint32_t* shape, bool isPadded)
{
    return {shape[0], shape[1], isPadded ? RoundUp(shape[1] * sizeof(T)) / sizeof(T) : shape[1]};
}
} // namespace standin

#define STANDIN_REDUCE_GROUPS(Name, type, group, first, second)                                                        \
    template <typename T, bool isSetMask = true>                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, first, second, int32_t dstRepStride,               \
              int32_t srcBlkStride, int32_t srcRepStride, STANDIN_SITE)                                                \
    {                                                                                                                  \
        standin::ReduceGroups(#Name, site, ReduceType::type, standin::Group::group, {mask, repeats, isSetMask}, dst.view, \
                              dstRepStride, standin::Operand(src, srcBlkStride, srcRepStride));                        \
    }

#define STANDIN_WHOLE_EXTREME(Name, type)                                                                              \
    template <typename T, bool isSetMask = true>                                                                       \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, standin::Mask mask, int32_t repeats,               \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                        \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, STANDIN_SITE)                                        \
    {                                                                                                                  \
        standin::ReduceGroups(#Name, site, ReduceType::type, standin::Group::REPEAT, {mask, repeats, isSetMask}, dst.view, \
                              dstRepStride, standin::Operand(src, srcBlkStride, srcRepStride), order);                 \
    }

// The newer names, which take the kind of reduction as a template argument.
#define STANDIN_REDUCE_BY_TYPE(Name, group, defaultOrder)                                                              \
    template <ReduceType type, typename T, typename U, bool isSetMask = true>                                          \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, standin::Mask mask, int32_t repeats,               \
              int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                        \
              ReduceOrder order = ReduceOrder::defaultOrder, STANDIN_SITE)                                             \
    {                                                                                                                  \
        static_assert(std::is_same_v<T, U>, #Name " keeps its dtype");                                                 \
        standin::ReduceGroups(#Name, site, type, standin::Group::group, {mask, repeats, isSetMask}, dst.view, dstRepStride, \
                              standin::Operand(src, srcBlkStride, srcRepStride), order);                               \
    }

#define STANDIN_REDUCE_EXTREME(Name, type)                                                                             \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,         \
              bool withIndex = false, STANDIN_SITE)                                                                    \
    {                                                                                                                  \
        standin::ReduceAll(#Name, site, ReduceType::type, standin::Counted(count), dst.view, src, work.view, withIndex); \
    }                                                                                                                  \
    template <typename T>                                                                                              \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, standin::Mask mask,    \
              int32_t repeats, int32_t srcRepStride, bool withIndex = false, STANDIN_SITE)                             \
    {                                                                                                                  \
        standin::ReduceAll(#Name, site, ReduceType::type, {mask, repeats, true}, dst.view, {src, 1, srcRepStride},     \
                           work.view, withIndex);                                                                      \
    }

#define STANDIN_REDUCE_PATTERN(Name, type)                                                                             \
    template <typename T, typename Axes, bool isReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* shape, bool isPadded, STANDIN_SITE) \
    {                                                                                                                  \
        standin::ReduceMatrix(#Name, site, ReduceType::type, dst.view, src, standin::PaddedMatrix<T>(shape, isPadded), \
                              std::is_same_v<Axes, Pattern::Reduce::AR>);                                              \
    }                                                                                                                  \
    template <typename T, typename Axes, bool isReuseSource = false>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const uint32_t* shape, \
              bool isPadded, STANDIN_SITE)                                                                             \
    {                                                                                                                  \
        Name<T, Axes>(dst, src, shape, isPadded, site);                                                                \
    }

#define STANDIN_REDUCE_ROWS(Name, averages, ...)                                                                       \
    template <typename T, __VA_ARGS__>                                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params, STANDIN_SITE)             \
    {                                                                                                                  \
        standin::ReduceMatrix(#Name, site, ReduceType::SUM, dst.view, src, {params.outter, params.n, params.inner}, true, \
                              averages);                                                                               \
    }                                                                                                                  \
    template <typename T, __VA_ARGS__>                                                                                 \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>&, const SumParams& params, \
              STANDIN_SITE)                                                                                            \
    {                                                                                                                  \
        Name(dst, src, params, site);                                                                                  \
    }

namespace AscendC {
STANDIN_REDUCE_GROUPS(PairReduceSum, SUM, PAIR, int32_t repeats, standin::Mask mask)
STANDIN_REDUCE_GROUPS(BlockReduceSum, SUM, BLOCK, int32_t repeats, standin::Mask mask)
STANDIN_REDUCE_GROUPS(BlockReduceMax, MAX, BLOCK, int32_t repeats, standin::Mask mask)
STANDIN_REDUCE_GROUPS(BlockReduceMin, MIN, BLOCK, int32_t repeats, standin::Mask mask)
STANDIN_REDUCE_GROUPS(WholeReduceSum, SUM, REPEAT, standin::Mask mask, int32_t repeats)
STANDIN_WHOLE_EXTREME(WholeReduceMax, MAX)
STANDIN_WHOLE_EXTREME(WholeReduceMin, MIN)
STANDIN_REDUCE_BY_TYPE(ReducePairElem, PAIR, ORDER_ONLY_VALUE)
STANDIN_REDUCE_BY_TYPE(ReduceDataBlock, BLOCK, ORDER_ONLY_VALUE)
STANDIN_REDUCE_BY_TYPE(ReduceRepeat, REPEAT, ORDER_VALUE_INDEX)
STANDIN_REDUCE_EXTREME(ReduceMax, MAX)
STANDIN_REDUCE_EXTREME(ReduceMin, MIN)
STANDIN_REDUCE_PATTERN(ReduceSum, SUM)
STANDIN_REDUCE_PATTERN(ReduceMax, MAX)
STANDIN_REDUCE_PATTERN(ReduceMin, MIN)
STANDIN_REDUCE_ROWS(Sum, false, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false)
STANDIN_REDUCE_ROWS(Mean, true, typename Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false)

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask, int32_t,
                     int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride, STANDIN_SITE)
{
    standin::ReduceGroups("RepeatReduceSum", site, ReduceType::SUM, standin::Group::REPEAT, {mask, repeats, isSetMask},
                          dst.view, dstRepStride, standin::Operand(src, srcBlkStride, srcRepStride));
}

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count, STANDIN_SITE)
{
    standin::ReduceAll("ReduceSum", site, ReduceType::SUM, standin::Counted(count, isSetMask), dst.view, src, work.view, false);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, standin::Mask mask,
               int32_t repeats, int32_t srcRepStride, STANDIN_SITE)
{
    standin::ReduceAll("ReduceSum", site, ReduceType::SUM, {mask, repeats, true}, dst.view, {src, 1, srcRepStride},
                       work.view, false);
}

template <typename T>
T GetReduceRepeatSumSpr()
{
    return static_cast<float>(standin::LatestSum());
}

template <typename T>
T GetAccVal()
{
    return GetReduceRepeatSumSpr<T>();
}
} // namespace AscendC
