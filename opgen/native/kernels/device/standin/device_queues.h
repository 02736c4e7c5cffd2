// TPipe, which hands out UB, and the buffers and queues that it hands it to.
//
// A queue is no more than events: EnQue and DeQue make the pipe that consumes a buffer wait for the one that filled it,
// and FreeTensor and AllocTensor make the pipe that fills it wait for the one that consumed it.
#pragma once

#include "standin/device_events.h"
#include "standin/device_tensors.h"

namespace standin {
using AscendC::LocalTensor;
using AscendC::TPosition;

constexpr size_t MOST_BUFFERS = STANDIN_IS_REGBASE ? 63 : 64;

// The event from the pipe that fills a buffer to the pipe that consumes it.
constexpr HardEvent QueueEvent(TPosition from, TPosition to)
{
    return from == TPosition::GM ? HardEvent::MTE2_V : to == TPosition::GM ? HardEvent::V_MTE3 : HardEvent::MTE2_MTE3;
}

View ViewOf(const Buffer* buffer);
View PartOf(View whole, size_t offset, size_t bytes, Site site);

struct Queue {
    Buffer* Allocate(Site site);
    void Push(Buffer* buffer, HardEvent event, Site site);
    Buffer* Pop(Site site);
    void PopInPlace(Buffer* buffer, Site site);
    void Free(Buffer* buffer, Site site);
    void FreeEvents(Site site);
    bool HasIdleBuffer() const;

    HardEvent filled;
    size_t depth;
    Buffer* buffers[MOST_BUFFERS] = {};
    Buffer* waiting[MOST_BUFFERS] = {};
    size_t count = 0;
    size_t next = 0; // buffers take turns
    size_t pushed = 0;
    size_t popped = 0;
};

// A stretch of UB that is handed out from its start: all of it for a TPipe, and a part for a TBufPool.
struct Pool {
    View Take(size_t bytes, Site site);
    void Give(Queue& queue, size_t count, size_t bytes, Site site);
    void Share(const Pool& other, size_t bytes, Site site);
    void Reset(Site site);

    View whole;
    size_t used = 0;
    size_t bufferCount = 0;
    Buffer* latest = nullptr; // its queues' buffers form a chain
};

void OpenPipe(Pool& pool, Site site);
void ClosePipe(Pool& pool, bool waits);
Pool* CurrentPipe();

template <typename T>
LocalTensor<T> TensorOf(Buffer* buffer)
{
    const View view = ViewOf(buffer);
    return {view, view.Size(), buffer};
}
} // namespace standin

namespace AscendC {
template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK = 0>
struct TQueBind {
    template <typename T>
    LocalTensor<T> AllocTensor(STANDIN_SITE) { return standin::TensorOf<T>(queue.Allocate(site)); }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor, STANDIN_SITE) { tensor = AllocTensor<T>(site); }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor, STANDIN_SITE) { return EnQue<FROM, TO>(tensor, site); }

    template <TPosition OWN_FROM, TPosition OWN_TO, typename T>
    bool EnQue(const LocalTensor<T>& tensor, STANDIN_SITE)
    {
        queue.Push(tensor.buffer, standin::QueueEvent(OWN_FROM, OWN_TO), site);
        return true;
    }

    template <typename T>
    LocalTensor<T> DeQue(STANDIN_SITE) { return standin::TensorOf<T>(queue.Pop(site)); }
    template <TPosition, TPosition, typename T>
    LocalTensor<T> DeQue(STANDIN_SITE) { return DeQue<T>(site); }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor, STANDIN_SITE) { queue.PopInPlace(tensor.buffer, site); }

    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor, STANDIN_SITE) { queue.Free(tensor.buffer, site); }
    void FreeAllEvent(STANDIN_SITE) { queue.FreeEvents(site); }

    int32_t GetTensorCountInQue() const { return static_cast<int32_t>(queue.pushed - queue.popped); }
    bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
    bool VacantInQue() const { return GetTensorCountInQue() < DEPTH; }
    bool HasIdleBuffer() const { return queue.HasIdleBuffer(); }

    standin::Queue queue{standin::QueueEvent(FROM, TO), DEPTH};
};

// A queue at VECCALC orders no vector call, since Ascend C gives it the events of a queue from VECIN to VECOUT.
template <TPosition POSITION, int32_t DEPTH, auto MASK = 0>
struct TQue : TQueBind<POSITION == TPosition::VECIN ? TPosition::GM : POSITION,
                       POSITION == TPosition::VECOUT ? TPosition::GM : POSITION, DEPTH, MASK> {};

// A plain buffer. It also has a queue's methods, but they set no events.
template <TPosition POSITION = TPosition::LCM>
struct TBuf {
    template <typename T>
    LocalTensor<T> Get() const { return view; }
    template <typename T>
    LocalTensor<T> Get(uint32_t count) const { return {view, static_cast<size_t>(count * standin::BITS<T> / 8), nullptr}; }

    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, STANDIN_SITE) const
    {
        const size_t bytes = count * standin::BITS<T> / 8;
        return {standin::PartOf(view, offset, bytes, site), bytes, nullptr};
    }

    template <typename T>
    LocalTensor<T> AllocTensor() const { return view; }
    template <typename T>
    LocalTensor<T> DeQue() const { return view; }
    template <typename T>
    void EnQue(const LocalTensor<T>&) const {}
    template <typename T>
    void FreeTensor(const LocalTensor<T>&) const {}

    standin::View view;
};
} // namespace AscendC

namespace standin {
// The calls that TPipe and TBufPool share.
struct PoolCalls : Pool {
    template <TPosition FROM, TPosition TO, int32_t DEPTH, auto MASK>
    bool InitBuffer(AscendC::TQueBind<FROM, TO, DEPTH, MASK>& queue, uint8_t count, uint32_t bytes, STANDIN_SITE)
    {
        Give(queue.queue, count, bytes, site);
        return true;
    }

    template <TPosition POSITION>
    bool InitBuffer(AscendC::TBuf<POSITION>& buffer, uint32_t bytes, STANDIN_SITE)
    {
        buffer.view = Take(bytes, site);
        return true;
    }

    bool InitBufPool(Pool& pool, uint32_t bytes, STANDIN_SITE)
    {
        pool = {Take(bytes, site)};
        return true;
    }

    bool InitBufPool(Pool& pool, uint32_t bytes, const Pool& shared, STANDIN_SITE)
    {
        pool.Share(shared, bytes, site);
        return true;
    }

    void Reset(STANDIN_SITE) { Pool::Reset(site); }
};
} // namespace standin

namespace AscendC {
template <TPosition POSITION, uint32_t BUFFERS = 4>
struct TBufPool : standin::PoolCalls {};

struct TPipe : standin::PoolCalls {
    TPipe(STANDIN_SITE) { Init(site); }
    TPipe(const TPipe&) = delete;
    ~TPipe() { standin::ClosePipe(*this, true); }

    void Init(STANDIN_SITE) { standin::OpenPipe(*this, site); }
    void Destroy() { standin::ClosePipe(*this, true); }
    void DestroyWithoutPipeAll() { standin::ClosePipe(*this, false); }

    TEventID FetchEventID(HardEvent event, STANDIN_SITE) { return standin::FreeEventId(event, false, site); }
    template <HardEvent EVENT>
    TEventID FetchEventID(STANDIN_SITE) { return standin::FreeEventId(EVENT, false, site); }
    template <HardEvent EVENT>
    TEventID AllocEventID(STANDIN_SITE) { return standin::FreeEventId(EVENT, true, site); }
    template <HardEvent EVENT>
    void ReleaseEventID(TEventID id) { standin::ReleaseEventId(EVENT, id); }
};
} // namespace AscendC

inline AscendC::TPipe* GetTPipePtr()
{
    return static_cast<AscendC::TPipe*>(standin::CurrentPipe());
}

namespace AscendC {
using ::GetTPipePtr;
}
