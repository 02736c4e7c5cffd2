// What all vector calls share: the walk over their lanes, and elements as numbers. A lane is the place of one element
// within a repeat, which is the 256 bytes that an instruction takes in one step.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <string>

#include "standin/vector/operands.h"

// What a call computes for one lane. `a` and `b` are the sources, and `old` is what the destination held.
#define ON_FLOATS(result) [](double a, [[maybe_unused]] double b, [[maybe_unused]] double old) -> double { return result; }
#define ON_INTEGERS(result) [](Whole a, [[maybe_unused]] Whole b, Whole) -> Whole { return result; }

namespace standin {
constexpr size_t MOST_LANES = 128;

// Floats are computed as doubles, and rounded when they are stored. That is exact for +, -, *, / and the square root.
// Integers are computed in a type that holds every dtype's, and wrap when they are stored.
using Whole = __int128;
using LaneBits = std::bitset<MOST_LANES>;
template <typename Number>
using Repeat = std::array<Number, MOST_LANES>;

size_t BitsOf(Dtype dtype);
void RequireCast(Dtype to, Dtype from, const char* mode);
bool IsCounterMode();

// The count that the mask register holds in counter mode, after the call has set it if it does.
size_t CounterOf(const Lanes& lanes);

inline size_t BytesOf(Dtype dtype)
{
    return BitsOf(dtype) / 8;
}

inline bool IsFloat(Dtype dtype)
{
    return dtype == Dtype::HALF || dtype == Dtype::BFLOAT16 || dtype == Dtype::FLOAT;
}

// The same elements as unsigned integers, for a call that moves bits.
Operand AsBits(Operand operand);

// Elements that lie side by side.
template <typename Number>
void Decode(Dtype dtype, const uint8_t* bytes, size_t count, Number* numbers);
template <typename Number>
void Encode(Dtype dtype, const Number* numbers, size_t count, uint8_t* bytes);

double RoundedTo(Dtype dtype, double value);
double Larger(double a, double b);
double Smaller(double a, double b);

// An operand whose use has been checked, with the address of its bytes.
struct Placed : Operand {
    uint8_t* bytes;
};

// The repeats of one call. The widest dtype among its operands decides how many lanes each has.
class Sweep {
public:
    // Takes the lanes from the mask register, which the call first sets and may afterwards reset.
    Sweep(const Call& call, const Lanes& lanes, size_t widestBits);
    // Leaves the mask register alone.
    Sweep(const Call& call, size_t count, size_t widestBits);

    Placed Read(const Operand& operand) const;
    Placed Write(const Operand& operand) const;

    // Fails where the call would read an element after it has overwritten it.
    void RequireOrderFree(const Operand& dst, const Operand& src) const;

    const LaneBits& Chosen(size_t repeat) const
    {
        return repeat + 1 == repeats ? last_ : mask_;
    }

    // Lanes that the mask leaves out are not touched, on either side.
    template <typename Number>
    void Load(const Placed& operand, size_t repeat, Repeat<Number>& numbers) const;
    template <typename Number>
    void Store(const Placed& operand, size_t repeat, const Repeat<Number>& numbers) const;

    // Stores function(a, b, old) for each lane, where `old` is what the destination held if it `accumulates`.
    template <typename Number, typename Function>
    void Map(const Operand& dst, const Operand& left, const Operand& right, bool accumulates, Function function) const
    {
        const Placed a = Read(left), b = Read(right), old = Read(accumulates ? dst : Operand()), out = Write(dst);
        Repeat<Number> first{}, second{}, results{};
        for (size_t repeat = 0; repeat < repeats; ++repeat) {
            Load(a, repeat, first);
            Load(b, repeat, second);
            Load(old, repeat, results);
            for (size_t lane = 0; lane < width; ++lane) {
                results[lane] = function(first[lane], second[lane], results[lane]);
            }
            Store(out, repeat, results);
        }
    }

    const size_t width;
    size_t repeats = 0;
    size_t elements = 0;

private:
    void Cover(size_t count);
    size_t Offset(const Operand& operand, size_t repeat, size_t lane) const;
    bool IsDense(const Operand& operand) const;
    Placed Declare(const Operand& operand, bool writes) const;
    template <typename Visit>
    void EachRun(const Operand& operand, size_t repeat, Visit visit) const;

    const Call& call_;
    LaneBits mask_;
    LaneBits last_;
    bool isGapless_ = false;
};

inline bool Overlap(View a, size_t aBytes, View b, size_t bBytes)
{
    return a.address < b.address + static_cast<int64_t>(bBytes) && b.address < a.address + static_cast<int64_t>(aBytes);
}
} // namespace standin
