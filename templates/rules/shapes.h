// The shape functions, and the way into and out of rules. values.h describes the format of this file.

//# Wrap
inline Int Wrap(const Int& axis, const Int& rank)
{
    if (axis.known && axis.value >= 0 && !rank.known && rank.error == nullptr) {
        return axis;
    }
    if (!axis.known || !rank.known) {
        return Spread(axis, rank);
    }
    if (rank.value <= 0 || axis.value < -rank.value || axis.value >= rank.value) {
        return Missing{"an axis is out of range"};
    }
    return axis.value < 0 ? axis.value + rank.value : axis.value;
}

//# Window: Int+ Int- Int*
// The number of places that a sliding window takes.
inline Int Window(const Int& size, const Int& kernel, const Int& stride, const Int& dilation, const Int& padBefore,
                  const Int& padAfter)
{
    if (stride.known && stride.value <= 0) {
        return Missing{"the stride of a window is not positive"};
    }
    const Int span = dilation * (kernel - 1) + 1;
    return FloorDiv(size + padBefore + padAfter - span, stride) + 1;
}

//# Broadcast
// An unknown dim beside any dim but 1 gives that dim, as in CANN's own helper.
inline Ints Broadcast(const Shapes& shapes)
{
    Ints result = shapes.known ? Ints() : Ints(Spread(shapes));
    for (const Ints& shape : shapes.items) {
        if (!shape.known) {
            return shape;
        }
        if (shape.Size() > result.Size()) {
            result.items.insert(result.items.begin(), shape.items.size() - result.items.size(), Int(1));
        }
        auto dim = result.items.end() - shape.Size();
        for (const Int& other : shape.items) {
            const bool otherIsOne = other.known && other.value == 1;
            if (dim->known ? dim->value == 1 : !otherIsOne) {
                *dim = other;
            } else if (other.known && !otherIsOne && other.value != dim->value) {
                return Missing{"the shapes cannot broadcast"};
            }
            ++dim;
        }
    }
    return result;
}

//# Reduce
inline Ints Reduce(const Ints& shape, const Ints& axes, const Bool& keepDims)
{
    if (!shape.known || axes.error != nullptr) {
        return Spread(shape, axes, keepDims);
    }
    bool certain = axes.known;
    std::vector<bool> reduced(shape.items.size(), false);
    for (const Int& axis : axes.items) {
        certain = certain && axis.known;
        // A scalar accepts axis 0.
        if (axis.known && (shape.Size() > 0 || axis.value != 0)) {
            const Int wrapped = Wrap(axis, shape.Size());
            if (!wrapped.known) {
                return Spread(wrapped);
            }
            reduced[static_cast<size_t>(wrapped.value)] = true;
        }
    }
    Ints withOnes;
    Ints kept;
    for (size_t i = 0; i < reduced.size(); ++i) {
        withOnes.Append(reduced[i] ? Int(1) : (certain ? shape.items[i] : Join(shape.items[i], Int(1))));
        if (!reduced[i]) {
            kept.Append(shape.items[i]);
        }
    }
    if (!certain && kept.Size() > 0) {
        // An unknown axis may repeat another, so the rank is known only where exactly one dim must go.
        const bool dropsOne = axes.known && (axes.Size() == 1 || shape.Size() == 1);
        kept = dropsOne ? Join(Slice(kept, 0, -1), Slice(kept, 1)) : Ints(Missing{});
    }
    return If(keepDims, withOnes, kept);
}

//# ToTuple
template <typename T, typename Stored>
Tuple<T> ToTuple(const Stored* items, size_t count)
{
    Tuple<T> tuple;
    for (size_t i = 0; i < count; ++i) {
        tuple.Append(T(items[i]));
    }
    return tuple;
}

//# DecodeShape
// In a graph, -1 is an unknown dim and [-2] an unknown rank.
inline Ints DecodeShape(const std::vector<int64_t>& dims)
{
    if (dims.size() == 1 && dims[0] == -2) {
        return Missing{};
    }
    Ints shape;
    for (const int64_t dim : dims) {
        shape.Append(dim >= 0 ? Int(dim) : Int(Missing{dim == -1 ? nullptr : "an input has a dim below -1"}));
    }
    return shape;
}

//# ReadData
// The integers of a tensor. They are unknown where it is not a constant, and so has no data.
template <typename T>
Ints ReadData(const Ints& shape, const T* data)
{
    const Int size = Prod(shape);
    if (!size.known || size.value > LONGEST_TUPLE) {
        return size.known ? TOO_LONG : Spread(size);
    }
    Ints values;
    for (int64_t i = 0; i < size.value; ++i) {
        if (data == nullptr) {
            values.Append(Missing{});
        } else {
            const int64_t value = static_cast<int64_t>(data[i]);
            values.Append(std::is_unsigned<T>::value && value < 0 ? Int(OVERFLOWS) : Int(value));
        }
    }
    return values;
}

//# Refuse
// Keeps the first reason to refuse the call.
inline void Refuse(std::string& problem, const char* what, const char* why)
{
    if (problem.empty()) {
        problem = std::string(what) + ": " + why;
    }
}

//# Require
// A check that cannot be decided yet passes.
inline void Require(std::string& problem, const Bool& holds, const char* message)
{
    if (holds.error != nullptr) {
        Refuse(problem, message, holds.error);
    } else if (holds.known && !holds.value && problem.empty()) {
        problem = message;
    }
}

//# Concrete
template <typename T>
T Concrete(std::string& problem, const Scalar<T>& scalar, const char* what)
{
    if (!scalar.known) {
        Refuse(problem, what, scalar.error != nullptr ? scalar.error : "it is unknown");
    }
    return scalar.value;
}

//# ConcreteItems
template <typename T>
std::vector<T> ConcreteItems(std::string& problem, const Tuple<Scalar<T>>& tuple, const char* what)
{
    if (!tuple.known) {
        Refuse(problem, what, tuple.error != nullptr ? tuple.error : "it is unknown");
    }
    std::vector<T> values;
    for (const Scalar<T>& item : tuple.items) {
        values.push_back(Concrete(problem, item, what));
    }
    return values;
}

//# EncodeShape
inline std::vector<int64_t> EncodeShape(std::string& problem, const Ints& shape, const char* what)
{
    if (shape.error != nullptr || shape.Size() > $MAX_RANK) {
        Refuse(problem, what, shape.error != nullptr ? shape.error : "it has more than $MAX_RANK dims");
        return {};
    }
    if (!shape.known) {
        return {-2};
    }
    std::vector<int64_t> dims;
    for (const Int& dim : shape.items) {
        if (dim.known && dim.value < 0) {
            Refuse(problem, what, "it has a negative dim");
        }
        dims.push_back(dim.known ? dim.value : -1);
    }
    return dims;
}

//# EncodeShapes
inline std::vector<std::vector<int64_t>> EncodeShapes(std::string& problem, const Shapes& shapes, const char* what)
{
    if (!shapes.known) {
        Refuse(problem, what, shapes.error != nullptr ? shapes.error : "the number of tensors is unknown");
    }
    std::vector<std::vector<int64_t>> all;
    for (const Ints& shape : shapes.items) {
        all.push_back(EncodeShape(problem, shape, what));
    }
    return all;
}

//# Counted
// One item for each tensor of a dynamic output, whose number the graph has fixed.
template <typename T>
Tuple<T> Counted(const Tuple<T>& tuple, size_t count)
{
    if (tuple.known && tuple.items.size() != count) {
        return Missing{"the node has another number of tensors"};
    }
    if (tuple.known || tuple.error != nullptr) {
        return tuple;
    }
    Tuple<T> unknown;
    unknown.items.assign(count, T(Missing{}));
    return unknown;
}
