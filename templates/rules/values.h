// The helpers that printed rules call. They mirror opgen/rules/operations.py.
// A line `//# Name` starts the helper of that name, which is emitted only where it is used. It may call those above it,
// and names after a colon are the operators that it needs. `$NAME` is a constant of opgen/rules/limits.py.
// Host code keeps to C++11, as which the toolkit compiles a standalone project's host files for op_build.

//# Missing
// No value: it is not known yet or, with an error, cannot be computed.
struct Missing {
    const char* error;
};

//# Scalar
template <typename T>
struct Scalar {
    Scalar(T given) : value(std::move(given)), known(true) {}
    Scalar(Missing missing) : error(missing.error) {}
    T value{};
    bool known = false;
    const char* error = nullptr;
};

//# Tuple
// A known tuple has a known length, though its items may be unknown.
template <typename T>
struct Tuple {
    using Item = T;
    Tuple() = default;
    Tuple(Missing missing) : known(false), error(missing.error) {}
    Tuple(std::initializer_list<T> given)
    {
        for (const T& item : given) {
            Append(item);
        }
    }
    void Append(const T& item)
    {
        if (known && item.error != nullptr) {
            *this = Missing{item.error};
        } else if (known) {
            items.push_back(item);
        }
    }
    int64_t Size() const { return static_cast<int64_t>(items.size()); }
    std::vector<T> items;
    bool known = true;
    const char* error = nullptr;
};

//# Int
using Int = Scalar<int64_t>;
//# Bool
using Bool = Scalar<bool>;
//# Float
using Float = Scalar<double>;
//# String
using String = Scalar<std::string>;
//# Ints
using Ints = Tuple<Int>;
//# Shapes
using Shapes = Tuple<Ints>;

//# Tensor
struct Tensor {
    Tensor(Ints dims, Int type, Int layout) : shape(std::move(dims)), dtype(type), format(layout) {}
    Tensor(Missing missing) : shape(missing), dtype(missing), format(missing), value(missing), error(missing.error) {}
    Ints shape;
    Int dtype;
    Int format;
    Ints value = Missing{};
    bool absent = false;
    const char* error = nullptr;
};

//# Absent
inline Tensor Absent()
{
    Tensor tensor = Missing{"an optional input that is read is absent"};
    tensor.absent = true;
    tensor.error = nullptr;
    return tensor;
}

//# Spread
// The result where an operand is missing: the first error among them, or else unknown.
template <typename... T>
Missing Spread(const T&... operands)
{
    for (const char* error : {operands.error...}) {
        if (error != nullptr) {
            return Missing{error};
        }
    }
    return Missing{};
}

//# OVERFLOWS
constexpr Missing OVERFLOWS{"a result overflows a 64-bit integer"};
//# DIVIDES_BY_ZERO
constexpr Missing DIVIDES_BY_ZERO{"a number is divided by zero"};
//# TOO_LONG
constexpr Missing TOO_LONG{"a tuple is longer than $MAX_LENGTH items"};
//# LONGEST_TUPLE
constexpr int64_t LONGEST_TUPLE = $MAX_LENGTH;

//# Join
// What two possible results agree on.
template <typename T>
Scalar<T> Join(const Scalar<T>& a, const Scalar<T>& b)
{
    return a.known && b.known && a.value == b.value ? a : Scalar<T>(Missing{});
}

template <typename T>
Tuple<T> Join(const Tuple<T>& a, const Tuple<T>& b)
{
    if (!a.known || !b.known || a.Size() != b.Size()) {
        return Missing{};
    }
    Tuple<T> joined;
    for (size_t i = 0; i < a.items.size(); ++i) {
        joined.Append(Join(a.items[i], b.items[i]));
    }
    return joined;
}

//# If
template <typename T>
T If(const Bool& condition, const T& then, const T& otherwise)
{
    if (condition.error != nullptr) {
        return Missing{condition.error};
    }
    if (condition.known) {
        return condition.value ? then : otherwise;
    }
    // No call that succeeds takes a branch that fails.
    if (then.error != nullptr || otherwise.error != nullptr) {
        return then.error != nullptr ? otherwise : then;
    }
    return Join(then, otherwise);
}

//# !
inline Bool operator!(const Bool& a)
{
    return a.known ? Bool(!a.value) : a;
}

//# Decide
// Three-valued `or` (decisive is true) and `and`. As in Python, b counts only where a leaves the answer open.
inline Bool Decide(const Bool& a, const Bool& b, bool decisive)
{
    if (a.known) {
        return a.value == decisive ? a : b;
    }
    const bool onlyDecisiveSucceeds = b.error != nullptr || (b.known && b.value == decisive);
    return a.error == nullptr && onlyDecisiveSucceeds ? Bool(decisive) : a;
}

//# &&
inline Bool operator&&(const Bool& a, const Bool& b)
{
    return Decide(a, b, false);
}

//# ||
inline Bool operator||(const Bool& a, const Bool& b)
{
    return Decide(a, b, true);
}
