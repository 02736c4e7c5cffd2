// How a computing call describes its operands, and the lanes of them that it works on.
//
// An instruction works in repeats of 256 bytes. A call either gives a count of elements that lie side by side, or a mask
// of the lanes in each repeat, the number of repeats, and strides that count blocks of 32 bytes.
#pragma once

#include "standin/device_dtypes.h"
#include "standin/device_tensors.h"

namespace standin {
// T in a form that is not deduced, so that a scalar argument converts to the dtype of the call's tensors.
template <typename T>
using Scalar = typename std::enable_if<true, T>::type;

// A tensor, a scalar, or nothing.
struct Operand {
    Operand() = default;

    template <typename T>
    Operand(const AscendC::LocalTensor<T>& tensor, size_t blockStride = 1, int64_t repeatStride = SIDE_BY_SIDE)
        : view(tensor.view), dtype(DTYPE<T>), isTensor(true), blockStride(blockStride), repeatStride(repeatStride)
    {}

    template <typename T>
    explicit Operand(const T* scalar) : dtype(DTYPE<T>), scalar(scalar)
    {}

    static constexpr int64_t SIDE_BY_SIDE = -1;

    View view;
    Dtype dtype = Dtype::OTHER;
    bool isTensor = false;
    size_t blockStride = 1;
    int64_t repeatStride = SIDE_BY_SIDE;
    const void* scalar = nullptr;
};

// A mask parameter in either of its forms: how many lanes come first, or two words of bits.
struct Mask {
    template <typename Number, typename = std::enable_if_t<std::is_convertible_v<Number, uint64_t>>>
    Mask(Number first) : words{static_cast<uint64_t>(first), 0}, isBits(false)
    {}

    // For lanes of 32 bits the array may have one word. Ascend C reads a second all the same, and no lane looks at it.
    __attribute__((no_sanitize("address"))) Mask(const uint64_t* bits) : words{bits[0], bits[1]}, isBits(true) {}

    uint64_t words[2];
    bool isBits;
};

// The lanes that a call works on: a mask and a number of repeats or, with `isCount`, a number of elements in `mask`.
// Without `setsMask`, the call goes by what SetVectorMask has set.
struct Lanes {
    Mask mask;
    int64_t repeats;
    bool setsMask;
    bool isCount = false;
};

inline Lanes Counted(int64_t count, bool setsMask = true)
{
    return {count, 1, setsMask, true};
}
} // namespace standin

namespace AscendC {
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;

struct UnaryRepeatParams {
    UnaryRepeatParams() = default;
    UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat)
        : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat)
    {}

    uint16_t dstBlkStride = 1;
    uint16_t srcBlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t srcRepStride = 8;
    uint32_t blockNumber = 8;
};

struct BinaryRepeatParams {
    BinaryRepeatParams() = default;
    BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat,
                       uint8_t src1Repeat)
        : dstBlkStride(dstBlock), src0BlkStride(src0Block), src1BlkStride(src1Block), dstRepStride(dstRepeat),
          src0RepStride(src0Repeat), src1RepStride(src1Repeat)
    {}

    uint8_t dstBlkStride = 1;
    uint8_t src0BlkStride = 1;
    uint8_t src1BlkStride = 1;
    uint8_t dstRepStride = 8;
    uint8_t src0RepStride = 8;
    uint8_t src1RepStride = 8;
    uint32_t blockNumber = 8;
};
} // namespace AscendC

// The operand of that name, with its strides from the call's parameter `params`.
#define STANDIN_STRIDED(name) standin::Operand(name, params.name##BlkStride, params.name##RepStride)
