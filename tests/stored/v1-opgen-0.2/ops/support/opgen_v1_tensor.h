// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A port's tensor as rules see it, and the way between its shape and GE's, where -1 is an unknown dim and [-2] an
// unknown rank.
#ifndef OPGEN_V1_TENSOR_H
#define OPGEN_V1_TENSOR_H

#include <type_traits>

#include "opgen_v1_shapes.h"

namespace opgen_v1 {
namespace {
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_RANK = -2;
constexpr Status NO_INPUT{"an input is missing"};

// Whoever reads a call starts with a tensor of which nothing is known, and fills in what the call says.
template <typename Dim>
struct Tensor {
    Tensor(Status state = UNKNOWN) : status(state), dtype(state), format(state), shape(state), value(state) {}

    Dim Rank() const { return Len<Dim>(shape); }
    Dim Size() const { return Prod(shape); }
    Bool IsAbsent() const { return isAbsent; }

    template <typename Dims>
    void SetShape(const Dims& dims, size_t rank)
    {
        shape.Reset(rank == 1 && dims[0] == UNKNOWN_RANK ? UNKNOWN : KNOWN);
        for (size_t axis = 0; axis < rank && shape.Known(); ++axis) {
            if (dims[axis] >= 0) {
                shape.items.Emplace(dims[axis]);
            } else {
                shape.Append(dims[axis] == UNKNOWN_DIM ? UNKNOWN : Status{"an input has a dim below -1"});
            }
        }
    }

    // Follows SetShape. A tensor that is not a constant has no data, and then each of its integers is unknown.
    template <typename T>
    void SetValue(const T* data)
    {
        const Dim size = Size();
        value.Reset(size.Known() && size.value > MAX_TUPLE_LENGTH ? TOO_LONG : size.status);
        for (int64_t i = 0; value.Known() && i < size.value; ++i) {
            const int64_t item = data == nullptr ? 0 : static_cast<int64_t>(data[i]);
            const bool overflows = std::is_unsigned<T>::value && item < 0;
            value.Append(data == nullptr ? Dim(UNKNOWN) : (overflows ? Dim(OVERFLOWS) : Dim(item)));
        }
    }

    // The call lacks the tensor. That is a failure unless it is optional; reading one of its fields always is.
    void SetMissing(bool isOptional)
    {
        *this = Tensor(isOptional ? Status{"an optional input that is read is absent"} : NO_INPUT);
        status = isOptional ? UNKNOWN : status;
        isAbsent = isOptional;
    }

    Status status;
    bool isAbsent = false;
    Dim dtype;
    Dim format;
    Tuple<Dim> shape;
    Tuple<Dim> value;
};

// A failure where a rule's result cannot be the shape of a tensor.
template <typename Dim>
inline Status StatusAsShape(const Tuple<Dim>& shape)
{
    for (const Dim& dim : shape) {
        if ((dim < 0).Is(true)) {
            return Status{"it has a negative dim"};
        }
    }
    return shape.Size() > MAX_RANK ? Status{"it has more dims than CANN allows"} : shape.status;
}

// Writes a shape that StatusAsShape accepts into a gert::Shape.
template <typename Shape>
inline void EncodeShape(const Tuple<Int>& shape, Shape& encoded)
{
    encoded.SetDimNum(shape.Known() ? shape.items.Size() : 1);
    if (!shape.Known()) {
        encoded[0] = UNKNOWN_RANK;
    }
    for (size_t axis = 0; axis < shape.items.Size(); ++axis) {
        encoded[axis] = shape.items[axis].Known() ? shape.items[axis].value : UNKNOWN_DIM;
    }
}

// One item for each tensor of a dynamic output, whose number the graph has fixed.
template <typename T>
inline Status StatusAsOutputs(const Tuple<T>& tuple, size_t count)
{
    return tuple.Known() && tuple.items.Size() != count ? Status{"the node has another number of tensors"}
                                                        : tuple.status;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TENSOR_H
