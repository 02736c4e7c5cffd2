// Tensors, queues and copies, with the limits of the unified buffer (UB).
//
// On the device, copying in, computing and copying out run at the same time, and only a queue orders them. So each
// buffer records which unit last wrote it, and no other unit may read it until it has passed through its queue.
#pragma once

#include "standin/device_dtypes.h"
#include "standin/device_types.h"

namespace standin {
constexpr size_t BLOCK_BYTES = 32;
constexpr size_t MOST_BUFFERS = STANDIN_IS_REGBASE ? 63 : 64;
constexpr size_t EVENT_IDS = 8;  // for each direction between two units
constexpr size_t MUTEX_IDS = 28; // NPU architecture 3510 orders a queue's buffers with these instead
constexpr size_t MOST_HELD = 8;
constexpr uint32_t LONGEST_BLOCK = 2097151;

enum class State { FREE, HELD, QUEUED };
enum class Unit { NONE, COPY_IN, VECTOR, COPY_OUT };

struct Buffer {
    uint8_t* bytes;
    size_t size;
    State state;
    Unit writer;
};

struct Ub {
    Buffer buffers[MOST_BUFFERS];
    size_t count;
    size_t used;
    size_t held[3];   // how many tensors are allocated at each TPosition
    size_t queued[3]; // how many buffers the queues at each TPosition have
    bool hasPipe;
};

inline Ub ub;

inline size_t RoundUp(size_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

inline Buffer* NewBuffer(size_t length, State state)
{
    const size_t size = RoundUp(length);
    Require(ub.count < MOST_BUFFERS, "it has more than %zu buffers", MOST_BUFFERS);
    Require(size > 0, "a buffer has no bytes");
    ub.used += size;
    Require(ub.used <= launch.ubSize, "its buffers take %zu bytes, but UB has %zu", ub.used, launch.ubSize);
    // UB holds rubbish at first. These bytes are NaN as any float.
    auto* bytes = static_cast<uint8_t*>(std::memset(std::malloc(size), 0xFF, size));
    return &(ub.buffers[ub.count++] = Buffer{bytes, size, state, Unit::NONE});
}

// A queue's buffer holds an ID for as long as it waits to be used again, so sooner or later all hold one at once.
inline void ClaimSyncId(size_t position)
{
    ++ub.queued[position];
    if (STANDIN_IS_REGBASE) {
        Require(ub.queued[0] + ub.queued[1] + ub.queued[2] <= MUTEX_IDS,
                "its queues have more buffers than the %zu mutex IDs", MUTEX_IDS);
    } else {
        Require(ub.queued[position] <= EVENT_IDS, "its queues at one TPosition have more buffers than the %zu event IDs",
                EVENT_IDS);
    }
}

// A part of a buffer.
struct View {
    uint8_t* Access(const char* call, size_t length, Unit unit, bool writes) const
    {
        Require(buffer != nullptr && buffer->state == State::HELD, "%s uses a tensor that is freed or queued", call);
        Require(offset % BLOCK_BYTES == 0, "%s uses an address in UB that is not 32-byte aligned", call);
        Require(length <= size, "%s needs %zu bytes of a tensor that has %zu", call, length, size);
        Require(buffer->writer == Unit::NONE || buffer->writer == unit,
                "%s uses a tensor that another unit may still be writing: EnQue and DeQue it first", call);
        buffer->writer = writes ? unit : buffer->writer;
        return buffer->bytes + offset;
    }

    Buffer* buffer;
    size_t offset;
    size_t size;
};

struct Queue {
    View Allocate(size_t position)
    {
        Require(++ub.held[position] <= MOST_HELD, "it holds more than %zu tensors at one TPosition", MOST_HELD);
        for (size_t i = 0; i < count; ++i) {
            if (buffers[i]->state == State::FREE) {
                buffers[i]->state = State::HELD;
                buffers[i]->writer = Unit::NONE;
                std::memset(buffers[i]->bytes, 0xFF, buffers[i]->size);
                return {buffers[i], 0, buffers[i]->size};
            }
        }
        Require(false, "AllocTensor finds no free buffer among the queue's %zu", count);
        return {};
    }

    void Release(const char* call, Buffer* buffer, State state)
    {
        bool isOwn = false;
        for (size_t i = 0; i < count; ++i) {
            isOwn |= buffers[i] == buffer;
        }
        Require(isOwn && buffer->state == State::HELD, "%s is given a tensor that is not held from this queue", call);
        buffer->state = state;
    }

    void Push(Buffer* buffer, size_t depth)
    {
        Require(pushed - popped < depth, "EnQue goes past the queue's depth of %zu", depth);
        Release("EnQue", buffer, State::QUEUED);
        waiting[pushed++ % MOST_BUFFERS] = buffer;
    }

    View Pop()
    {
        Require(popped < pushed, "DeQue finds the queue empty");
        Buffer* buffer = waiting[popped++ % MOST_BUFFERS];
        buffer->state = State::HELD;
        buffer->writer = Unit::NONE;
        return {buffer, 0, buffer->size};
    }

    ~Queue()
    {
        for (size_t i = 0; i < count && ub.hasPipe; ++i) {
            Require(buffers[i]->state == State::FREE, "a queue's tensor is never freed");
        }
    }

    Buffer* buffers[MOST_BUFFERS] = {};
    Buffer* waiting[MOST_BUFFERS] = {};
    size_t count = 0;
    size_t pushed = 0;
    size_t popped = 0;
};
} // namespace standin

namespace AscendC {
enum class TPosition { VECIN, VECOUT, VECCALC };

template <typename T>
struct LocalTensor {
    LocalTensor operator[](uint32_t start) const
    {
        standin::Require(start * sizeof(T) <= view.size, "an offset lies beyond its tensor in UB");
        return {{view.buffer, view.offset + start * sizeof(T), view.size - start * sizeof(T)}};
    }

    template <typename U>
    LocalTensor<U> ReinterpretCast() const
    {
        return {view};
    }

    standin::View view;
};

template <typename T>
struct GlobalTensor {
    void SetGlobalBuffer(T* buffer, uint64_t length)
    {
        *this = {buffer, length};
    }

    GlobalTensor operator[](uint64_t start) const
    {
        standin::Require(start <= size, "an offset lies beyond its tensor in GM");
        return {data + start, size - start};
    }

    T* Access(size_t length) const
    {
        standin::Require(length <= size * sizeof(T) && length <= standin::RoomAt(data),
                         "DataCopyPad moves %zu bytes, which reach beyond the tensor in GM", length);
        return data;
    }

    T* data = nullptr;
    uint64_t size = 0;
};

template <TPosition POSITION, int32_t DEPTH>
struct TQue {
    template <typename T>
    LocalTensor<T> AllocTensor()
    {
        return {queue.Allocate(static_cast<size_t>(POSITION))};
    }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor)
    {
        queue.Push(tensor.view.buffer, DEPTH);
        return true;
    }

    template <typename T>
    LocalTensor<T> DeQue()
    {
        return {queue.Pop()};
    }

    template <typename T>
    void FreeTensor(LocalTensor<T>& tensor)
    {
        queue.Release("FreeTensor", tensor.view.buffer, standin::State::FREE);
        --standin::ub.held[static_cast<size_t>(POSITION)];
    }

    standin::Queue queue;
};

template <TPosition POSITION>
struct TBuf {
    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset)
    {
        standin::Require(offset % standin::BLOCK_BYTES == 0, "GetWithOffset's offset is not 32-byte aligned");
        standin::Require(buffer != nullptr && offset + count * sizeof(T) <= buffer->size,
                         "GetWithOffset reaches beyond its buffer");
        return {{buffer, offset, count * sizeof(T)}};
    }

    standin::Buffer* buffer = nullptr;
};

struct TPipe {
    TPipe()
    {
        standin::Require(!standin::ub.hasPipe, "it has two TPipes at once");
        standin::ub.hasPipe = true;
    }

    ~TPipe()
    {
        for (size_t i = 0; i < standin::ub.count; ++i) {
            std::free(standin::ub.buffers[i].bytes);
        }
        standin::ub = {};
    }

    template <TPosition POSITION, int32_t DEPTH>
    bool InitBuffer(TQue<POSITION, DEPTH>& queue, uint8_t count, uint32_t length)
    {
        for (uint8_t i = 0; i < count; ++i) {
            standin::Buffer* buffer = standin::NewBuffer(length, standin::State::FREE);
            standin::ClaimSyncId(static_cast<size_t>(POSITION));
            queue.queue.buffers[queue.queue.count++] = buffer;
        }
        return true;
    }

    template <TPosition POSITION>
    bool InitBuffer(TBuf<POSITION>& buffer, uint32_t length)
    {
        buffer.buffer = standin::NewBuffer(length, standin::State::HELD);
        return true;
    }
};

struct DataCopyExtParams {
    // The bytes to move, for elements of this size.
    size_t Length(size_t elementSize) const
    {
        standin::Require(blockCount == 1, "the stand-in's DataCopyPad moves one block, not %d", blockCount);
        standin::Require(blockLen <= standin::LONGEST_BLOCK, "DataCopyPad's blockLen is over %u",
                         standin::LONGEST_BLOCK);
        standin::Require(blockLen % elementSize == 0, "DataCopyPad's blockLen is not a whole number of elements");
        return blockLen;
    }

    uint16_t blockCount;
    uint32_t blockLen;
    uint32_t srcStride;
    uint32_t dstStride;
    uint32_t rsv;
};

template <typename T>
struct DataCopyPadExtParams {};

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>&)
{
    standin::RequireDtype<T>("DataCopyPad");
    const size_t length = params.Length(sizeof(T));
    // The copy fills its last block.
    uint8_t* target = dst.view.Access("DataCopyPad", standin::RoundUp(length), standin::Unit::COPY_IN, true);
    std::memset(target, 0xFF, standin::RoundUp(length));
    std::memcpy(target, src.Access(length), length);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params)
{
    standin::RequireDtype<T>("DataCopyPad");
    const size_t length = params.Length(sizeof(T));
    std::memcpy(dst.Access(length), src.view.Access("DataCopyPad", length, standin::Unit::COPY_OUT, false), length);
}
} // namespace AscendC
