// Tuples and generators. values.h describes the format of this file.

//# Tuple==: &&
template <typename T>
Bool operator==(const Tuple<T>& a, const Tuple<T>& b)
{
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    if (a.Size() != b.Size()) {
        return false;
    }
    Bool equal = true;
    for (size_t i = 0; i < a.items.size(); ++i) {
        equal = equal && a.items[i] == b.items[i];
    }
    return equal;
}

//# Contains: ||
template <typename T>
Bool Contains(const Tuple<T>& tuple, const typename Tuple<T>::Item& wanted)
{
    if (!tuple.known || wanted.error != nullptr) {
        return Spread(wanted, tuple);
    }
    Bool found = false;
    for (const T& item : tuple.items) {
        found = found || item == wanted;
    }
    return found;
}

//# Tuple+
template <typename T>
Tuple<T> operator+(Tuple<T> a, const Tuple<T>& b)
{
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    if (a.Size() + b.Size() > LONGEST_TUPLE) {
        return TOO_LONG;
    }
    a.items.insert(a.items.end(), b.items.begin(), b.items.end());
    return a;
}

//# Repeat
template <typename T>
Tuple<T> Repeat(const Tuple<T>& tuple, const Int& count)
{
    if (!tuple.known || !count.known) {
        return Spread(tuple, count);
    }
    if (tuple.Size() > 0 && count.value > LONGEST_TUPLE / tuple.Size()) {
        return TOO_LONG;
    }
    Tuple<T> repeated;
    for (int64_t i = 0; tuple.Size() > 0 && i < count.value; ++i) {
        repeated.items.insert(repeated.items.end(), tuple.items.begin(), tuple.items.end());
    }
    return repeated;
}

//# Len
template <typename T>
Int Len(const Tuple<T>& tuple)
{
    return tuple.known ? Int(tuple.Size()) : Int(Spread(tuple));
}

//# At
template <typename T>
T At(const Tuple<T>& tuple, const Int& index)
{
    if (!tuple.known || !index.known) {
        return Spread(tuple, index);
    }
    if (index.value < -tuple.Size() || index.value >= tuple.Size()) {
        return Missing{"an index is out of range"};
    }
    return tuple.items[static_cast<size_t>(index.value < 0 ? index.value + tuple.Size() : index.value)];
}

//# Slice
// Python's tuple[start:stop:step].
template <typename T>
Tuple<T> Slice(const Tuple<T>& tuple, const Int& start, const Int& stop = INT64_MAX, const Int& step = 1)
{
    if (!tuple.known || !start.known || !stop.known || !step.known) {
        return Spread(tuple, start, stop, step);
    }
    if (step.value == 0) {
        return Missing{"the step of a slice is zero"};
    }
    const int64_t size = tuple.Size();
    const int64_t lowest = step.value > 0 ? 0 : -1;
    const auto clamp = [&](int64_t at) { return std::min(std::max(at < 0 ? at + size : at, lowest), lowest + size); };
    const int64_t last = clamp(stop.value);
    const int64_t stride = std::min(std::max(step.value, -size - 1), size + 1);
    Tuple<T> slice;
    for (int64_t i = clamp(start.value); stride > 0 ? i < last : i > last; i += stride) {
        slice.Append(tuple.items[static_cast<size_t>(i)]);
    }
    return slice;
}

//# Range
inline Ints Range(const Int& start, const Int& stop, const Int& step = 1)
{
    if (!start.known || !stop.known || !step.known) {
        return Spread(start, stop, step);
    }
    if (step.value == 0) {
        return Missing{"the step of a range is zero"};
    }
    Ints range;
    for (int64_t next = start.value; step.value > 0 ? next < stop.value : next > stop.value;) {
        if (range.Size() == LONGEST_TUPLE) {
            return TOO_LONG;
        }
        range.Append(next);
        if (__builtin_add_overflow(next, step.value, &next)) {
            break;
        }
    }
    return range;
}

//# Sum: Int+
inline Int Sum(const Ints& tuple)
{
    Int sum = tuple.known ? Int(0) : Int(Spread(tuple));
    for (const Int& item : tuple.items) {
        sum = sum + item;
    }
    return sum;
}

//# Prod: Int*
inline Int Prod(const Ints& tuple)
{
    Int product = tuple.known ? Int(1) : Int(Spread(tuple));
    for (const Int& item : tuple.items) {
        product = product * item;
    }
    return product;
}

//# Extreme
template <typename T>
T Extreme(const Tuple<T>& tuple, bool greatest)
{
    if (tuple.items.empty()) {
        return tuple.known ? Missing{"min or max is given an empty tuple"} : Spread(tuple);
    }
    T best = tuple.items.front();
    for (const T& item : tuple.items) {
        if (!item.known) {
            return item;
        }
        if (greatest ? item.value > best.value : item.value < best.value) {
            best = item;
        }
    }
    return best;
}

//# Min
template <typename T>
T Min(const Tuple<T>& tuple)
{
    return Extreme(tuple, false);
}

//# Max
template <typename T>
T Max(const Tuple<T>& tuple)
{
    return Extreme(tuple, true);
}

//# Map
template <typename R, typename T, typename Element>
Tuple<R> Map(const Tuple<T>& tuple, Element element)
{
    Tuple<R> result = tuple.known ? Tuple<R>() : Tuple<R>(Spread(tuple));
    for (const T& item : tuple.items) {
        result.Append(element(item));
    }
    return result;
}

//# MapIf
template <typename R, typename T, typename Condition, typename Element>
Tuple<R> MapIf(const Tuple<T>& tuple, Condition condition, Element element)
{
    Tuple<R> result = tuple.known ? Tuple<R>() : Tuple<R>(Spread(tuple));
    for (size_t i = 0; result.known && i < tuple.items.size(); ++i) {
        const Bool wanted = condition(tuple.items[i]);
        if (!wanted.known) {
            return Spread(wanted);
        }
        if (wanted.value) {
            result.Append(element(tuple.items[i]));
        }
    }
    return result;
}

//# All: &&
template <typename T, typename Test>
Bool All(const Tuple<T>& tuple, Test test)
{
    Bool all = tuple.known ? Bool(true) : Bool(Spread(tuple));
    for (const T& item : tuple.items) {
        all = all && test(item);
    }
    return all;
}

//# Any: ||
template <typename T, typename Test>
Bool Any(const Tuple<T>& tuple, Test test)
{
    Bool any = tuple.known ? Bool(false) : Bool(Spread(tuple));
    for (const T& item : tuple.items) {
        any = any || test(item);
    }
    return any;
}
