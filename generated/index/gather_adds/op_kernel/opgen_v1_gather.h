// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// On a SoC with SIMT: threads gather a tile of a `take` into UB, where vector calls go on with it.
#ifndef OPGEN_V1_GATHER_H
#define OPGEN_V1_GATHER_H

#include <type_traits>

#include "opgen_v1_copies.h"
#include "simt_api/asc_simt.h"

namespace opgen_v1 {
namespace threads {
// The most threads that leave each one 64 registers, which 64-bit places need.
constexpr int32_t MOST = 512;

struct Strides {
    int64_t step;
    int64_t line;
    int64_t lane;
};

// As a copy does, threads fill the last block of a line with the line's first element: `padded` lanes in all.
struct Tile {
    int32_t steps;
    int32_t lines;
    int32_t length;
    int32_t padded;
    int32_t pitch;
    int32_t plane;
};

// Elements are only moved, so one function serves all dtypes of a size.
template <typename T>
using Bits = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                                std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;

// The index counted from the front of an axis of `size`, or -1 where it is outside [-size, size).
template <typename T, typename Size>
__simt_callee__ __aicore__ inline Size Position(T index, Size size)
{
    auto position = static_cast<std::conditional_t<(sizeof(T) > sizeof(Size)), int64_t, Size>>(index);
    if (std::is_signed_v<T> && position < 0) {
        position += size;
    }
    return static_cast<Size>(position >= 0 && position < size ? position : -1);
}

// The threads form a box with the tile's three axes, so that none has to divide to find its elements.
template <typename T, typename Index>
__simt_vf__ __aicore__ __launch_bounds__(MOST) inline void Gather(__ubuf__ T* local, Tile tile, __gm__ T* table,
    Strides inTable, __gm__ Index* indices, Strides inIndices, int64_t tableSize, int64_t tableStride)
{
    for (int32_t step = threadIdx.z; step < tile.steps; step += blockDim.z) {
        for (int32_t line = threadIdx.y; line < tile.lines; line += blockDim.y) {
            __ubuf__ T* to = local + step * tile.plane + line * tile.pitch;
            __gm__ T* from = table + step * inTable.step + line * inTable.line;
            __gm__ Index* at = indices + step * inIndices.step + line * inIndices.line;
            for (int32_t lane = threadIdx.x; lane < tile.padded; lane += blockDim.x) {
                const int32_t source = lane < tile.length ? lane : 0;
                const int64_t position = Position(at[source * inIndices.lane], tableSize);
                to[lane] = position < 0 ? T{0} : from[source * inTable.lane + position * tableStride];
            }
        }
    }
}
} // namespace threads

// An `Input` whose indices may vary along a line, and whose table may have any stride there.
template <typename T, typename Index>
class Gathered : public Input<T, Index> {
public:
    __aicore__ inline Gathered(Loop& loop, Level level, GM_ADDR address, const ViewPlan& view, GM_ADDR indices)
        : Input<T, Index>(loop, level, address, view, indices)
    {}

    // Threads run on the vector pipe, after the calls that read the buffer's last tile and before those that read this
    // one. So they need no event of their own.
    __aicore__ inline void Fetch()
    {
        if (!this->IsNew()) {
            return;
        }
        const Box got = this->Distinct();
        const Place& place = this->place_;
        const Place& index = this->index_;
        if (index.laneStride == 0 && place.laneStride == 1 && got.length >= SHORTEST_COPY) {
            Input<T, Index>::Fetch();
            return;
        }
        this->Flip();
        using Bits = threads::Bits<T>;
        const int32_t padded = RoundUpTo(got.length, this->PER_BLOCK);
        const int32_t x = Least(padded, threads::MOST);
        const int32_t y = Least(got.lines, threads::MOST / x);
        const int32_t z = Least(got.steps, threads::MOST / (x * y));
        asc_vf_call<threads::Gather<Bits, Index>>(
            dim3(x, y, z), (__ubuf__ Bits*)this->GetPhyAddr(),
            threads::Tile{got.steps, got.lines, got.length, padded, got.pitch, this->box_.Plane()},
            (__gm__ Bits*)this->global_.GetPhyAddr() + place.offset, StridesOf(place),
            reinterpret_cast<__gm__ Index*>(this->indices_) + index.offset, StridesOf(index), this->view_.tableSize,
            this->view_.tableStride);
    }

private:
    // For each line that it copies, the scalar unit reads an index and makes a call. Shorter lines than this are
    // assumed to be faster by threads.
    static constexpr int32_t SHORTEST_COPY = 512 / sizeof(T);

    __aicore__ inline static threads::Strides StridesOf(const Place& place)
    {
        return {place.stepStride, place.lineStride, place.laneStride};
    }
};
} // namespace opgen_v1

#endif // OPGEN_V1_GATHER_H
