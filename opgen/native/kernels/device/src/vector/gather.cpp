// Computes Gather and GatherMask.
#include "standin/vector/gather.h"

#include <vector>

#include "standin/vector/masks.h"
#include "sweep.h"

namespace standin {
void GatherAt(Site site, const Lanes& lanes, const Operand& dst, View src, const Operand& offsets)
{
    const Call call("Gather", site);
    RequireDtype("Gather", dst.dtype);
    const Sweep sweep(call, lanes, BitsOf(dst.dtype));
    const Placed where = sweep.Read(offsets);
    const Operand result = AsBits(dst);
    const size_t size = BytesOf(dst.dtype);
    std::vector<Repeat<Whole>> gathered(sweep.repeats);
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        Repeat<Whole>& lanesOfRepeat = gathered[repeat];
        sweep.Load(where, repeat, lanesOfRepeat);
        for (size_t lane = 0; lane < sweep.width; ++lane) {
            if (sweep.Chosen(repeat)[lane]) {
                const View element = src + static_cast<int64_t>(lanesOfRepeat[lane]);
                Decode(result.dtype, call.Read(element, size, size), 1, &lanesOfRepeat[lane]);
            }
        }
    }
    const Placed out = sweep.Write(result);
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        sweep.Store(out, repeat, gathered[repeat]);
    }
}

uint64_t GatherWhere(Site site, const Operand& dst, View src, const Operand& pattern, bool isCounted, size_t count,
                     const AscendC::GatherMaskParams& params)
{
    // Every other element from the first or the second, every fourth from each of the first four, and all.
    constexpr uint8_t FIXED_PATTERNS[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    const Call call("GatherMask", site);
    RequireDtype("GatherMask", dst.dtype);
    const int fixed = pattern.isTensor ? 1 : *static_cast<const uint8_t*>(pattern.scalar);
    Require(fixed >= 1 && fixed <= 7, "GatherMask has the patterns 1 to 7, not %d", fixed);
    const size_t size = BytesOf(dst.dtype), perBlock = BLOCK_BYTES / size;
    const size_t length = isCounted ? count : REPEAT_BYTES / size;
    std::string kept;
    for (size_t repeat = 0; repeat < params.repeatTimes && length > 0; ++repeat) {
        const View patternOfRepeat = pattern.view + repeat * params.src1RepeatStride * BLOCK_BYTES;
        const uint8_t* bits = pattern.isTensor ? call.Read(patternOfRepeat, (length + 7) / 8) : nullptr;
        for (size_t first = 0; first < length; first += perBlock) {
            const size_t block = repeat * params.src0RepeatStride + first / perBlock * params.src0BlockStride;
            const size_t end = std::min(length, first + perBlock);
            const uint8_t* elements = nullptr;
            for (size_t i = first; i < end; ++i) {
                if ((bits != nullptr ? bits[i / 8] : FIXED_PATTERNS[fixed - 1]) >> i % 8 & 1) {
                    elements = elements != nullptr ? elements : call.Read(src + block * BLOCK_BYTES, (end - first) * size);
                    kept.append(elements + (i - first) * size, elements + (i - first + 1) * size);
                }
            }
        }
    }
    std::memcpy(call.Write(dst.view, kept.size()), kept.data(), kept.size());
    call.Count(params.repeatTimes * length);
    SetCounterMode(false);
    return kept.size() / size;
}
} // namespace standin
