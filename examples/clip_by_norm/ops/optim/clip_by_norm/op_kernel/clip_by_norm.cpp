// ClipByNorm, in two passes over x. In the first, each core sums the squares of its share and leaves that sum in the
// workspace. The cores then wait for each other, each adds up all the sums, and the second pass scales its share.

#include "kernel_operator.h"
#include "clip_by_norm_tiling_data.h"
#include "clip_by_norm_tiling_key.h"

namespace NsClipByNorm {
using namespace AscendC;

constexpr int32_t BUFFERS = 2; // in each queue, so that one tile is copied while another is computed
constexpr int32_t SLOT = 8;    // the floats that a core has in the workspace: one block of 32 bytes

// Makes the event's second pipe wait for all that the first has been given. Queues do this for their own tensors.
template <HardEvent EVENT>
__aicore__ inline void Await(TPipe& pipe)
{
    const event_t id = static_cast<event_t>(pipe.FetchEventID(EVENT));
    SetFlag<EVENT>(id);
    WaitFlag<EVENT>(id);
}

template <typename T>
class Kernel {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR norm, GM_ADDR workspace, const ClipByNormTilingData& data)
    {
        const int64_t start = GetBlockIdx() * data.blockFactor;
        length_ = GetBlockIdx() == GetBlockNum() - 1 ? data.tailBlockFactor : data.blockFactor;
        tile_ = static_cast<int32_t>(data.tileLength);
        maxNorm_ = data.maxNorm;
        x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + start, length_);
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + start, length_);
        norm_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(norm), 1);
        slots_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(GetUserWorkspace(workspace)), GetBlockNum() * SLOT);
        pipe_.InitBuffer(inQueue_, BUFFERS, tile_ * sizeof(T));
        pipe_.InitBuffer(outQueue_, BUFFERS, tile_ * sizeof(T));
        pipe_.InitBuffer(wideBuffer_, tile_ * sizeof(float));
        pipe_.InitBuffer(sumsBuffer_, tile_ * sizeof(float));
        pipe_.InitBuffer(slotBuffer_, SLOT * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        PublishSumOfSquares();
        SyncAll();
        const float norm = CombineSums();
        Scale(norm > maxNorm_ ? maxNorm_ / norm : 1.0f);
    }

private:
    __aicore__ inline int32_t CountAt(int64_t offset) const
    {
        return static_cast<int32_t>(length_ - offset < tile_ ? length_ - offset : tile_);
    }

    // DataCopyPad moves exactly these bytes. DataCopy would round the last tile to whole blocks.
    __aicore__ inline DataCopyExtParams Elements(int32_t count) const
    {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    // Brings a tile of x into `wide`, as floats.
    __aicore__ inline void Load(const LocalTensor<float>& wide, int64_t offset, int32_t count)
    {
        LocalTensor<T> tile = inQueue_.AllocTensor<T>();
        DataCopyPad(tile, x_[offset], Elements(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
        inQueue_.EnQue(tile);
        tile = inQueue_.DeQue<T>();
        if constexpr (IsSameType<T, float>::value) {
            Muls(wide, tile, 1.0f, count);
        } else {
            Cast(wide, tile, RoundMode::CAST_NONE, count);
        }
        inQueue_.FreeTensor(tile);
        PipeBarrier<PIPE_V>();
    }

    __aicore__ inline void PublishSumOfSquares()
    {
        const LocalTensor<float> wide = wideBuffer_.Get<float>();
        const LocalTensor<float> sums = sumsBuffer_.Get<float>();
        const LocalTensor<float> slot = slotBuffer_.Get<float>();
        Duplicate(sums, 0.0f, tile_);
        Duplicate(slot, 0.0f, SLOT);
        PipeBarrier<PIPE_V>();
        for (int64_t offset = 0; offset < length_; offset += tile_) {
            const int32_t count = CountAt(offset);
            Load(wide, offset, count);
            Mul(wide, wide, wide, count);
            PipeBarrier<PIPE_V>();
            Add(sums, sums, wide, count);
            PipeBarrier<PIPE_V>();
        }
        ReduceSum(slot, sums, wide, tile_);
        Await<HardEvent::V_MTE3>(pipe_);
        DataCopy(slots_[GetBlockIdx() * SLOT], slot, SLOT);
    }

    // Every core learns the norm, and the first writes it out.
    __aicore__ inline float CombineSums()
    {
        const LocalTensor<float> sums = sumsBuffer_.Get<float>();
        const LocalTensor<float> slot = slotBuffer_.Get<float>();
        const int32_t floats = static_cast<int32_t>(GetBlockNum()) * SLOT;
        DataCopy(sums, slots_, floats);
        Await<HardEvent::MTE2_V>(pipe_);
        ReduceSum(slot, sums, wideBuffer_.Get<float>(), floats);
        PipeBarrier<PIPE_V>();
        Sqrt(slot, slot, 1);
        if (GetBlockIdx() == 0) {
            Await<HardEvent::V_MTE3>(pipe_);
            DataCopyPad(norm_, slot, DataCopyExtParams{1, sizeof(float), 0, 0, 0});
        }
        Await<HardEvent::V_S>(pipe_);
        return slot.GetValue(0);
    }

    __aicore__ inline void Scale(float factor)
    {
        const LocalTensor<float> wide = wideBuffer_.Get<float>();
        for (int64_t offset = 0; offset < length_; offset += tile_) {
            const int32_t count = CountAt(offset);
            Load(wide, offset, count);
            LocalTensor<T> tile = outQueue_.AllocTensor<T>();
            if constexpr (IsSameType<T, float>::value) {
                Muls(tile, wide, factor, count);
            } else {
                Muls(wide, wide, factor, count);
                PipeBarrier<PIPE_V>();
                Cast(tile, wide, RoundMode::CAST_RINT, count);
            }
            PipeBarrier<PIPE_V>();
            outQueue_.EnQue(tile);
            tile = outQueue_.DeQue<T>();
            DataCopyPad(y_[offset], tile, Elements(count));
            outQueue_.FreeTensor(tile);
        }
    }

    TPipe pipe_;
    TQue<TPosition::VECIN, 1> inQueue_;
    TQue<TPosition::VECOUT, 1> outQueue_;
    TBuf<TPosition::VECCALC> wideBuffer_;
    TBuf<TPosition::VECCALC> sumsBuffer_;
    TBuf<TPosition::VECCALC> slotBuffer_;
    GlobalTensor<T> x_;
    GlobalTensor<T> y_;
    GlobalTensor<float> norm_;
    GlobalTensor<float> slots_;
    int64_t length_;
    int32_t tile_;
    float maxNorm_;
};
} // namespace NsClipByNorm

template <uint64_t schMode>
__global__ __aicore__ void clip_by_norm(GM_ADDR x, GM_ADDR y, GM_ADDR norm, GM_ADDR workspace, GM_ADDR tiling)
{
    // SyncAll needs the hardware's sync between cores, which a kernel of the type AIV_ONLY is not given.
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    REGISTER_TILING_DEFAULT(ClipByNormTilingData);
    GET_TILING_DATA_WITH_STRUCT(ClipByNormTilingData, tilingData, tiling);
    NsClipByNorm::Kernel<DTYPE_X> kernel;
    kernel.Init(x, y, norm, workspace, tilingData);
    kernel.Process();
}
