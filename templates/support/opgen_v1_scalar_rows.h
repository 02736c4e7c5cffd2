// The reductions whose results the scalar unit keeps: those of dtypes without vector calls, and those that find or
// choose a place in a row, such as argmax.
#ifndef OPGEN_V1_SCALAR_ROWS_H
#define OPGEN_V1_SCALAR_ROWS_H

#include "opgen_v1_rows.h"
#include "opgen_v1_scalars.h"

namespace opgen_v1 {
template <typename Op, typename T>
__aicore__ inline T Combined(T a, T b)
{
    if constexpr (std::is_same_v<Op, op::Max> || std::is_same_v<Op, op::Min>) {
        return std::is_same_v<Op, op::Max> ? Maximum(a, b) : Minimum(a, b);
    } else if constexpr (std::is_same_v<T, float>) {
        return std::is_same_v<Op, op::Add> ? a + b : a * b;
    } else {
        return std::is_same_v<Op, op::Add> ? WrapAdd(a, b) : WrapMultiply(a, b);
    }
}

// Where a tile has the elements of each row: in runs of `length` lanes, one run in each step.
struct RowLanes {
    __aicore__ inline explicit RowLanes(const Loop& loop)
        : box(loop.BoxOf(TILE)), isLine(loop.IsLineReduced()), length(isLine ? box.length : 1)
    {}

    __aicore__ inline bool IsPadding(int32_t row) const { return !isLine && row % box.pitch >= box.length; }
    __aicore__ inline int32_t Run(int32_t row, int32_t step) const
    {
        return step * box.Plane() + row * (isLine ? box.pitch : 1);
    }

    const Box box;
    const bool isLine;
    const int32_t length;
};

// As SpreadRows, on the scalar unit, for elements that do not have four bytes.
template <typename T>
__aicore__ inline void SpreadRowsByLane(const Loop& loop, const Local<T>& to, const Local<T>& rows)
{
    const RowLanes lanes(loop);
    Await<HardEvent::V_S>();
    for (int32_t row = 0; row < loop.rows.count; ++row) {
        for (int32_t step = 0; step < lanes.box.steps && !lanes.IsPadding(row); ++step) {
            for (int32_t i = 0; i < lanes.length; ++i) {
                to.SetValue(lanes.Run(row, step) + i, rows.GetValue(row));
            }
        }
    }
    Await<HardEvent::S_V>();
}

// As Reduction, but on the scalar unit, one element at a time.
template <typename Op, typename T>
class ScalarReduction : public Local<T> {
public:
    __aicore__ inline ScalarReduction(Loop& loop, T identity)
        : Local<T>(loop.Scratch<T>(ROWS)), loop_(loop), identity_(identity)
    {}

    __aicore__ inline void Take(const Local<T>& tile)
    {
        const RowLanes lanes = Begin();
        for (int32_t row = 0; row < loop_.rows.count; ++row) {
            T result = identity_;
            for (int32_t step = 0; step < lanes.box.steps && !lanes.IsPadding(row); ++step) {
                for (int32_t i = 0; i < lanes.length; ++i) {
                    result = Combined<Op>(result, tile.GetValue(lanes.Run(row, step) + i));
                }
            }
            Merge(row, result);
        }
    }

    __aicore__ inline void Finish()
    {
        Begin();
        if (loop_.plan.parts > 1) {
            const Partials<T> partials(loop_, *this);
            Reset();
            for (int32_t part = 0; part < partials.Count(); ++part) {
                const Local<T> results = partials.Of(part);
                for (int32_t row = 0; row < loop_.rows.count; ++row) {
                    Merge(row, results.GetValue(row));
                }
            }
        }
        hasBegun_ = false;
        Await<HardEvent::S_V>();
    }

protected:
    __aicore__ inline RowLanes Begin()
    {
        Await<HardEvent::V_S>();
        if (!hasBegun_) {
            Reset();
        }
        hasBegun_ = true;
        return RowLanes(loop_);
    }

    __aicore__ inline void Merge(int32_t row, T value)
    {
        this->SetValue(row, Combined<Op>(this->GetValue(row), value));
    }

    Loop& loop_;

private:
    __aicore__ inline void Reset()
    {
        for (int32_t row = 0; row < loop_.rows.count; ++row) {
            this->SetValue(row, identity_);
        }
    }

    const T identity_;
    bool hasBegun_ = false;
};

// The first place in each row, which lies along one axis, at which a condition holds.
class FirstPlace : public ScalarReduction<op::Min, int64_t> {
public:
    __aicore__ inline explicit FirstPlace(Loop& loop)
        : ScalarReduction(loop, INT64_MAX), first_(loop.Scratch<float>(ROWS))
    {}

    // The tile has each lane's own number where the condition holds, and else one that no lane has.
    __aicore__ inline void Take(const Local<float>& numbers)
    {
        Reducer<op::Min>::Tile(loop_, first_, numbers);
        const RowLanes lanes = Begin();
        for (int32_t row = 0; row < loop_.rows.count; ++row) {
            if (!lanes.IsPadding(row) && first_.GetValue(row) < static_cast<float>(loop_.tile.count)) {
                const auto lane = static_cast<int32_t>(first_.GetValue(row));
                const int32_t place = lanes.isLine ? lane % lanes.box.pitch : lane / lanes.box.Plane();
                Merge(row, loop_.Start(lanes.isLine ? LINE : STEP) + place);
            }
        }
    }

private:
    Local<float> first_;
};

// The element of each row that an index chooses, or zero for an index out of range. Adding -0 changes no float.
template <typename T>
class Pick : public ScalarReduction<op::Add, T> {
public:
    __aicore__ inline explicit Pick(Loop& loop) : ScalarReduction<op::Add, T>(loop, static_cast<T>(-0.0f)) {}

    template <typename Index>
    __aicore__ inline void Take(const Local<T>& tile, const Local<Index>& indices)
    {
        const Loop& loop = this->loop_;
        const RowLanes lanes = this->Begin();
        const TileAxis axis = lanes.isLine ? LINE : STEP;
        const int64_t size = loop.plan.dims[loop.plan.tileAxes[axis]];
        for (int32_t row = 0; row < loop.rows.count; ++row) {
            const int64_t place = lanes.IsPadding(row) ? -1 : Position(indices.GetValue(row), size) - loop.Start(axis);
            if (place >= 0 && place < (lanes.isLine ? lanes.length : lanes.box.steps)) {
                const auto within = static_cast<int32_t>(place);
                this->Merge(row, tile.GetValue(lanes.isLine ? lanes.Run(row, 0) + within : lanes.Run(row, within)));
            }
        }
    }
};
} // namespace opgen_v1

#endif // OPGEN_V1_SCALAR_ROWS_H
