// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Moves a core's share of same-shape tensors from global memory through its unified buffer (UB), one tile at a time.
#ifndef OPGEN_V1_VECTOR_H
#define OPGEN_V1_VECTOR_H

#include "opgen_v1_lanes.h"

namespace opgen_v1 {
template <typename... Elements>
constexpr uint32_t BYTES = (0 + ... + sizeof(Elements));

// Each queue has two buffers, so that one tile is copied while another is computed. Every buffer takes one of the
// chip's few event IDs, so all inputs share one queue and all outputs another, with their tiles side by side.
class Tiles {
public:
    // Sizes are in bytes for each element of a tile.
    template <typename Tiling>
    __aicore__ inline Tiles(AscendC::TPipe& pipe, const Tiling& tiling, uint32_t inputBytes, uint32_t outputBytes)
        : length_(static_cast<uint32_t>(tiling.ubFactor)), hasInputs_(inputBytes > 0)
    {
        const int64_t core = AscendC::GetBlockIdx();
        if (core < tiling.usedCoreNum) {
            offset_ = core * tiling.blockFactor;
            end_ = offset_ + (core == tiling.usedCoreNum - 1 ? tiling.tailBlockFactor : tiling.blockFactor);
            if (hasInputs_) {
                pipe.InitBuffer(inQueue_, BUFFER_NUM, length_ * inputBytes);
            }
            pipe.InitBuffer(outQueue_, BUFFER_NUM, length_ * outputBytes);
        }
    }

    __aicore__ inline void ReserveScratch(AscendC::TPipe& pipe, uint32_t bytes)
    {
        if (offset_ < end_) {
            pipe.InitBuffer(scratch_, length_ * bytes);
        }
    }

    // Copies in the next tile of each input, and tells whether there is one.
    template <typename... Elements, typename... Addresses>
    __aicore__ inline bool CopyIn(Addresses... addresses)
    {
        offset_ += count_;
        count_ = static_cast<int32_t>(end_ - offset_ < length_ ? end_ - offset_ : length_);
        if (count_ > 0) {
            if (hasInputs_) {
                inputs_ = {inQueue_.AllocTensor<uint8_t>(), 0};
                (Load<Elements>(addresses), ...);
                inQueue_.EnQue(inputs_.buffer);
                inputs_ = {inQueue_.DeQue<uint8_t>(), 0};
            }
            outputs_ = {outQueue_.AllocTensor<uint8_t>(), 0};
            scratchUsed_ = 0;
        }
        return count_ > 0;
    }

    __aicore__ inline Lanes Current() const { return {count_}; }

    // Each call gives the next port's tile, in the order of CopyIn and CopyOut.
    template <typename Element>
    __aicore__ inline AscendC::LocalTensor<Element> Input() { return Next<Element>(inputs_); }

    template <typename Element>
    __aicore__ inline AscendC::LocalTensor<Element> Output() { return Next<Element>(outputs_); }

    // Each call gives a further temporary, as long as that many tiles.
    template <typename Element>
    __aicore__ inline AscendC::LocalTensor<Element> Scratch(uint32_t tiles = 1)
    {
        const uint32_t start = scratchUsed_;
        scratchUsed_ += length_ * tiles * sizeof(Element);
        return scratch_.GetWithOffset<Element>(length_ * tiles, start);
    }

    template <typename... Elements, typename... Addresses>
    __aicore__ inline void CopyOut(Addresses... addresses)
    {
        outQueue_.EnQue(outputs_.buffer);
        if (hasInputs_) {
            inQueue_.FreeTensor(inputs_.buffer);
        }
        outputs_ = {outQueue_.DeQue<uint8_t>(), 0};
        (Store<Elements>(addresses), ...);
        outQueue_.FreeTensor(outputs_.buffer);
    }

private:
    static constexpr int32_t BUFFER_NUM = 2;

    // A queue's buffer, and the place in it where the next port's tile starts.
    struct Cursor {
        AscendC::LocalTensor<uint8_t> buffer;
        uint32_t next;
    };

    template <typename Element>
    __aicore__ inline AscendC::LocalTensor<Element> Next(Cursor& cursor)
    {
        const AscendC::LocalTensor<uint8_t> bytes = cursor.buffer[cursor.next];
        cursor.next += length_ * sizeof(Element);
        return bytes.ReinterpretCast<Element>();
    }

    template <typename Element>
    __aicore__ inline AscendC::GlobalTensor<Element> InGm(GM_ADDR address)
    {
        AscendC::GlobalTensor<Element> tile;
        tile.SetGlobalBuffer(reinterpret_cast<__gm__ Element*>(address) + offset_, count_);
        return tile;
    }

    // DataCopyPad moves exactly `count_` elements, so the last tile touches nothing beyond its tensor.
    template <typename Element>
    __aicore__ inline void Load(GM_ADDR address)
    {
        const AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count_ * sizeof(Element)), 0, 0, 0};
        const AscendC::DataCopyPadExtParams<Element> noPadding{};
        AscendC::DataCopyPad(Input<Element>(), InGm<Element>(address), params, noPadding);
    }

    template <typename Element>
    __aicore__ inline void Store(GM_ADDR address)
    {
        const AscendC::DataCopyExtParams params{1, static_cast<uint32_t>(count_ * sizeof(Element)), 0, 0, 0};
        AscendC::DataCopyPad(InGm<Element>(address), Output<Element>(), params);
    }

    AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueue_;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> scratch_;
    Cursor inputs_{};
    Cursor outputs_{};
    uint32_t scratchUsed_ = 0;
    const uint32_t length_;
    const bool hasInputs_;
    int64_t offset_ = 0;
    int64_t end_ = 0;
    int32_t count_ = 0;
};
} // namespace opgen_v1

#endif // OPGEN_V1_VECTOR_H
