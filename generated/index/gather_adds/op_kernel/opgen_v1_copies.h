// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Moves the tiles of views between global memory (GM) and a core's own unified buffer (UB). An Input or Output is also
// the tensor in UB that holds its view's current tile. opgen_v1_loop_plan.h explains views and tiles.
#ifndef OPGEN_V1_COPIES_H
#define OPGEN_V1_COPIES_H

#include "opgen_v1_loop.h"
#include "opgen_v1_sweep.h"

namespace opgen_v1 {
// The index counted from the front of an axis of `size`, or -1 where it is outside [-size, size).
template <typename T, typename Size>
__aicore__ inline Size Position(T index, Size size)
{
    auto position = static_cast<std::conditional_t<(sizeof(T) > sizeof(Size)), int64_t, Size>>(index);
    if (std::is_signed_v<T> && position < 0) {
        position += size;
    }
    return static_cast<Size>(position >= 0 && position < size ? position : -1);
}

// Runs of `length` elements, which start a stride apart in GM and a pitch apart in UB.
struct Runs {
    int32_t count;
    int32_t length;
    int64_t stride;
    int32_t pitch;
};

// DataCopyPad moves exactly these elements, so it touches nothing beyond a tensor. In UB, it fills the last block of
// each run with the run's first element.
template <bool IS_STORE, typename T>
__aicore__ inline void CopyRuns(const Local<T>& local, const AscendC::GlobalTensor<T>& global, Runs runs)
{
    constexpr int64_t size = sizeof(T);
    const int64_t gap = (runs.stride - runs.length) * size;
    const int32_t together = runs.count > 1 && gap >= 0 && gap <= UINT32_MAX ? runs.count : 1;
    const auto bytes = static_cast<uint32_t>(runs.length * size);
    const auto inGm = static_cast<uint32_t>(together > 1 ? gap : 0);
    const auto inUb = static_cast<uint32_t>(together > 1 ? (runs.pitch * size - bytes) / BLOCK_BYTES : 0);
    const auto count = static_cast<uint16_t>(together);
    for (int32_t run = 0; run < runs.count; run += together) {
        if constexpr (IS_STORE) {
            const AscendC::DataCopyExtParams params{count, bytes, inUb, inGm, 0};
            AscendC::DataCopyPad(global[run * runs.stride], local[run * runs.pitch], params);
        } else {
            const AscendC::DataCopyExtParams params{count, bytes, inGm, inUb, 0};
            const AscendC::DataCopyPadExtParams<T> noPadding{};
            AscendC::DataCopyPad(local[run * runs.pitch], global[run * runs.stride], params, noPadding);
        }
    }
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> InGm(GM_ADDR address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// A view with `depth` buffers in UB. With two, one is copied while the other is computed on, and Flip swaps them.
template <typename T>
class Buffered : public Local<T> {
public:
    __aicore__ inline Buffered(Loop& loop, Level level, GM_ADDR address, const ViewPlan& view, int32_t depth)
        : loop_(loop), level_(level), view_(view), global_(InGm<T>(address)), spare_(loop.Scratch<T>(level))
    {
        Current() = depth > 1 ? loop.Scratch<T>(level) : spare_;
    }

    __aicore__ inline void Flip()
    {
        const Local<T> last = Current();
        Current() = spare_;
        spare_ = last;
    }

protected:
    __aicore__ inline Local<T>& Current() { return *this; }
    __aicore__ inline bool IsUsed() const { return view_.offset >= 0 && loop_.hasRows; }

    // Copies the box `copied`, whose steps lie `plane` lanes apart in UB. Each copy call takes all its steps or all its
    // lines, whichever are more, and a loop takes the others.
    template <bool IS_STORE>
    __aicore__ inline void CopyBox(const Local<T>& local, const Box& copied, int32_t plane, const Place& place)
    {
        const Runs steps{copied.steps, copied.length, place.stepStride, plane};
        const Runs lines{copied.lines, copied.length, place.lineStride, copied.pitch};
        const Runs& outer = steps.count > lines.count ? lines : steps;
        for (int32_t i = 0; i < outer.count; ++i) {
            const auto first = global_[place.offset + i * outer.stride];
            CopyRuns<IS_STORE>(local[i * outer.pitch], first, steps.count > lines.count ? steps : lines);
        }
    }

    Loop& loop_;
    const Level level_;
    const ViewPlan& view_;
    const AscendC::GlobalTensor<T> global_;
    Local<T> spare_;
};

// A view that a loop reads. An element that broadcasting repeats is read from GM once, and a tile that is still in UB
// is not read again. With an `Index`, the view is a table, and the view after it has the indices that choose its lines.
// An index that is out of range gives zeros.
template <typename T, typename Index = void>
class Input : public Buffered<T> {
public:
    __aicore__ inline Input(Loop& loop, Level level, GM_ADDR address, const ViewPlan& view, GM_ADDR indices = nullptr)
        : Buffered<T>(loop, level, address, view, view.isSteady ? 1 : loop.plan.loadDepth), indices_(indices)
    {}

    // Whether the latest Load has brought other elements.
    __aicore__ inline bool IsNew() const { return isNew_; }

    // Whether the next Fetch goes into the buffer that was last computed on, because the view has only one.
    __aicore__ inline bool OverwritesLatest() const { return isNew_ && this->view_.isSteady; }

    // Moves to the loop's current tile, and tells whether that must be fetched.
    __aicore__ inline bool Seek()
    {
        const Box box = this->loop_.BoxOf(this->level_);
        const Place place = this->loop_.PlaceOf(this->view_, this->level_);
        const Place index = HAS_INDEX ? this->loop_.PlaceOf((&this->view_)[1], this->level_) : Place{};
        const bool isSameBox = box.steps == box_.steps && box.lines == box_.lines && box.length == box_.length;
        isNew_ = this->IsUsed() && !(isSameBox && place.offset == place_.offset && index.offset == index_.offset);
        if (isNew_) {
            box_ = box;
            place_ = place;
            index_ = index;
        }
        return isNew_;
    }

    __aicore__ inline void Fetch()
    {
        if (!isNew_) {
            return;
        }
        this->Flip();
        if constexpr (HAS_INDEX) {
            FetchChosen(Distinct());
        } else {
            this->template CopyBox<false>(*this, Distinct(), box_.Plane(), place_);
        }
    }

    // Repeats what was fetched along the axes to which the view is broadcast.
    __aicore__ inline void Fill()
    {
        if (!isNew_) {
            return;
        }
        const Box got = Distinct();
        const int32_t pitch = box_.pitch / PER_BLOCK;
        for (int32_t step = 0; step < got.steps; ++step) {
            const Local<T> first = (*this)[step * box_.Plane()];
            if (got.length < box_.length && pitch > 1) {
                SweepCopy(first[PER_BLOCK], first, {got.lines, pitch - 1, pitch}, {pitch, 0});
            }
            if (got.lines < box_.lines) {
                SweepCopy(first[box_.pitch], first, {box_.lines - 1, pitch, pitch}, {0, 1});
            }
        }
        if (got.steps < box_.steps) {
            const int32_t plane = box_.lines * pitch;
            SweepCopy((*this)[box_.Plane()], this->Current(), {box_.steps - 1, plane, plane}, {0, 1});
        }
    }

protected:
    static constexpr bool HAS_INDEX = !std::is_void_v<Index>;
    static constexpr int32_t PER_BLOCK = BLOCK_BYTES / sizeof(T);

    // The part of the box that is read from GM: it has length 1 along each axis to which the view is broadcast.
    __aicore__ inline Box Distinct() const
    {
        return {place_.stepStride == 0 && index_.stepStride == 0 ? 1 : box_.steps,
                place_.lineStride == 0 && index_.lineStride == 0 ? 1 : box_.lines,
                place_.laneStride == 0 && index_.laneStride == 0 ? 1 : box_.length, box_.pitch};
    }

    // Fetches the lines of a table that the indices choose.
    __aicore__ inline void FetchChosen(const Box& got)
    {
        const AscendC::GlobalTensor<Index> indices = InGm<Index>(indices_);
        // The lines that one index chooses.
        const int32_t lines = index_.lineStride == 0 ? got.lines : 1;
        for (int32_t step = 0; step < got.steps; ++step) {
            for (int32_t line = 0; line < got.lines; line += lines) {
                const int64_t at = index_.offset + step * index_.stepStride + line * index_.lineStride;
                const int64_t position = Position(indices.GetValue(at), this->view_.tableSize);
                const Local<T> local = (*this)[step * box_.Plane() + line * box_.pitch];
                if (position < 0) {
                    Lanes{lines * box_.pitch / PER_BLOCK * BLOCK_LANES}.Duplicate(As<int32_t>(local), 0);
                    continue;
                }
                const int64_t offset = place_.offset + step * place_.stepStride + line * place_.lineStride;
                const auto first = this->global_[offset + position * this->view_.tableStride];
                CopyRuns<false>(local, first, {lines, got.length, place_.lineStride, box_.pitch});
            }
        }
    }

    GM_ADDR indices_;
    Box box_{};
    Place place_{};
    Place index_{};
    bool isNew_ = false;
};

// A view that a loop writes.
template <typename T>
class Output : public Buffered<T> {
public:
    __aicore__ inline Output(Loop& loop, Level level, GM_ADDR address, const ViewPlan& view)
        : Buffered<T>(loop, level, address, view, loop.plan.storeDepth)
    {}

    __aicore__ inline bool IsSent() const { return isSent_; }

    // Moves to the other buffer if this one has been handed to a copy, which may still be reading it.
    __aicore__ inline void Renew()
    {
        if (isSent_) {
            this->Flip();
        }
        isSent_ = false;
    }

    // Copies the buffer out to GM. All cores of a team have the same values for their rows, so only the first writes
    // those.
    __aicore__ inline void Send()
    {
        Loop& loop = this->loop_;
        if (this->IsUsed() && (this->level_ == TILE || loop.part == 0)) {
            const Box box = loop.BoxOf(this->level_);
            this->template CopyBox<true>(*this, box, box.Plane(), loop.PlaceOf(this->view_, this->level_));
        }
        isSent_ = true;
    }

private:
    bool isSent_ = false;
};

// Brings the inputs' current tiles into UB, ready for vector calls.
template <typename... Inputs>
__aicore__ inline void Load(Loop& loop, Inputs&... inputs)
{
    if ((0 + ... + inputs.Seek()) > 0) {
        loop.core.loads.Advance((inputs.OverwritesLatest() || ...) ? 1 : loop.plan.loadDepth);
        (inputs.Fetch(), ...);
        Await<HardEvent::MTE2_V>();
        (inputs.Fill(), ...);
    }
}

// Makes the outputs' buffers safe to write, so call it before computing into them. An output that has not been sent
// since the last Prepare keeps its buffer and what that holds.
template <typename... Outputs>
__aicore__ inline void Prepare(Loop& loop, Outputs&... outputs)
{
    if ((outputs.IsSent() || ...)) {
        loop.core.stores.Advance(loop.plan.storeDepth);
        (outputs.Renew(), ...);
    }
}

template <typename... Outputs>
__aicore__ inline void Store(Outputs&... outputs)
{
    Await<HardEvent::V_MTE3>();
    (outputs.Send(), ...);
}
} // namespace opgen_v1

#endif // OPGEN_V1_COPIES_H
