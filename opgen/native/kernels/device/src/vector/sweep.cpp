// The mask register, and the walk over the lanes that it chooses.
#include "sweep.h"

#include <unordered_set>

#include "standin/vector/masks.h"

namespace standin {
namespace {
struct MaskRegister {
    uint64_t words[2] = {UINT64_MAX, UINT64_MAX};
    bool counts = false;
};

thread_local MaskRegister maskRegister;

LaneBits FirstLanes(size_t count)
{
    return ~LaneBits() >> (MOST_LANES - std::min(count, MOST_LANES));
}

std::array<uint64_t, 2> WordsOf(const LaneBits& bits)
{
    return {(bits & FirstLanes(64)).to_ullong(), (bits >> 64).to_ullong()};
}

size_t LanesOf(size_t widestBits)
{
    return std::min(MOST_LANES, REPEAT_BYTES * 8 / widestBits);
}
} // namespace

void SetMask(Mask mask)
{
    const auto first = WordsOf(FirstLanes(mask.words[0]));
    std::copy_n(mask.isBits || maskRegister.counts ? mask.words : first.data(), 2, maskRegister.words);
}

void SetCounterMode(bool counts)
{
    maskRegister.counts = counts;
}

bool IsCounterMode()
{
    return maskRegister.counts;
}

size_t CounterOf(const Lanes& lanes)
{
    if (lanes.setsMask) {
        SetMask(lanes.mask);
    }
    return maskRegister.words[0];
}

Sweep::Sweep(const Call& call, size_t count, size_t widestBits) : width(LanesOf(widestBits)), call_(call)
{
    Cover(count);
}

Sweep::Sweep(const Call& call, const Lanes& lanes, size_t widestBits) : width(LanesOf(widestBits)), call_(call)
{
    if (lanes.isCount && lanes.setsMask) {
        maskRegister = {};
        Cover(lanes.mask.words[0]);
        return;
    }
    const uint64_t low = CounterOf(lanes);
    if (maskRegister.counts) {
        Cover(low);
        return;
    }
    Require(lanes.repeats >= 0, "%s is given %d repeats", call.name, static_cast<int>(lanes.repeats));
    mask_ = last_ = (LaneBits(maskRegister.words[1]) << 64 | LaneBits(low)) & FirstLanes(width);
    repeats = mask_.any() ? lanes.repeats : 0;
    elements = repeats * mask_.count();
    isGapless_ = mask_ == FirstLanes(repeats > 1 ? width : elements);
    call.Count(elements);
}

void Sweep::Cover(size_t count)
{
    // Only NPU architecture 2201 promises to do nothing for a count of 0.
    Require(count > 0 || !STANDIN_IS_REGBASE, "%s is given a count of 0", call_.name);
    if (count > 2 * UbSize()) {
        Fail(Fault::OUT_OF_BOUNDS, "%s is given a count of %d", call_.name, static_cast<int>(count));
    }
    elements = count;
    repeats = (count + width - 1) / width;
    mask_ = FirstLanes(width);
    last_ = FirstLanes((count + width - 1) % width + 1);
    isGapless_ = true;
    call_.Count(elements);
}

size_t Sweep::Offset(const Operand& operand, size_t repeat, size_t lane) const
{
    const size_t bits = BitsOf(operand.dtype), within = lane * bits / 8;
    const size_t step = operand.repeatStride == Operand::SIDE_BY_SIDE ? width * bits / 8 : operand.repeatStride * BLOCK_BYTES;
    return repeat * step + within / BLOCK_BYTES * operand.blockStride * BLOCK_BYTES + within % BLOCK_BYTES;
}

bool Sweep::IsDense(const Operand& operand) const
{
    const bool repeatsTouch = repeats == 1 || Offset(operand, 1, 0) == width * BitsOf(operand.dtype) / 8;
    return isGapless_ && operand.blockStride == 1 && repeatsTouch;
}

Placed Sweep::Declare(const Operand& operand, bool writes) const
{
    const auto declare = [&](View view, const auto& extent) {
        return writes ? call_.Write(view, extent) : const_cast<uint8_t*>(call_.Read(view, extent));
    };
    if (!operand.isTensor || repeats == 0) {
        return {operand, nullptr};
    }
    if (IsDense(operand)) {
        return {operand, declare(operand.view, (elements * BitsOf(operand.dtype) + 7) / 8)};
    }
    if (operand.dtype == Dtype::INT4) {
        Fail(Fault::UNSUPPORTED, "the stand-in lacks %s for int4b_t with gaps between the elements", call_.name);
    }
    const auto declareRepeats = [&](size_t first, size_t count) {
        const auto words = WordsOf(Chosen(first));
        const size_t stride = Offset(operand, 1, 0) / BLOCK_BYTES;
        const Repeats lanes{BytesOf(operand.dtype), count, {words[0], words[1]}, operand.blockStride, stride};
        return declare(operand.view + Offset(operand, first, 0), lanes);
    };
    const bool endsShort = repeats > 1 && last_ != mask_;
    uint8_t* bytes = declareRepeats(0, repeats - endsShort);
    if (endsShort) {
        declareRepeats(repeats - 1, 1);
    }
    return {operand, bytes};
}

Placed Sweep::Read(const Operand& operand) const
{
    return Declare(operand, false);
}

Placed Sweep::Write(const Operand& operand) const
{
    return Declare(operand, true);
}

// Calls visit(lane, count, offset) for each run of chosen lanes that lie side by side.
template <typename Visit>
void Sweep::EachRun(const Operand& operand, size_t repeat, Visit visit) const
{
    const LaneBits& chosen = Chosen(repeat);
    if (isGapless_ && operand.blockStride == 1) {
        return visit(0, std::min(width, elements - repeat * width), Offset(operand, repeat, 0));
    }
    const size_t perBlock = BLOCK_BYTES * 8 / BitsOf(operand.dtype);
    for (size_t lane = 0; lane < width; ++lane) {
        if (chosen[lane]) {
            const size_t first = lane;
            while ((lane + 1) % perBlock != 0 && lane + 1 < width && chosen[lane + 1]) {
                ++lane;
            }
            visit(first, lane + 1 - first, Offset(operand, repeat, first));
        }
    }
}

// The reference asks that operands coincide or be apart. A destination that trails its source, as in a narrowing Cast in
// place, gives the same result in any order, and kernels rely on it.
void Sweep::RequireOrderFree(const Operand& dst, const Operand& src) const
{
    if (!src.isTensor || repeats == 0) {
        return;
    }
    const auto extent = [&](const Operand& each) { return Offset(each, repeats - 1, width - 1) + sizeof(uint64_t); };
    const bool trails = dst.view.address <= src.view.address && BitsOf(dst.dtype) <= BitsOf(src.dtype);
    if (!Overlap(dst.view, extent(dst), src.view, extent(src)) || (trails && IsDense(dst) && IsDense(src))) {
        return;
    }
    // One repeat of operands that start together is read before it is written.
    const bool startTogether = dst.view.address == src.view.address;
    const bool lieAlike = Offset(dst, 1, 0) == Offset(src, 1, 0) && dst.dtype == src.dtype && dst.blockStride == 1 &&
                          src.blockStride == 1;
    if (startTogether && lieAlike && mask_ == FirstLanes(mask_.count()) && Offset(dst, 0, mask_.count()) <= Offset(dst, 1, 0)) {
        return;
    }
    std::unordered_set<int64_t> written;
    const auto note = [&](size_t repeat, size_t lane) { written.insert(dst.view.address + Offset(dst, repeat, lane)); };
    for (size_t repeat = 0; repeat < repeats; ++repeat) {
        for (size_t lane = 0; lane < width; ++lane) {
            if (Chosen(repeat)[lane]) {
                Require(written.count(src.view.address + Offset(src, repeat, lane)) == 0,
                        "%s's destination overlaps a source", call_.name);
                if (!startTogether) {
                    note(repeat, lane);
                }
            }
        }
        for (size_t lane = 0; startTogether && lane < width; ++lane) {
            if (Chosen(repeat)[lane]) {
                note(repeat, lane);
            }
        }
    }
}

template <typename Number>
void Sweep::Load(const Placed& operand, size_t repeat, Repeat<Number>& numbers) const
{
    if (operand.isTensor) {
        EachRun(operand, repeat, [&](size_t lane, size_t count, size_t offset) {
            Decode(operand.dtype, operand.bytes + offset, count, &numbers[lane]);
        });
    } else if (operand.scalar != nullptr) {
        Number scalar;
        Decode(operand.dtype, static_cast<const uint8_t*>(operand.scalar), 1, &scalar);
        std::fill_n(numbers.begin(), width, scalar);
    }
}

template <typename Number>
void Sweep::Store(const Placed& operand, size_t repeat, const Repeat<Number>& numbers) const
{
    EachRun(operand, repeat, [&](size_t lane, size_t count, size_t offset) {
        Encode(operand.dtype, &numbers[lane], count, operand.bytes + offset);
    });
}

template void Sweep::Load(const Placed&, size_t, Repeat<double>&) const;
template void Sweep::Load(const Placed&, size_t, Repeat<Whole>&) const;
template void Sweep::Store(const Placed&, size_t, const Repeat<double>&) const;
template void Sweep::Store(const Placed&, size_t, const Repeat<Whole>&) const;
} // namespace standin
