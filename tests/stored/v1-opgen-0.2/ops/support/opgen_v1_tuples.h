// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The tuples of rules, with Python's operations and generators on them.
//
// Each function builds one local tuple and returns only that, which lets the compiler build it in the caller's place.
#ifndef OPGEN_V1_TUPLES_H
#define OPGEN_V1_TUPLES_H

#include <algorithm>
#include <initializer_list>

#include "opgen_v1_dims.h"
#include "opgen_v1_small_vector.h"

namespace opgen_v1 {
namespace {
constexpr Status TOO_LONG{"a tuple has more items than a rule may compute"};

// A known tuple has a known length, though its items may be unknown. Any other has no items.
template <typename T>
struct Tuple {
    Tuple(Status state = KNOWN) : status(state) {}
    Tuple(std::initializer_list<T> given) : status(KNOWN)
    {
        for (const T& item : given) {
            Append(item);
        }
    }

    bool Known() const { return status.Known(); }
    int64_t Size() const { return static_cast<int64_t>(items.Size()); }
    const T& operator[](int64_t index) const { return items[static_cast<size_t>(index)]; }
    const T* begin() const { return items.begin(); }
    const T* end() const { return items.end(); }

    // An item that failed fails the whole tuple.
    void Append(const T& item)
    {
        if (Known() && item.status.Failed()) {
            Reset(item.status);
        } else if (Known()) {
            items.Emplace(item);
        }
    }

    void Reset(Status state)
    {
        items.Clear();
        status = state;
    }

    Status status;
    SmallVector<T> items;
};

template <typename T, typename Stored>
inline Tuple<T> TupleOf(const Stored* items, size_t count)
{
    Tuple<T> tuple;
    for (size_t i = 0; i < count; ++i) {
        tuple.items.Emplace(items[i]);
    }
    return tuple;
}

template <typename T>
Tuple<T> Join(const Tuple<T>& a, const Tuple<T>& b)
{
    Tuple<T> joined(a.Known() && b.Known() && a.Size() == b.Size() ? KNOWN : UNKNOWN);
    for (int64_t i = 0; joined.Known() && i < a.Size(); ++i) {
        joined.Append(Join(a[i], b[i]));
    }
    return joined;
}

template <typename T>
inline Bool operator==(const Tuple<T>& a, const Tuple<T>& b)
{
    if (!a.Known() || !b.Known()) {
        return Spread(a, b);
    }
    if (a.Size() != b.Size()) {
        return false;
    }
    Bool equal = true;
    for (int64_t i = 0; i < a.Size(); ++i) {
        const Bool same = a[i] == b[i];
        if (same.Is(false)) {
            return false;
        }
        equal = same.Known() ? equal : same;
    }
    return equal;
}

template <typename T>
inline Bool operator!=(const Tuple<T>& a, const Tuple<T>& b)
{
    return !(a == b);
}

template <typename T>
inline Tuple<T> operator+(const Tuple<T>& a, const Tuple<T>& b)
{
    Tuple<T> both(Spread(a, b));
    if (both.Known() && a.Size() + b.Size() > MAX_TUPLE_LENGTH) {
        both.Reset(TOO_LONG);
    } else if (both.Known()) {
        both.items.Append(a.begin(), a.end());
        both.items.Append(b.begin(), b.end());
    }
    return both;
}

template <typename T>
inline Tuple<T> Repeat(const Tuple<T>& tuple, const Index& count)
{
    Tuple<T> repeated(Spread(tuple, count));
    const int64_t times = repeated.Known() && tuple.Size() > 0 ? count.value : 0;
    for (int64_t i = 0; i < times; ++i) {
        if (repeated.Size() + tuple.Size() > MAX_TUPLE_LENGTH) {
            repeated.Reset(TOO_LONG);
            break;
        }
        repeated.items.Append(tuple.begin(), tuple.end());
    }
    return repeated;
}

template <typename Dim, typename T>
inline Dim Len(const Tuple<T>& tuple)
{
    return tuple.Known() ? Dim(tuple.Size()) : Dim(tuple.status);
}

template <typename T>
inline T At(const Tuple<T>& tuple, const Index& index)
{
    if (!tuple.Known() || !index.Known()) {
        return Spread(tuple, index);
    }
    if (index.value < -tuple.Size() || index.value >= tuple.Size()) {
        return Status{"an index is out of range"};
    }
    return tuple[index.value < 0 ? index.value + tuple.Size() : index.value];
}

// Python's tuple[start:stop:step].
template <typename T>
inline Tuple<T> Slice(const Tuple<T>& tuple, const Index& start, const Index& stop = INT64_MAX, const Index& step = 1)
{
    Tuple<T> slice(Spread(tuple, start, stop, step));
    if (slice.Known() && step.value == 0) {
        slice.Reset(Status{"the step of a slice is zero"});
    } else if (slice.Known()) {
        const int64_t size = tuple.Size();
        const int64_t low = step.value > 0 ? 0 : -1;
        const auto clamp = [=](int64_t at) { return std::min(std::max(at < 0 ? at + size : at, low), low + size); };
        const int64_t last = clamp(stop.value);
        const int64_t first = clamp(start.value);
        if (step.value == 1) {
            slice.items.Append(tuple.begin() + first, tuple.begin() + std::max(first, last));
        } else {
            const int64_t stride = std::min(std::max(step.value, -size - 1), size + 1);
            for (int64_t i = first; stride > 0 ? i < last : i > last; i += stride) {
                slice.items.Emplace(tuple[i]);
            }
        }
    }
    return slice;
}

template <typename Dim>
inline Tuple<Dim> Range(const Index& start, const Index& stop, const Index& step = 1)
{
    Tuple<Dim> range(Spread(start, stop, step));
    if (range.Known() && step.value == 0) {
        range.Reset(Status{"the step of a range is zero"});
    }
    for (int64_t next = start.value; range.Known() && (step.value > 0 ? next < stop.value : next > stop.value);) {
        if (range.Size() == MAX_TUPLE_LENGTH) {
            range.Reset(TOO_LONG);
            break;
        }
        range.items.Emplace(next);
        if (__builtin_add_overflow(next, step.value, &next)) {
            break;
        }
    }
    return range;
}

template <typename Dim>
inline Dim Sum(const Tuple<Dim>& tuple)
{
    Dim sum = tuple.Known() ? Dim(0) : Dim(tuple.status);
    for (const Dim& item : tuple) {
        sum = sum + item;
    }
    return sum;
}

template <typename Dim>
inline Dim Prod(const Tuple<Dim>& tuple)
{
    Dim product = tuple.Known() ? Dim(1) : Dim(tuple.status);
    for (const Dim& item : tuple) {
        product = product * item;
    }
    return product;
}

template <typename T>
inline T Extreme(const Tuple<T>& tuple, bool largest)
{
    if (tuple.Size() == 0) {
        return tuple.Known() ? Status{"min or max is given an empty tuple"} : tuple.status;
    }
    T best = tuple[0];
    for (int64_t i = 1; i < tuple.Size(); ++i) {
        best = largest ? Larger(best, tuple[i]) : Smaller(best, tuple[i]);
    }
    return best;
}

template <typename T>
inline T Min(const Tuple<T>& tuple)
{
    return Extreme(tuple, false);
}

template <typename T>
inline T Max(const Tuple<T>& tuple)
{
    return Extreme(tuple, true);
}

// tuple(element(item) for item in tuple if condition(item))
template <typename T, typename Condition, typename Element>
inline auto MapIf(const Tuple<T>& tuple, Condition condition, Element element) -> Tuple<decltype(element(tuple[0]))>
{
    Tuple<decltype(element(tuple[0]))> result(tuple.status);
    for (int64_t i = 0; result.Known() && i < tuple.Size(); ++i) {
        const Bool wanted = condition(tuple[i]);
        if (!wanted.Known()) {
            result.Reset(wanted.status);
        } else if (wanted.value) {
            result.Append(element(tuple[i]));
        }
    }
    return result;
}

template <typename T, typename Element>
inline auto Map(const Tuple<T>& tuple, Element element) -> Tuple<decltype(element(tuple[0]))>
{
    return MapIf(tuple, [](const T&) { return Bool(true); }, element);
}

// Python's `any` where true is decisive, and its `all` where false is.
template <typename T, typename Test>
inline Bool Quantify(const Tuple<T>& tuple, Test test, bool decisive)
{
    Bool answer(!decisive, tuple.status);
    for (const T& item : tuple) {
        const Bool next = test(item);
        if (next.Is(!decisive)) {
            continue;
        }
        answer = Decide(answer, next, decisive);
        if (answer.Known()) {
            break;
        }
    }
    return answer;
}

template <typename T, typename Test>
inline Bool All(const Tuple<T>& tuple, Test test)
{
    return Quantify(tuple, test, false);
}

template <typename T, typename Test>
inline Bool Any(const Tuple<T>& tuple, Test test)
{
    return Quantify(tuple, test, true);
}

template <typename T>
inline Bool In(const Like<T>& wanted, const Tuple<T>& tuple)
{
    if (wanted.status.Failed()) {
        return wanted.status;
    }
    return Any(tuple, [&wanted](const T& item) { return item == wanted; });
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TUPLES_H
