// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Reduces a tile to one value for each of its rows, and broadcasts such values back over a tile.
#ifndef OPGEN_V1_ROWS_H
#define OPGEN_V1_ROWS_H

#include "opgen_v1_copies.h"

namespace opgen_v1 {
// Combines each element of a tile with the value of its row.
template <typename Op, typename T>
__aicore__ inline void WithRows(const Loop& loop, const Local<T>& to, const Local<T>& tile, const Local<T>& rows)
{
    const Box box = loop.BoxOf(TILE);
    const int32_t pitch = box.pitch / BLOCK_LANES;
    if (!loop.IsLineReduced()) {
        return Sweep<Op>(to, tile, rows, {box.steps, box.lines * pitch, box.lines * pitch}, {0, 1});
    }
    const Local<T> blocks = As<T>(loop.work);
    AscendC::Brcb(blocks, rows, static_cast<uint8_t>(CeilDivide(box.lines, BLOCK_LANES)), {1, VECTOR_BLOCKS});
    AscendC::PipeBarrier<PIPE_V>();
    if (box.lines == 1) {
        return Sweep<Op>(to, tile, blocks, {1, box.steps * pitch, box.steps * pitch}, {0, 0});
    }
    for (int32_t step = 0; step < box.steps; ++step) {
        Sweep<Op>(to[step * box.Plane()], tile[step * box.Plane()], blocks, {box.lines, pitch, pitch}, {1, 0});
    }
}

// Gives each element of a tile the value of its row, which has four bytes.
template <typename T>
__aicore__ inline void SpreadRows(const Loop& loop, const Local<T>& to, const Local<T>& rows)
{
    WithRows<op::Copy>(loop, As<int32_t>(to), As<int32_t>(to), As<int32_t>(rows));
}

// Reduces floats with vector calls. Op is Add, Max or Min.
template <typename Op>
struct Reducer {
    __aicore__ inline static float Identity()
    {
        return std::is_same_v<Op, op::Add> ? 0.0f : std::is_same_v<Op, op::Max> ? -__builtin_inff() : __builtin_inff();
    }

    __aicore__ inline static void Combine(const Local<float>& to, const Local<float>& a, const Local<float>& b,
                                          Lanes lanes)
    {
        if constexpr (std::is_same_v<Op, op::Add>) {
            lanes.Add(to, a, b);
        } else if constexpr (std::is_same_v<Op, op::Max>) {
            lanes.Max(to, a, b);
        } else {
            lanes.Min(to, a, b);
        }
    }

    // Reduces each row of one tile into `to`, and leaves the tile as it is. Elements are combined in pairs, level by
    // level, which keeps a sum accurate.
    __aicore__ inline static void Tile(const Loop& loop, const Local<float>& to, Local<float> tile)
    {
        const Box box = loop.BoxOf(TILE);
        const Local<float> work = As<float>(loop.work);
        for (int32_t steps = box.steps; steps > 1; steps /= 2) {
            const int32_t half = steps / 2 * box.Plane();
            Combine(work, tile, tile[half], {half});
            if (steps % 2 != 0) {
                Combine(work, work, tile[2 * half], {box.Plane()});
            }
            tile = work;
        }
        if (loop.IsLineReduced()) {
            EachLine(to, tile, box, work[box.steps / 2 * box.Plane()]);
        } else {
            loop.rows.DataCopy(to, tile);
        }
    }

private:
    // Ascend C's checks want the results of WholeReduceMax and WholeReduceMin to start at an even lane.
    static constexpr int32_t START_ALIGN = std::is_same_v<Op, op::Add> ? 1 : 2;

    // Reduces each line to one value. One round reduces each vector of a line to one lane, and rounds repeat until a
    // line is at most one vector long. Lanes that a round skips hold the identity.
    __aicore__ inline static void EachLine(const Local<float>& to, Local<float> from, Box box, Local<float> work)
    {
        while (box.length > VECTOR_LANES) {
            const int32_t whole = box.length / VECTOR_LANES;
            const int32_t vectors = CeilDivide(box.length, VECTOR_LANES);
            // Lines with no padding, before or after, are taken as one.
            const int32_t joined = whole % BLOCK_LANES == 0 && box.pitch == whole * VECTOR_LANES ? box.lines : 1;
            // Whole vectors are taken along each line if that needs fewer calls, and the others across the lines.
            const int32_t along = box.lines / joined < whole ? whole : 0;
            const int32_t first = RoundUpTo(along, START_ALIGN);
            const int32_t left = along == vectors ? along : first + (vectors - along - 1) * START_ALIGN + 1;
            const int32_t pitch = RoundUpTo(left, BLOCK_LANES);
            if (left > vectors) {
                Lanes{box.lines * pitch}.Duplicate(work, Identity());
            }
            for (int32_t line = 0; along > 0 && line < box.lines; line += joined) {
                const Box run{1, joined * whole, VECTOR_LANES, VECTOR_LANES};
                EachVector(work[line * pitch], 1, from[line * box.pitch], run);
            }
            for (int32_t vector = along; vector < vectors; ++vector) {
                const Box run{1, box.lines, Least(box.length - vector * VECTOR_LANES, VECTOR_LANES), box.pitch};
                EachVector(work[first + (vector - along) * START_ALIGN], pitch, from[vector * VECTOR_LANES], run);
            }
            AscendC::PipeBarrier<PIPE_V>();
            box = {1, box.lines, left, pitch};
            from = work;
            work = left > VECTOR_LANES ? work[box.Plane()] : work;
        }
        EachVector(to, 1, from, box);
        AscendC::PipeBarrier<PIPE_V>();
    }

    // For lines of at most one vector. Their results lie `gap` lanes apart.
    __aicore__ inline static void EachVector(const Local<float>& to, int32_t gap, const Local<float>& from, Box box)
    {
        constexpr auto order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
        const int32_t stride = box.pitch / BLOCK_LANES;
        constexpr int32_t most = MOST_REPEATS / START_ALIGN * START_ALIGN;
        for (int32_t line = 0; line < box.lines; line += most) {
            const int32_t repeats = Least(box.lines - line, most);
            const Local<float> results = to[line * gap];
            const Local<float> lines = from[line * box.pitch];
            if constexpr (std::is_same_v<Op, op::Add>) {
                AscendC::WholeReduceSum(results, lines, box.length, repeats, gap, 1, stride);
            } else if constexpr (std::is_same_v<Op, op::Max>) {
                AscendC::WholeReduceMax(results, lines, box.length, repeats, gap, 1, stride, order);
            } else {
                AscendC::WholeReduceMin(results, lines, box.length, repeats, gap, 1, stride, order);
            }
        }
    }
};

// The cores of a team tell each other, through the workspace, what each has found in its part of the rows.
template <typename T>
class Partials {
public:
    // Meetings use two places in turn, so no core overwrites what a slower one has yet to read.
    __aicore__ inline Partials(Loop& loop, const Local<T>& own) : loop_(loop)
    {
        const LoopShape& plan = loop.plan;
        stride_ = plan.lanes[ROWS] * PARTIAL_BYTES / sizeof(T);
        const int64_t first = (loop.meetings++ % 2 * plan.teams + loop.team) * plan.parts;
        team_ = InGm<T>(loop.core.workspace + plan.partials)[first * stride_];
        if (loop.hasRows) {
            AscendC::PipeBarrier<PIPE_ALL>();
            CopyRuns<true>(own, team_[loop.part * stride_], {1, loop.rows.count, 0, 0});
        }
        loop.core.Meet();
    }

    __aicore__ inline int32_t Count() const { return loop_.hasRows ? loop_.plan.parts : 0; }

    // The partial results of one core of the team. Ask for the parts in order, as several are fetched at a time.
    __aicore__ inline Local<T> Of(int32_t part) const
    {
        const int32_t pitch = RoundUpTo<int32_t>(loop_.rows.count, BLOCK_BYTES / sizeof(T));
        const int32_t batch = loop_.plan.workBytes / sizeof(T) / pitch;
        if (part % batch == 0) {
            AscendC::PipeBarrier<PIPE_ALL>();
            const Runs runs{Least(batch, Count() - part), loop_.rows.count, stride_, pitch};
            CopyRuns<false>(As<T>(loop_.work), team_[part * stride_], runs);
            AscendC::PipeBarrier<PIPE_ALL>();
        }
        return As<T>(loop_.work)[part % batch * pitch];
    }

private:
    const Loop& loop_;
    AscendC::GlobalTensor<T> team_;
    int64_t stride_;
};

// A reduction of floats by vector calls. Give each tile of a pass to Take. After Finish, this object is the tensor that
// holds the result for each row.
template <typename Op>
class Reduction : public Local<float> {
public:
    __aicore__ inline explicit Reduction(Loop& loop)
        : Local<float>(loop.Scratch<float>(ROWS)), loop_(loop), recent_(loop.Scratch<float>(ROWS)),
          latest_(loop.Scratch<float>(ROWS))
    {}

    __aicore__ inline void Take(const Local<float>& tile)
    {
        if (tiles_ == 0) {
            Reducer<Op>::Tile(loop_, *this, tile);
        } else if (tiles_ % BATCH == 1) {
            Flush();
            Reducer<Op>::Tile(loop_, recent_, tile);
        } else {
            Reducer<Op>::Tile(loop_, latest_, tile);
            Reducer<Op>::Combine(recent_, recent_, latest_, loop_.rows);
        }
        ++tiles_;
    }

    __aicore__ inline void Finish()
    {
        if (tiles_ == 0) {
            loop_.rows.Duplicate<float>(*this, Reducer<Op>::Identity());
        }
        Flush();
        tiles_ = 0;
        if (loop_.plan.parts > 1) {
            const Partials<float> partials(loop_, *this);
            loop_.rows.Duplicate<float>(*this, Reducer<Op>::Identity());
            for (int32_t part = 0; part < partials.Count(); ++part) {
                Reducer<Op>::Combine(*this, *this, partials.Of(part), loop_.rows);
            }
        }
    }

private:
    // Tiles are added up in batches, so that a small sum is not added to a far larger one time after time.
    static constexpr int64_t BATCH = 64;

    __aicore__ inline void Flush()
    {
        if (tiles_ > 1) {
            Reducer<Op>::Combine(*this, *this, recent_, loop_.rows);
        }
    }

    Loop& loop_;
    Local<float> recent_;
    Local<float> latest_;
    int64_t tiles_ = 0;
};
} // namespace opgen_v1

#endif // OPGEN_V1_ROWS_H
