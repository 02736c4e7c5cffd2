// Transposes of 16 blocks at a time.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

struct TransDataTo5HDParams {
    bool dstHighHalf = false;
    bool srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0;
    uint16_t srcRepStride = 0;

    TransDataTo5HDParams() = default;
    TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRepeat, uint16_t srcRepeat)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRepeat), srcRepStride(srcRepeat)
    {}
};
} // namespace AscendC

namespace standin {
struct BlockList {
    template <typename Locate>
    explicit BlockList(Locate locate)
    {
        for (int32_t i = 0; i < AscendC::NCHW_CONV_ADDR_LIST_SIZE; ++i) {
            blocks[i] = locate(i);
        }
    }

    View blocks[AscendC::NCHW_CONV_ADDR_LIST_SIZE];
};

void TransposeBlocks(const char* name, Site site, Dtype dtype, const BlockList& dst, const BlockList& src,
                     const AscendC::TransDataTo5HDParams& params);
} // namespace standin

namespace AscendC {
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, STANDIN_SITE)
{
    const standin::BlockList to([&](int i) { return dst.view + i * standin::BLOCK_BYTES; });
    const standin::BlockList from([&](int i) { return src.view + i * standin::BLOCK_BYTES; });
    standin::TransposeBlocks("Transpose", site, standin::DTYPE<T>, to, from, {});
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src, const TransDataTo5HDParams& params, STANDIN_SITE)
{
    const standin::BlockList to([&](int i) { return dst[i].view; });
    const standin::BlockList from([&](int i) { return src[i].view; });
    standin::TransposeBlocks("TransDataTo5HD", site, standin::DTYPE<T>, to, from, params);
}

template <typename T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params, STANDIN_SITE)
{
    const standin::BlockList to([&](int i) { return standin::ViewAt(dst[i]); });
    const standin::BlockList from([&](int i) { return standin::ViewAt(src[i]); });
    standin::TransposeBlocks("TransDataTo5HD", site, standin::DTYPE<T>, to, from, params);
}
} // namespace AscendC
