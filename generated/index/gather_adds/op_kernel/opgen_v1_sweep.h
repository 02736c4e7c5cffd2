// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Vector calls on lines, where an operand may be the same for every line or all along one. Lanes have four bytes.
#ifndef OPGEN_V1_SWEEP_H
#define OPGEN_V1_SWEEP_H

#include "opgen_v1_lanes.h"

namespace opgen_v1 {
constexpr int32_t BLOCK_LANES = 8;
constexpr int32_t VECTOR_BLOCKS = 8;
constexpr int32_t VECTOR_LANES = BLOCK_LANES * VECTOR_BLOCKS;
// The most repeats of one call, and the longest stride between two.
constexpr int32_t MOST_REPEATS = 255;

// Some lines in a buffer. Their length, and the pitch from one to the next, count blocks of 32 bytes.
struct Lines {
    int32_t count;
    int32_t length;
    int32_t pitch;
};

// The blocks from each of an operand's lines to the next, and from each block of a line to the next, which is 1 or 0.
struct Spacing {
    int32_t line;
    int32_t block;
};

// The operations that a sweep can apply. Each wraps the form of its Ascend C call that takes a mask and strides.
namespace op {
#define OPGEN_REPEATED(call)                                                                                    \
    __aicore__ inline static void Repeated(const Local<float>& to, const Local<float>& a, const Local<float>& b, \
                                           uint64_t mask, uint8_t repeats, const AscendC::BinaryRepeatParams& by) \
    {                                                                                                           \
        call(to, a, b, mask, repeats, by);                                                                      \
    }
struct Add { OPGEN_REPEATED(AscendC::Add) };
struct Sub { OPGEN_REPEATED(AscendC::Sub) };
struct Mul { OPGEN_REPEATED(AscendC::Mul) };
struct Max { OPGEN_REPEATED(AscendC::Max) };
struct Min { OPGEN_REPEATED(AscendC::Min) };
struct Div { OPGEN_REPEATED((OPGEN_PRECISE(Div, true, ))) };
#undef OPGEN_REPEATED

// Copies the second operand, and ignores the first.
struct Copy {
    __aicore__ inline static void Repeated(const Local<int32_t>& to, const Local<int32_t>&, const Local<int32_t>& b,
                                           uint64_t mask, uint8_t repeats, const AscendC::BinaryRepeatParams& by)
    {
        AscendC::Copy(to, b, mask, repeats, {by.dstBlkStride, by.src1BlkStride, by.dstRepStride, by.src1RepStride});
    }
};
} // namespace op

// Computes `to = Op(a, b)`. `lines` describes `to` and `a`, and `spacing` describes `b`. Each vector call repeats
// either across the lines or along one, whichever takes fewer calls.
template <typename Op, typename T>
__aicore__ inline void Sweep(const Local<T>& to, const Local<T>& a, const Local<T>& b, Lines lines, Spacing spacing)
{
    const auto block = static_cast<uint8_t>(spacing.block);
    const bool isAcross = lines.pitch <= MOST_REPEATS && CeilDivide(lines.length, VECTOR_BLOCKS) <= lines.count;
    const auto stride = static_cast<uint8_t>(isAcross ? lines.pitch : VECTOR_BLOCKS);
    const auto otherStride = static_cast<uint8_t>(isAcross ? spacing.line : VECTOR_BLOCKS * block);
    for (int32_t line = 0; line < lines.count; line += isAcross ? MOST_REPEATS : 1) {
        for (int32_t start = 0; start < lines.length;) {
            const int32_t blocks = Least(lines.length - start, VECTOR_BLOCKS);
            const int32_t wanted = isAcross ? lines.count - line : (lines.length - start) / blocks;
            const auto repeats = static_cast<uint8_t>(Least(wanted, MOST_REPEATS));
            const int32_t first = (line * lines.pitch + start) * BLOCK_LANES;
            const int32_t other = (line * spacing.line + start * block) * BLOCK_LANES;
            Op::Repeated(to[first], a[first], b[other], blocks * BLOCK_LANES, repeats,
                         {1, 1, block, stride, stride, otherStride});
            start += isAcross ? blocks : blocks * repeats;
        }
    }
    AscendC::PipeBarrier<PIPE_V>();
}

// Moves whole blocks, and so takes any dtype.
template <typename T>
__aicore__ inline void SweepCopy(const Local<T>& to, const Local<T>& from, Lines lines, Spacing spacing)
{
    Sweep<op::Copy>(As<int32_t>(to), As<int32_t>(to), As<int32_t>(from), lines, spacing);
}
} // namespace opgen_v1

#endif // OPGEN_V1_SWEEP_H
