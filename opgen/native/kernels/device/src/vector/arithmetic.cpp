// Computes the instructions of standin/vector/arithmetic.h, from one table of operations by name.
#include "standin/vector/arithmetic.h"

#include <string_view>
#include <unordered_map>

#include "sweep.h"

#define ON_BOTH(result) ON_FLOATS(result), ON_INTEGERS(result)

namespace standin {
namespace {
struct Operation {
    double (*onFloats)(double, double, double);
    Whole (*onIntegers)(Whole, Whole, Whole);
    bool accumulates = false;
};

const Operation& OperationNamed(std::string_view name)
{
    const Operation add{ON_BOTH(a + b)};
    const Operation multiply{ON_FLOATS(a * b), ON_INTEGERS(static_cast<uint64_t>(a) * static_cast<uint64_t>(b))};
    const Operation larger{ON_FLOATS(Larger(a, b)), ON_INTEGERS(std::max(a, b))};
    const Operation smaller{ON_FLOATS(Smaller(a, b)), ON_INTEGERS(std::min(a, b))};
    const Operation addProduct{ON_FLOATS(a * b + old), nullptr, true};
    const Operation scaleAddRelu{ON_FLOATS(Larger(a * old + b, 0)), nullptr, true};
    static const std::unordered_map<std::string_view, Operation> operations = {
        {"Add", add},
        {"Adds", add},
        {"Sub", {ON_BOTH(a - b)}},
        {"Mul", multiply},
        {"Muls", multiply},
        {"Div", {ON_FLOATS(a / b), nullptr}},
        {"Max", larger},
        {"Maxs", larger},
        {"Min", smaller},
        {"Mins", smaller},
        {"Abs", {ON_FLOATS(std::fabs(a)), ON_INTEGERS(a < 0 ? -a : a)}},
        {"Exp", {ON_FLOATS(std::exp(a)), nullptr}},
        {"Ln", {ON_FLOATS(std::log(a)), nullptr}},
        {"Sqrt", {ON_FLOATS(std::sqrt(a)), nullptr}},
        // On the chip these two are estimates, which the reference does not define.
        {"Reciprocal", {ON_FLOATS(1 / a), nullptr}},
        {"Rsqrt", {ON_FLOATS(1 / std::sqrt(a)), nullptr}},
        {"Relu", {ON_BOTH(a <= 0 ? 0 : a)}},
        {"LeakyRelu", {ON_FLOATS(a < 0 ? a * b : a), nullptr}},
        {"AddRelu", {ON_BOTH(a + b <= 0 ? 0 : a + b)}},
        {"SubRelu", {ON_BOTH(a - b <= 0 ? 0 : a - b)}},
        {"Axpy", addProduct},
        {"MulAddDst", addProduct},
        {"FusedMulAdd", {ON_FLOATS(a * old + b), nullptr, true}},
        {"MulAddRelu", scaleAddRelu},
        {"FusedMulAddRelu", scaleAddRelu},
        {"Not", {nullptr, ON_INTEGERS(~a)}},
        {"And", {nullptr, ON_INTEGERS(a & b)}},
        {"Or", {nullptr, ON_INTEGERS(a | b)}},
        {"ShiftLeft", {nullptr, ON_INTEGERS(b >= 64 ? 0 : static_cast<uint64_t>(a) << b)}},
        {"ShiftRight", {nullptr, ON_INTEGERS(a >> b)}},
    };
    return operations.at(name);
}

void RequireShift(const char* name, const Operand& amount)
{
    Whole bits;
    Decode(amount.dtype, static_cast<const uint8_t*>(amount.scalar), 1, &bits);
    Require(bits >= 0 && bits <= static_cast<Whole>(BitsOf(amount.dtype)), "%s shifts %s by %d bits", name,
            NameOf(amount.dtype), static_cast<int>(bits));
}

// On NPU architecture 2201, And and Or take 32-bit integers too, but their count is then one of 16-bit halves.
bool CountsHalves(std::string_view name, const Lanes& lanes, Dtype dtype)
{
    const bool isWide = dtype == Dtype::INT32 || dtype == Dtype::UINT32;
    return !STANDIN_IS_REGBASE && isWide && lanes.isCount && (name == "And" || name == "Or");
}

// A few calls may gather their repeats in one place, by a repeat stride of 0.
bool Folds(std::string_view name, const Operand& dst, const Operand& src)
{
    const bool may = name == "Add" || name == "Sub" || name == "Mul" || name == "Max" || name == "Min" ||
                     name == "AddRelu" || name == "SubRelu";
    return may && (dst.repeatStride == 0 || src.repeatStride == 0);
}
} // namespace

void Arithmetic(const char* name, Site site, const Lanes& lanes, const Operand& dst, const Operand& left,
                const Operand& right, Variant variant)
{
    if (CountsHalves(name, lanes, dst.dtype)) {
        Operand halves[] = {dst, left, right};
        for (Operand& each : halves) {
            each.dtype = Dtype::UINT16;
        }
        return Arithmetic(name, site, lanes, halves[0], halves[1], halves[2]);
    }
    const Call call(name, site);
    RequireDtype(name, dst.dtype);
    Require(left.dtype == dst.dtype || (left.dtype == Dtype::HALF && dst.dtype == Dtype::FLOAT),
            "%s does not take %s for a result of %s", name, NameOf(left.dtype), NameOf(dst.dtype));
    if (std::string_view(name).substr(0, 5) == "Shift") {
        RequireShift(name, right);
    }
    const Sweep sweep(call, lanes, BitsOf(dst.dtype));
    for (const Operand* src : {&left, &right}) {
        if (!Folds(name, dst, *src)) {
            sweep.RequireOrderFree(dst, *src);
        }
    }
    const Operation& operation = OperationNamed(name);
    if (variant == Variant::ROUNDING) {
        sweep.Map<Whole>(dst, left, right, false, ON_INTEGERS((a + (Whole{1} << b >> 1)) >> b));
    } else if (!IsFloat(dst.dtype)) {
        sweep.Map<Whole>(dst, left, right, false, operation.onIntegers);
    } else if (variant == Variant::FLUSHING) {
        sweep.Map<double>(dst, left, right, false, [&](double a, double b, double) -> double {
            return Flushed(operation.onFloats(Flushed(a), Flushed(b), 0));
        });
    } else {
        sweep.Map<double>(dst, left, right, operation.accumulates, operation.onFloats);
    }
}
} // namespace standin
