// Computes the functions of standin/vector/math.h, and checks their temporary buffers.
#include "standin/vector/math.h"

#include <string_view>
#include <unordered_map>

#include "sweep.h"

namespace standin {
namespace {
enum class InPlace { NO, YES };

struct Function {
    // The least temporary buffer, in repeats of 256 bytes.
    size_t workForHalf;
    size_t workForFloat;
    // Whether the destination may be a source. It is YES where the reference allows that, and where Ascend C is done
    // with the source before it writes the destination.
    InPlace inPlace;
    double (*onFloats)(double, double, double);
    Whole (*onIntegers)(Whole, Whole, Whole) = nullptr;
};

// Ascend C's formula. Its error is small beside 1, but not beside a result near zero.
float TanhByExp(float x)
{
    const float grown = expf(2 * static_cast<float>(Larger(Smaller(x, 8.8f), -8.8f)));
    return (grown - 1) / (grown + 1);
}

Whole IntegerPower(Whole base, Whole exponent, Whole)
{
    if (exponent < 0 && base != 1 && base != -1) {
        return 0;
    }
    uint64_t result = 1, factor = base;
    for (uint64_t bits = exponent < 0 ? -exponent : exponent; bits != 0; bits >>= 1, factor *= factor) {
        result *= bits & 1 ? factor : 1;
    }
    return result;
}

// Except for Tanh, these are the exact functions, which the chip's polynomials only come close to.
const Function& FunctionNamed(std::string_view name)
{
    static const std::unordered_map<std::string_view, Function> functions = {
        {"Tanh", {4, 1, InPlace::YES, ON_FLOATS(TanhByExp(a))}},
        {"Erf", {8, 3, InPlace::NO, ON_FLOATS(std::erf(a))}},
        {"Erfc", {16, 7, InPlace::NO, ON_FLOATS(std::erfc(a))}},
        {"Sigmoid", {1, 1, InPlace::YES, ON_FLOATS(1 / (1 + std::exp(-a)))}},
        {"Silu", {0, 0, InPlace::NO, ON_FLOATS(a / (1 + std::exp(-a)))}},
        {"Swish", {0, 0, InPlace::NO, ON_FLOATS(a / (1 + std::exp(-a * b)))}},
        {"Gelu", {1, 1, InPlace::YES, ON_FLOATS(a / (1 + std::exp(-std::sqrt(8 / M_PI) * (a + 0.044715 * a * a * a))))}},
        {"Sin", {8, 2, InPlace::NO, ON_FLOATS(std::sin(a))}},
        {"Cos", {8, 2, InPlace::NO, ON_FLOATS(std::cos(a))}},
        {"Tan", {10, 4, InPlace::NO, ON_FLOATS(std::tan(a))}},
        {"Asin", {6, 2, InPlace::NO, ON_FLOATS(std::asin(a))}},
        {"Acos", {6, 2, InPlace::NO, ON_FLOATS(std::acos(a))}},
        {"Atan", {12, 5, InPlace::NO, ON_FLOATS(std::atan(a))}},
        {"Sinh", {4, 1, InPlace::NO, ON_FLOATS(std::sinh(a))}},
        {"Cosh", {6, 2, InPlace::NO, ON_FLOATS(std::cosh(a))}},
        {"Asinh", {3, 3, InPlace::NO, ON_FLOATS(std::asinh(a))}},
        {"Acosh", {2, 1, InPlace::NO, ON_FLOATS(std::acosh(a))}},
        {"Atanh", {4, 1, InPlace::NO, ON_FLOATS(std::atanh(a))}},
        {"Exp", {0, 0, InPlace::YES, ON_FLOATS(std::exp(a))}},
        {"Log", {0, 0, InPlace::YES, ON_FLOATS(std::log(a))}},
        {"Log2", {1, 0, InPlace::YES, ON_FLOATS(std::log2(a))}},
        {"Log10", {0, 0, InPlace::YES, ON_FLOATS(std::log10(a))}},
        // These four are Cast from float to float, which never gives -0.
        {"Floor", {2, 0, InPlace::YES, ON_FLOATS(std::floor(a) + 0.0)}},
        {"Ceil", {2, 0, InPlace::YES, ON_FLOATS(std::ceil(a) + 0.0)}},
        {"Round", {1, 0, InPlace::YES, ON_FLOATS(std::nearbyint(a) + 0.0)}},
        {"Trunc", {2, 0, InPlace::YES, ON_FLOATS(std::trunc(a) + 0.0)}},
        {"Frac", {4, 0, InPlace::NO, ON_FLOATS(a - std::trunc(a))}},
        {"Sign", {3, 3, InPlace::NO, ON_FLOATS((a > 0) - (a < 0))}},
        {"Fmod", {6, 0, InPlace::NO, ON_FLOATS(std::fmod(a, b))}},
        {"Power", {1, 1, InPlace::NO, ON_FLOATS(std::pow(a, b)), IntegerPower}},
        {"Xor", {1, 1, InPlace::NO, nullptr, ON_INTEGERS(a ^ b)}},
        {"ClampMax", {0, 0, InPlace::YES, ON_FLOATS(Smaller(a, b))}},
        {"ClampMin", {0, 0, InPlace::YES, ON_FLOATS(Larger(a, b))}},
    };
    return functions.at(name);
}
} // namespace

void MathFunction(const char* name, Site site, const Operand& dst, const Operand& left, const Operand& right, View work,
                  size_t count)
{
    const Call call(name, site);
    RequireDtype(name, dst.dtype);
    const Function& function = FunctionNamed(name);
    const size_t size = BytesOf(dst.dtype), bytes = count * size;
    const size_t least = (size == 2 ? function.workForHalf : function.workForFloat) * REPEAT_BYTES;
    Require(work.Size() >= least, "%s's temporary buffer is too small: it has %zu bytes, and needs %zu", name, work.Size(),
            least);
    // How much more of the buffer is used depends on how it is divided.
    const size_t used = least == 0 ? 0 : std::min(bytes, work.Size() / least * REPEAT_BYTES);
    for (const Operand* each : {&dst, &left, &right}) {
        if (each->isTensor) {
            const bool isAllowed = each == &dst || (function.inPlace == InPlace::YES && each->view.address == dst.view.address);
            Require(isAllowed || !Overlap(dst.view, bytes, each->view, bytes), "%s's destination overlaps a source", name);
            Require(used == 0 || !Overlap(work, used, each->view, bytes), "%s's temporary buffer overlaps an operand", name);
        }
    }
    const Sweep sweep(call, Counted(count), BitsOf(dst.dtype));
    IsFloat(dst.dtype) ? sweep.Map<double>(dst, left, right, false, function.onFloats)
                       : sweep.Map<Whole>(dst, left, right, false, function.onIntegers);
    if (used > 0) {
        call.Spoil(work, used);
    }
}
} // namespace standin
