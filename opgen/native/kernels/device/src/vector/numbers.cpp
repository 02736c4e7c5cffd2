// Elements of each dtype, as the numbers that calls compute with.
#include "sweep.h"

namespace standin {
namespace {
// Calls `visit` with a null pointer to the C++ type of a dtype of whole bytes.
template <typename Number, typename Visit>
void WithType(Dtype dtype, Visit visit)
{
    if constexpr (std::is_same_v<Number, double>) {
        switch (dtype) {
            case Dtype::HALF: return visit(static_cast<half*>(nullptr));
            case Dtype::BFLOAT16: return visit(static_cast<bfloat16_t*>(nullptr));
            case Dtype::FLOAT: return visit(static_cast<float*>(nullptr));
            default: break;
        }
    } else {
        switch (dtype) {
            case Dtype::INT8: return visit(static_cast<int8_t*>(nullptr));
            case Dtype::UINT8: return visit(static_cast<uint8_t*>(nullptr));
            case Dtype::INT16: return visit(static_cast<int16_t*>(nullptr));
            case Dtype::UINT16: return visit(static_cast<uint16_t*>(nullptr));
            case Dtype::INT32: return visit(static_cast<int32_t*>(nullptr));
            case Dtype::UINT32: return visit(static_cast<uint32_t*>(nullptr));
            case Dtype::INT64: return visit(static_cast<int64_t*>(nullptr));
            case Dtype::UINT64: return visit(static_cast<uint64_t*>(nullptr));
            default: break;
        }
    }
    Fail(Fault::UNSUPPORTED, "the stand-in lacks this call for %s", NameOf(dtype));
}
} // namespace

template <typename Number>
void Decode(Dtype dtype, const uint8_t* bytes, size_t count, Number* numbers)
{
    if (dtype == Dtype::INT4) {
        for (size_t i = 0; i < count; ++i) {
            numbers[i] = ((bytes[i / 2] >> i % 2 * 4 & 15) ^ 8) - 8;
        }
        return;
    }
    WithType<Number>(dtype, [&](auto* type) {
        std::remove_pointer_t<decltype(type)> element;
        for (size_t i = 0; i < count; ++i) {
            std::memcpy(&element, bytes + i * sizeof(element), sizeof(element));
            numbers[i] = element;
        }
    });
}

template <typename Number>
void Encode(Dtype dtype, const Number* numbers, size_t count, uint8_t* bytes)
{
    if (dtype == Dtype::INT4) {
        for (size_t i = 0; i + 1 < count; i += 2) {
            bytes[i / 2] = (static_cast<int>(numbers[i]) & 15) | (static_cast<int>(numbers[i + 1]) & 15) << 4;
        }
        return;
    }
    WithType<Number>(dtype, [&](auto* type) {
        using T = std::remove_pointer_t<decltype(type)>;
        for (size_t i = 0; i < count; ++i) {
            const T element(static_cast<std::conditional_t<std::is_integral_v<T>, T, float>>(numbers[i]));
            std::memcpy(bytes + i * sizeof(T), &element, sizeof(T));
        }
    });
}

template void Decode(Dtype, const uint8_t*, size_t, double*);
template void Decode(Dtype, const uint8_t*, size_t, Whole*);
template void Encode(Dtype, const double*, size_t, uint8_t*);
template void Encode(Dtype, const Whole*, size_t, uint8_t*);

Operand AsBits(Operand operand)
{
    const size_t bytes = BytesOf(operand.dtype);
    operand.dtype = bytes == 8 ? Dtype::UINT64 : bytes == 4 ? Dtype::UINT32 : bytes == 2 ? Dtype::UINT16 : Dtype::UINT8;
    return operand;
}

double RoundedTo(Dtype dtype, double value)
{
    uint8_t bytes[sizeof(float)];
    Encode(dtype, &value, 1, bytes);
    Decode(dtype, bytes, 1, &value);
    return value;
}

// Both pass NaN on, and take +0 for larger than -0.
double Larger(double a, double b)
{
    return a > b || a != a || (a == b && std::signbit(b)) ? a : b;
}

double Smaller(double a, double b)
{
    return a < b || a != a || (a == b && std::signbit(a)) ? a : b;
}
} // namespace standin
