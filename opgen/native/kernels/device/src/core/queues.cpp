// Hands out UB, and turns the calls of a queue into the events that Ascend C turns them into.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
// NPU architecture 3510 orders a queue's buffers with mutexes, and leaves the event IDs alone.
constexpr size_t MUTEX_IDS = 28;
constexpr size_t MOST_HELD = 8;

using State = Buffer::State;

HardEvent Reversed(HardEvent event)
{
    return Event(static_cast<pipe_t>(TargetOf(event)), static_cast<pipe_t>(SourceOf(event)));
}

template <typename Test>
size_t CountBuffers(Test test)
{
    return std::count_if(core->buffers.begin(), core->buffers.end(), test);
}

// Sets the event, or takes the mutex, that the buffer's next user awaits.
void Signal(Buffer& buffer, HardEvent event, Site site)
{
    buffer.pending = event;
    if (STANDIN_IS_REGBASE) {
        buffer.pendingId = 0;
        buffer.mutex = ClockOnceIdle(static_cast<Pipe>(SourceOf(event)));
    } else {
        buffer.pendingId = FreeEventId(event, true, site);
        SetEvent(event, buffer.pendingId, site);
    }
}

void Await(Buffer& buffer, Site site)
{
    if (buffer.pendingId >= 0 && STANDIN_IS_REGBASE) {
        Merge(core->ended[TargetOf(buffer.pending)], buffer.mutex);
    } else if (buffer.pendingId >= 0) {
        WaitEvent(buffer.pending, buffer.pendingId, site);
        ReleaseEventId(buffer.pending, buffer.pendingId);
    }
    buffer.pendingId = -1;
}

void Retire(Buffer& buffer, Site site)
{
    if (buffer.state == State::FREE) {
        Await(buffer, site);
    }
    buffer.isInUse = false;
}

// Checks that there are event IDs for this queue too. A freed buffer holds an ID until it is allocated again, so sooner
// or later every buffer in use holds one at the same time.
void StartUsing(const Queue& queue)
{
    std::for_each(queue.buffers, queue.buffers + queue.count, [](Buffer* each) { each->isInUse = true; });
    const size_t count = CountBuffers([&](const Buffer& each) { return each.isInUse && each.filled == queue.filled; });
    if (!STANDIN_IS_REGBASE && count > static_cast<size_t>(core->eventIds)) {
        Enter("InitBuffer", queue.buffers[0]->site);
        Report(Fault::EVENT_IDS, "the queues in use at one TPosition have reached %zu buffers, but there are only %d event IDs",
               count, EVENT_IDS);
        core->eventIds = KEPT_IDS;
    }
}

void RequireHeld(const char* call, const Queue& queue, const Buffer* buffer, Site site)
{
    Enter(call, site);
    const bool isOwn = std::count(queue.buffers, queue.buffers + queue.count, buffer) > 0;
    Require(isOwn && buffer->state == State::HELD, "%s is given a tensor that is not held from this queue", call);
}

void NoteUbUsed(size_t end)
{
    outcome->counts.ubBytes = std::max<uint64_t>(outcome->counts.ubBytes, end);
}
} // namespace

View ViewOf(const Buffer* buffer)
{
    return buffer->view;
}

View PartOf(View whole, size_t offset, size_t bytes, Site site)
{
    Enter("GetWithOffset", site);
    if (offset % BLOCK_BYTES != 0) {
        Fail(Fault::MISALIGNED, "GetWithOffset's offset of %zu is not 32-byte aligned", offset);
    }
    if (offset + bytes > whole.Size()) {
        Fail(Fault::OUT_OF_BOUNDS, "GetWithOffset reaches to byte %zu of a buffer that has %zu", offset + bytes,
             whole.Size());
    }
    return whole + offset;
}

View PlacedView(size_t address, size_t bytes, Site site)
{
    Enter("LocalTensor", site);
    const size_t end = address + RoundUp(bytes);
    if (end > launch.ubSize) {
        Fail(Fault::OUT_OF_BOUNDS, "a tensor reaches to byte %zu, but UB has %zu", end, launch.ubSize);
    }
    core->placedEnd = std::max(core->placedEnd, end);
    NoteUbUsed(end);
    return {static_cast<int64_t>(address), static_cast<int64_t>(end)};
}

View FreeUb()
{
    const size_t used = std::max(core->placedEnd, core->pipe == nullptr ? 0 : core->pipe->used);
    return {static_cast<int64_t>(used), static_cast<int64_t>(launch.ubSize)};
}

Buffer* Queue::Allocate(Site site)
{
    Enter("AllocTensor", site);
    Require(count > 0, "AllocTensor is called on a queue that InitBuffer gave no buffers");
    if (!HasIdleBuffer()) {
        Fail(Fault::HANG, "AllocTensor finds no free buffer among the queue's %zu: a FreeTensor is missing", count);
    }
    while (buffers[next % count]->state != State::FREE) {
        ++next;
    }
    Buffer& buffer = *buffers[next++ % count];
    if (!buffer.isInUse) {
        StartUsing(*this);
    }
    buffer.state = State::HELD;
    if (STANDIN_IS_REGBASE) {
        const auto isHeld = [&](const Buffer& each) { return each.state != State::FREE && each.filled == filled; };
        Require(CountBuffers(isHeld) <= MOST_HELD, "it holds more than %zu tensors at one TPosition", MOST_HELD);
    }
    Await(buffer, site);
    return &buffer;
}

// A queue of depth 0 keeps no order: its DeQue is told which tensor to take.
void Queue::Push(Buffer* buffer, HardEvent event, Site site)
{
    RequireHeld("EnQue", *this, buffer, site);
    if (depth > 0) {
        Require(pushed - popped < depth, "EnQue goes past the queue's depth of %zu", depth);
        waiting[pushed++ % MOST_BUFFERS] = buffer;
    }
    buffer->state = State::QUEUED;
    Signal(*buffer, event, site);
}

Buffer* Queue::Pop(Site site)
{
    Buffer* buffer = popped < pushed ? waiting[popped++ % MOST_BUFFERS] : nullptr;
    PopInPlace(buffer, site);
    return buffer;
}

void Queue::PopInPlace(Buffer* buffer, Site site)
{
    Enter("DeQue", site);
    if (buffer == nullptr || buffer->state != State::QUEUED) {
        Fail(Fault::HANG, "DeQue finds the queue empty: an EnQue is missing");
    }
    buffer->state = State::HELD;
    Await(*buffer, site);
}

void Queue::Free(Buffer* buffer, Site site)
{
    RequireHeld("FreeTensor", *this, buffer, site);
    buffer->state = State::FREE;
    Signal(*buffer, Reversed(filled), site);
}

void Queue::FreeEvents(Site site)
{
    std::for_each(buffers, buffers + count, [&](Buffer* each) { Retire(*each, site); });
}

bool Queue::HasIdleBuffer() const
{
    return std::any_of(buffers, buffers + count, [](const Buffer* each) { return each->state == State::FREE; });
}

View Pool::Take(size_t bytes, Site site)
{
    Enter("InitBuffer", site);
    Require(++bufferCount <= MOST_BUFFERS, "it has more than %zu buffers", MOST_BUFFERS);
    const int64_t start = whole.address + used;
    used += RoundUp(bytes);
    if (used > whole.Size() && this != core->pipe) {
        Fail(Fault::OUT_OF_BOUNDS, "its buffers take %zu bytes, but their pool has %zu", used, whole.Size());
    }
    // A buffer that does not fit in UB does no harm until it is used.
    if (used > whole.Size() && start <= whole.end) {
        core->firstTooLarge = site;
    }
    NoteUbUsed(whole.address + used);
    return {start, static_cast<int64_t>(whole.address + used)};
}

void Pool::Give(Queue& queue, size_t count, size_t bytes, Site site)
{
    queue = {queue.filled, queue.depth};
    while (queue.count < count) {
        latest = &core->buffers.emplace_back(Buffer{Take(bytes, site), queue.filled, site, latest});
        latest->isInUse = STANDIN_IS_REGBASE;
        queue.buffers[queue.count++] = latest;
    }
    if (STANDIN_IS_REGBASE && CountBuffers([](const Buffer& each) { return each.isInUse; }) > MUTEX_IDS) {
        Fail(Fault::EVENT_IDS, "its queues have more buffers than the %zu mutex IDs", MUTEX_IDS);
    }
}

void Pool::Share(const Pool& other, size_t bytes, Site site)
{
    Enter("InitBufPool", site);
    if (bytes > other.whole.Size()) {
        Fail(Fault::OUT_OF_BOUNDS, "a pool of %zu bytes cannot share one of %zu", bytes, other.whole.Size());
    }
    *this = {other.whole};
}

void Pool::Reset(Site site)
{
    for (Buffer* buffer = latest; buffer != nullptr; buffer = buffer->earlier) {
        Retire(*buffer, site);
    }
    *this = {whole};
}

void OpenPipe(Pool& pool, Site site)
{
    Enter("TPipe", site);
    Require(core->pipe == nullptr || core->pipe == &pool, "it has two TPipes at once");
    pool = {{0, static_cast<int64_t>(launch.ubSize)}};
    core->pipe = &pool;
}

void ClosePipe(Pool& pool, bool waits)
{
    if (core->pipe == &pool) {
        pool.Reset(outcome->latest.site);
        core->pipe = nullptr;
    }
    if (waits) {
        Barrier(PIPE_ALL);
    }
}

Pool* CurrentPipe()
{
    return core->pipe;
}
} // namespace standin
