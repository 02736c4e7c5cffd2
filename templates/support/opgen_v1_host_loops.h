// Loops on the host's CPU: the places of their views, the totals of their rows, and the tensors between them.
#ifndef OPGEN_V1_HOST_LOOPS_H
#define OPGEN_V1_HOST_LOOPS_H

#include <array>
#include <cstdlib>
#include <limits>
#include <memory>

#include "opgen_v1_call.h"
#include "opgen_v1_host_elements.h"
#include "opgen_v1_strides.h"

namespace opgen_v1 {
namespace {
namespace element {
// The axes of a loop that it keeps, or those that it reduces, from the innermost.
template <size_t VIEWS>
struct Axes {
    using Offsets = std::array<int64_t, VIEWS>;

    struct Axis {
        int64_t dim;
        Offsets strides;
    };

    // Each view's place at the element with that number.
    Offsets Seek(Offsets places, int64_t number) const
    {
        for (size_t axis = 0; number > 0 && axis < axes.size(); ++axis) {
            for (size_t view = 0; view < VIEWS; ++view) {
                places[view] += number % axes[axis].dim * axes[axis].strides[view];
            }
            number /= axes[axis].dim;
        }
        return places;
    }

    std::vector<Axis> axes;
    int64_t count = 0;
};

// Steps through some axes in row-major order, as the range of a `for`. `walk[view]` is that view's present place.
template <size_t VIEWS>
class Walk {
public:
    using Offsets = typename Axes<VIEWS>::Offsets;

    Walk(const Axes<VIEWS>& axes, const Offsets& first) : axes_(axes), first_(first), line_(first)
    {
        if (!axes.axes.empty()) {
            inner_ = axes.axes.front();
        }
    }

    int64_t operator[](size_t view) const { return line_[view] + step_ * inner_.strides[view]; }
    int64_t Number() const { return start_ + step_; }
    Offsets Places() const { return Places(std::make_index_sequence<VIEWS>()); }

    Walk begin() const { return *this; }
    int64_t end() const { return axes_.count; }
    const Walk& operator*() const { return *this; }
    bool operator!=(int64_t count) const { return start_ != count; }

    void operator++()
    {
        if (++step_ == inner_.dim) {
            start_ += step_;
            step_ = 0;
            line_ = start_ == axes_.count ? first_ : axes_.Seek(first_, start_);
        }
    }

private:
    template <size_t... VIEW>
    Offsets Places(std::index_sequence<VIEW...>) const
    {
        return {(*this)[VIEW]...};
    }

    const Axes<VIEWS>& axes_;
    const Offsets first_;
    typename Axes<VIEWS>::Axis inner_{1, {}};
    Offsets line_;
    int64_t start_ = 0;
    int64_t step_ = 0;
};

// One loop of a value, as rows of elements. A row is what a reduction combines, or one element where the loop reduces
// nothing. The loop has no rows until Plan succeeds.
template <size_t VIEWS>
class Loop {
public:
    // `frame` is the shape that the loop runs over, and `kept` is that shape with 1 for each dim that is reduced.
    // `runs` is false for a loop that this call does not need.
    void Plan(Call& call, const Tuple<Int>& frame, const Tuple<Int>& kept, const Strided (&views)[VIEWS],
              const Bool& runs = true)
    {
        if (!call.Concrete(runs, "the condition of", "a loop")) {
            return;
        }
        call.Concrete(Prod(frame), "the shape of", "a value");
        const int64_t rows = call.Concrete(Prod(kept), "the shape of", "a value");
        const Strided* each[VIEWS];
        for (size_t view = 0; view < VIEWS; ++view) {
            call.Succeeded(views[view].status, "the shape of", "a value");
            each[view] = &views[view];
        }
        if (call.Refused() || rows == 0) {
            return;
        }
        LoopShape shape{};
        if (MergeAxes(frame, kept, each, VIEWS, shape, views_)) {
            Divide(shape);
        } else {
            call.Refuse({Blame::NOTHING, "", "", "the tensors have more than 8 axes that cannot be merged"});
        }
    }

    Walk<VIEWS> Rows() const { return {kept_, first_}; }
    Walk<VIEWS> Elements(const Walk<VIEWS>& row) const { return {reduced_, row.Places()}; }
    int64_t RowLength() const { return reduced_.count; }

    // The places of one element of a row.
    auto Element(const Walk<VIEWS>& row, int64_t position) const { return reduced_.Seek(row.Places(), position); }

    // What an index adds to the place of a view that is taken from. `IndexCheck` has found it in range.
    template <typename T>
    int64_t Line(size_t view, T index) const
    {
        return Position(index, views_[view].tableSize) * views_[view].tableStride;
    }

private:
    void Divide(const LoopShape& shape)
    {
        kept_.count = reduced_.count = 1;
        for (int32_t axis = 0; axis < shape.axes; ++axis) {
            Axes<VIEWS>& part = (shape.reduced >> axis & 1) != 0 ? reduced_ : kept_;
            part.count *= shape.dims[axis];
            part.axes.push_back({shape.dims[axis], {}});
            for (size_t view = 0; view < VIEWS; ++view) {
                part.axes.back().strides[view] = views_[view].strides[axis];
            }
        }
        for (size_t view = 0; view < VIEWS; ++view) {
            first_[view] = views_[view].offset;
        }
    }

    ViewPlan views_[VIEWS]{};
    typename Axes<VIEWS>::Offsets first_{};
    Axes<VIEWS> kept_;
    Axes<VIEWS> reduced_;
};

// Looks at all indices of a `take`, also at those whose results no output holds.
class IndexCheck {
public:
    // `size` is that of the axis which they choose from.
    void Plan(Call& call, const Tuple<Int>& shape, const Strided& view, const Int& size, const Bool& runs = true)
    {
        loop_.Plan(call, shape, shape, {view}, runs);
        size_ = runs.Is(true) ? call.Concrete(size, "the shape of", "a value") : 0;
    }

    template <typename T>
    bool Admits(const T* indices) const
    {
        for (const auto& at : loop_.Rows()) {
            if (Position(indices[at[0]], size_) < 0) {
                return false;
            }
        }
        return true;
    }

private:
    Loop<1> loop_;
    int64_t size_ = 0;
};

// A tensor that one loop writes and a later one reads.
class Temporary {
public:
    void Plan(Call& call, const Tuple<Int>& shape, int64_t elementBytes, const Bool& isUsed = true)
    {
        const Int bytes = If<Int>(isUsed, Prod(shape) * Int(elementBytes), 0);
        if (call.Concrete(bytes, "the shape of", "a value") > 0 && !call.Refused()) {
            memory_.reset(std::malloc(static_cast<size_t>(bytes.value)));
            if (memory_ == nullptr) {
                call.Refuse({Blame::NOTHING, "", "", "there is no memory for a part of the value"});
            }
        }
    }

    template <typename T>
    T* Data() const
    {
        return static_cast<T*>(memory_.get());
    }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    std::unique_ptr<void, Free> memory_;
};

// A sum whose error does not grow with the length of a row. Integers wrap.
template <typename T>
class Total {
public:
    void Add(T term)
    {
        if constexpr (std::is_integral_v<T>) {
            sum_ = WrapAdd(sum_, term);
        } else if constexpr (std::is_same_v<T, float>) {
            sum_ += term;
        } else {
            // Neumaier's method: what each addition rounds away is added up apart.
            const T next = sum_ + term;
            lost_ += std::abs(sum_) >= std::abs(term) ? (sum_ - next) + term : (term - next) + sum_;
            sum_ = next;
        }
    }

    T Result() const { return static_cast<T>(std::isfinite(sum_) ? sum_ + lost_ : sum_); }

private:
    std::conditional_t<std::is_same_v<T, float>, double, T> sum_ = 0;
    T lost_ = 0;
};

template <typename T>
class Total<std::complex<T>> {
public:
    void Add(std::complex<T> term)
    {
        real_.Add(term.real());
        imag_.Add(term.imag());
    }

    std::complex<T> Result() const { return {real_.Result(), imag_.Result()}; }

private:
    Total<T> real_;
    Total<T> imag_;
};

// Where a row's maximum starts, and its minimum.
template <typename T>
constexpr T Lowest()
{
    return std::is_integral_v<T> ? std::numeric_limits<T>::lowest() : -std::numeric_limits<T>::infinity();
}

template <typename T>
constexpr T Highest()
{
    return std::is_integral_v<T> ? std::numeric_limits<T>::max() : std::numeric_limits<T>::infinity();
}
} // namespace element
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_HOST_LOOPS_H
