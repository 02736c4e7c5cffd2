// Computes Compare, CompareScalar and Select.
#include "standin/vector/compare.h"

#include "sweep.h"

namespace standin {
namespace {
using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr size_t SELECT_RESERVE = STANDIN_IS_REGBASE ? 0 : 8192;

template <typename Number>
bool Holds(CMPMODE mode, Number a, Number b)
{
    // NPU architecture 2201 departs from IEEE 754: with a NaN on either side, NE is false too.
    const bool differ = STANDIN_IS_REGBASE ? a != b : a < b || a > b;
    const bool answers[] = {(a < b), (a > b), a == b, a <= b, a >= b, differ};
    return answers[static_cast<size_t>(mode)];
}

template <typename Number>
void CompareRepeats(const Call& call, const Sweep& sweep, View bits, const Operand& left, const Operand& right,
                    CMPMODE mode)
{
    const Placed a = sweep.Read(left), b = sweep.Read(right);
    uint8_t* out = call.Write(bits, sweep.elements / 8);
    Repeat<Number> first{}, second{};
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        sweep.Load(a, repeat, first);
        sweep.Load(b, repeat, second);
        for (size_t lane = 0; lane < sweep.width; lane += 8, ++out) {
            *out = 0;
            for (size_t bit = 0; bit < 8; ++bit) {
                *out |= Holds(mode, first[lane + bit], second[lane + bit]) << bit;
            }
        }
    }
}
} // namespace

// A comparison takes whole repeats, and ignores its mask.
void CompareEach(const char* name, Site site, const Lanes& lanes, View bits, const Operand& left, const Operand& right,
                 CMPMODE mode)
{
    const Call call(name, site);
    RequireDtype(name, left.dtype);
    Require(STANDIN_IS_REGBASE || IsFloat(left.dtype) || mode == CMPMODE::EQ, "%s takes integers only with EQ on this SoC",
            name);
    if (STANDIN_IS_REGBASE && !lanes.isCount) {
        Fail(Fault::UNSUPPORTED, "the stand-in lacks %s with a mask on this SoC", name);
    }
    const size_t perRepeat = REPEAT_BYTES / BytesOf(left.dtype);
    const size_t asked = lanes.isCount ? lanes.mask.words[0] : lanes.repeats * perRepeat;
    Require(asked % perRepeat == 0, "%s's length is not a multiple of 256 bytes: it leaves out the last %zu of %zu elements",
            name, asked % perRepeat, asked);
    const bool isCounted = !lanes.isCount && IsCounterMode();
    const size_t count = isCounted ? (CounterOf({0, 0, false}) + perRepeat - 1) / perRepeat * perRepeat : asked;
    const Sweep sweep(call, count, BitsOf(left.dtype));
    if (sweep.repeats == 0) {
        return;
    }
    IsFloat(left.dtype) ? CompareRepeats<double>(call, sweep, bits, left, right, mode)
                        : CompareRepeats<Whole>(call, sweep, bits, left, right, mode);
}

void SelectEach(Site site, const Lanes& lanes, const Operand& dst, View bits, const Operand& ifSet, const Operand& ifClear,
                SELMODE mode)
{
    const Call call("Select", site);
    RequireDtype("Select", dst.dtype);
    // In this mode every repeat goes by the bits of the first.
    const bool reusesBits = mode == SELMODE::VSEL_CMPMASK_SPR;
    if (!reusesBits && FreeUb().Size() < SELECT_RESERVE) {
        Report(Fault::LIMIT, "Select needs 8 KiB of UB that no buffer takes, but %zu bytes are left", FreeUb().Size());
    }
    const Sweep sweep(call, lanes, BitsOf(dst.dtype));
    if (sweep.repeats == 0) {
        return;
    }
    sweep.RequireOrderFree(dst, ifSet);
    sweep.RequireOrderFree(dst, ifClear);
    const size_t lastRepeat = reusesBits ? 0 : sweep.repeats - 1;
    size_t lastLanes = sweep.width;
    while (!sweep.Chosen(lastRepeat)[lastLanes - 1]) {
        --lastLanes;
    }
    // They are copied, as the destination may overlap them.
    const size_t bytes = (lastRepeat * sweep.width + lastLanes + 7) / 8;
    const uint8_t* read = call.Read(bits, bytes);
    const std::string chosen(read, read + bytes);
    size_t index = 0;
    sweep.Map<Whole>(AsBits(dst), AsBits(ifSet), AsBits(ifClear), false, [&](Whole a, Whole b, Whole) {
        const size_t bit = reusesBits ? index++ % sweep.width : index++;
        return bit / 8 < chosen.size() && chosen[bit / 8] >> bit % 8 & 1 ? a : b;
    });
}
} // namespace standin
