// Computes Duplicate, Copy, the progressions, Brcb and Broadcast.
#include "standin/vector/fill.h"

#include "sweep.h"

namespace standin {
namespace {
void AssignLanes(const Sweep& sweep, const Operand& dst, const Operand& src)
{
    sweep.RequireOrderFree(dst, src);
    sweep.Map<Whole>(AsBits(dst), AsBits(src), {}, false, ON_INTEGERS(a));
}

// One repeat of an operand, as a row that may be longer than 256 bytes.
Operand RowOf(Operand operand, size_t repeat)
{
    operand.view = operand.view + repeat * operand.repeatStride * BLOCK_BYTES;
    operand.repeatStride = operand.blockStride * REPEAT_BYTES / BLOCK_BYTES;
    return operand;
}
} // namespace

void Assign(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& src)
{
    const Call call(name, site);
    RequireDtype(name, dst.dtype);
    if (!src.isTensor || !IsCounterMode()) {
        return AssignLanes(Sweep(call, lanes, BitsOf(dst.dtype)), dst, src);
    }
    // For Copy alone, the counter gives the elements of each repeat.
    const Sweep row(call, CounterOf(lanes), BitsOf(dst.dtype));
    for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        AssignLanes(row, RowOf(dst, repeat), RowOf(src, repeat));
    }
}

void Progression(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& first,
                 const Operand& step)
{
    const Call call(name, site);
    RequireDtype(name, dst.dtype);
    const Sweep sweep(call, lanes, BitsOf(dst.dtype));
    int64_t index = 0;
    const auto next = [&](auto start, auto difference, auto) { return start + difference * index++; };
    IsFloat(dst.dtype) ? sweep.Map<double>(dst, first, step, false, next) : sweep.Map<Whole>(dst, first, step, false, next);
}

void FillBlocks(Site site, const Operand& dst, View src, size_t repeats)
{
    constexpr size_t BLOCKS = REPEAT_BYTES / BLOCK_BYTES;
    const Call call("Brcb", site);
    RequireDtype("Brcb", dst.dtype);
    const size_t size = BytesOf(dst.dtype), blockStride = std::max<size_t>(dst.blockStride, 1);
    if (repeats == 0) {
        return;
    }
    Require(repeats == 1 || dst.view.address != src.address, "Brcb's destination overlaps a source");
    const uint8_t* read = call.Read(src, repeats * BLOCKS * size);
    const std::string elements(read, read + repeats * BLOCKS * size);
    uint8_t* out = call.Write(dst.view, Repeats{4, repeats, {UINT64_MAX, 0}, blockStride, static_cast<size_t>(dst.repeatStride)});
    for (size_t i = 0; i < repeats * BLOCKS; ++i) {
        uint8_t* block = out + (i / BLOCKS * dst.repeatStride + i % BLOCKS * blockStride) * BLOCK_BYTES;
        for (size_t at = 0; at < BLOCK_BYTES; at += size) {
            std::memcpy(block + at, &elements[i * size], size);
        }
    }
    call.Count(repeats * REPEAT_BYTES / size);
}

void Stretch(const char* name, Site site, const Operand& dst, View src, const uint32_t* dstShape, const uint32_t* srcShape,
             int rank, int axis, View work)
{
    const Call call(name, site);
    RequireDtype(name, dst.dtype);
    if (rank > 2) {
        Fail(Fault::UNSUPPORTED, "the stand-in lacks %s for a rank of %d", name, rank);
    }
    const size_t size = BytesOf(dst.dtype), columns = dstShape[rank - 1], srcColumns = srcShape[rank - 1];
    const size_t rows = rank == 2 ? dstShape[0] : 1, srcRows = rank == 2 ? srcShape[0] : 1;
    const bool isTrivial = srcRows * srcColumns == 1 || (srcRows == rows && srcColumns == columns);
    Require(isTrivial || (rank == 2 && srcShape[axis] == 1 && srcShape[1 - axis] == dstShape[1 - axis]),
            "%s's shapes differ by more than a dim of 1 on axis %d", name, axis);
    Require(isTrivial || axis == 1 || columns * size % BLOCK_BYTES == 0, "%s's rows are not a multiple of 32 bytes", name);
    const size_t srcBytes = srcRows * srcColumns * size, bytes = rows * columns * size;
    Require(isTrivial || !Overlap(dst.view, bytes, src, srcBytes), "%s's destination overlaps a source", name);
    const uint8_t* in = call.Read(src, srcBytes);
    if (!isTrivial && work.Size() > 0) {
        call.Spoil(work, std::min(work.Size(), BLOCK_BYTES));
    }
    uint8_t* out = call.Write(dst.view, bytes);
    for (size_t i = 0; i < rows * columns; ++i) {
        std::memmove(out + i * size, in + (i / columns % srcRows * srcColumns + i % columns % srcColumns) * size, size);
    }
    call.Count(rows * columns);
}
} // namespace standin
