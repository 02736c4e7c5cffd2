// Computes Cast, in each of its rounding modes.
#include "standin/vector/cast.h"

#include <optional>

#include "sweep.h"

namespace standin {
namespace {
using AscendC::RoundMode;

thread_local std::optional<float> deqScale;

// Of the two whole numbers around a value, the odd one.
double ToOdd(double value)
{
    const double below = std::floor(value);
    return below == value || std::fmod(below, 2) != 0 ? below : below + 1;
}

struct Rounding {
    const char* name;
    double (*toWhole)(double);
};

Rounding RoundingOf(RoundMode mode)
{
    const Rounding roundings[] = {{"NONE", nearbyint}, {"RINT", nearbyint}, {"FLOOR", floor}, {"CEIL", ceil},
                                  {"ROUND", round},    {"TRUNC", trunc},    {"ODD", ToOdd}};
    return roundings[static_cast<size_t>(mode)];
}

// A number that is out of an integer's range saturates.
template <typename Number>
Whole Saturated(Dtype to, Number whole)
{
    const bool isSigned = NameOf(to)[0] != 'u';
    const Whole end = Whole{1} << (BitsOf(to) - isSigned), least = isSigned ? -end : 0;
    return whole >= static_cast<Number>(end) ? end - 1 : whole <= static_cast<Number>(least) ? least : static_cast<Whole>(whole);
}

// An integer as a double. If low bits are lost, the lowest kept bit is set, so that a later rounding to float is right.
double Sticky(Whole value)
{
    constexpr int LOST = 12;
    const bool fits = value < Whole{1} << 52 && value > -(Whole{1} << 52);
    return fits ? static_cast<int64_t>(value)
                : std::ldexp(static_cast<int64_t>(value >> LOST | ((value & ((1 << LOST) - 1)) != 0)), LOST);
}

// Rounds to a number that the dtype holds. Storing a value rounds it to the nearest anyway.
double Narrowed(Dtype to, double value, RoundMode mode)
{
    if (mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT || !std::isfinite(value) || value == 0) {
        return value;
    }
    const int fraction = to == Dtype::FLOAT ? 23 : to == Dtype::HALF ? 10 : 7;
    const int step = std::max(std::ilogb(value), to == Dtype::HALF ? -14 : -126) - fraction;
    return std::ldexp(RoundingOf(mode).toWhole(std::ldexp(value, -step)), step);
}

// NaN gives 0.
Whole ToInteger(Dtype to, double value, RoundMode mode)
{
    return std::isnan(value) ? 0 : Saturated(to, RoundingOf(mode).toWhole(value));
}

template <typename To, typename From, typename Function>
void ConvertEach(const Sweep& sweep, const Operand& dst, const Operand& src, Function function)
{
    const Placed in = sweep.Read(src), out = sweep.Write(dst);
    Repeat<From> values{};
    Repeat<To> results{};
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        sweep.Load(in, repeat, values);
        std::transform(values.begin(), values.begin() + sweep.width, results.begin(), function);
        sweep.Store(out, repeat, results);
    }
}
} // namespace

void Convert(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, RoundMode mode)
{
    const Call call("Cast", site);
    const Dtype to = dst.dtype, from = src.dtype;
    RequireCast(to, from, RoundingOf(mode).name);
    const Sweep sweep(call, lanes, std::max(BitsOf(to), BitsOf(from)));
    Require(sweep.elements % 2 == 0 || (to != Dtype::INT4 && from != Dtype::INT4), "Cast takes int4b_t only in pairs");
    sweep.RequireOrderFree(dst, src);
    if (from == Dtype::FLOAT && to == Dtype::FLOAT) {
        // This rounds to a whole number, and never gives -0.
        ConvertEach<double, double>(sweep, dst, src, [&](double x) { return RoundingOf(mode).toWhole(x) + 0.0; });
    } else if (from == Dtype::INT32 && to == Dtype::HALF) {
        Require(deqScale.has_value(), "Cast turns int32_t into half by a scale, but SetDeqScale has set none");
        ConvertEach<double, Whole>(sweep, dst, src, [&](Whole x) { return Sticky(x) * *deqScale; });
    } else if (IsFloat(from) && IsFloat(to)) {
        ConvertEach<double, double>(sweep, dst, src, [&](double x) { return Narrowed(to, x, mode); });
    } else if (IsFloat(from)) {
        ConvertEach<Whole, double>(sweep, dst, src, [&](double x) { return ToInteger(to, x, mode); });
    } else if (IsFloat(to)) {
        ConvertEach<double, Whole>(sweep, dst, src, [&](Whole x) { return Narrowed(to, Sticky(x), mode); });
    } else {
        ConvertEach<Whole, Whole>(sweep, dst, src, [&](Whole x) { return Saturated(to, x); });
    }
}

void ConvertScalar(Site site, Dtype to, void* result, float value, RoundMode mode)
{
    Enter("Cast", site);
    RequireCast(to, Dtype::FLOAT, RoundingOf(mode).name);
    if (IsFloat(to)) {
        const double narrowed = Narrowed(to, value, mode);
        Encode(to, &narrowed, 1, static_cast<uint8_t*>(result));
    } else {
        const Whole whole = ToInteger(to, value, mode);
        Encode(to, &whole, 1, static_cast<uint8_t*>(result));
    }
}
} // namespace standin

void AscendC::SetDeqScale(half scale)
{
    standin::deqScale = scale;
}
