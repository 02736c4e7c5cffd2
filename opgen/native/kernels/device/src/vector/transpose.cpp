// Computes Transpose and TransDataTo5HD.
#include "standin/vector/transpose.h"

#include "sweep.h"

namespace standin {
// The source blocks are the rows of a matrix, whose columns fill the destination blocks in turn. Elements of one byte
// take only half of each block.
void TransposeBlocks(const char* name, Site site, Dtype dtype, const BlockList& dst, const BlockList& src,
                     const AscendC::TransDataTo5HDParams& params)
{
    constexpr size_t ROWS = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
    const Call call(name, site);
    RequireDtype(name, dtype);
    const size_t size = BytesOf(dtype), used = size == 1 ? BLOCK_BYTES / 2 : BLOCK_BYTES;
    const size_t srcStart = size == 1 && params.srcHighHalf ? used : 0, dstStart = size == 1 && params.dstHighHalf ? used : 0;
    for (size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
        // A lone repeat starts one stride in.
        const size_t steps = (params.repeatTimes == 1 ? 1 : repeat) * BLOCK_BYTES;
        uint8_t columns[ROWS * BLOCK_BYTES];
        for (size_t row = 0; row < ROWS; ++row) {
            const uint8_t* in = call.Read(src.blocks[row] + (steps * params.srcRepStride + srcStart), used, used);
            for (size_t column = 0; column < used / size; ++column) {
                std::memcpy(columns + (column * ROWS + row) * size, in + column * size, size);
            }
        }
        for (size_t block = 0; block < ROWS; ++block) {
            uint8_t* out = call.Write(dst.blocks[block] + (steps * params.dstRepStride + dstStart), used, used);
            std::memcpy(out, columns + block * used, used);
        }
    }
    call.Count(params.repeatTimes * ROWS * used / size);
}
} // namespace standin
