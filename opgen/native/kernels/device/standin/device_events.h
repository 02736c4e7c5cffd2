// Events and barriers, which order the pipes of one core.
#pragma once

#include "standin/device_calls.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3, PIPE_ALL }; // in the order of standin::Pipe
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace standin {
constexpr int PIPES = 4;

constexpr uint8_t EventBetween(pipe_t from, pipe_t to)
{
    return static_cast<uint8_t>(from * PIPES + to);
}
} // namespace standin

namespace AscendC {
#define STANDIN_EVENTS(a, b) \
    a##_##b = standin::EventBetween(PIPE_##a, PIPE_##b), b##_##a = standin::EventBetween(PIPE_##b, PIPE_##a)

// With the event A_B, pipe B waits for what pipe A was given before it.
enum class HardEvent : uint8_t {
    STANDIN_EVENTS(S, V),
    STANDIN_EVENTS(S, MTE2),
    STANDIN_EVENTS(S, MTE3),
    STANDIN_EVENTS(V, MTE2),
    STANDIN_EVENTS(V, MTE3),
    STANDIN_EVENTS(MTE2, MTE3),
    V_V = standin::EventBetween(PIPE_V, PIPE_V),
};
#undef STANDIN_EVENTS

using TEventID = int8_t;
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };
} // namespace AscendC

namespace standin {
using AscendC::HardEvent;

constexpr HardEvent Event(pipe_t from, pipe_t to)
{
    return static_cast<HardEvent>(EventBetween(from, to));
}

void SetEvent(HardEvent event, int id, Site site);
void WaitEvent(HardEvent event, int id, Site site);
void Barrier(pipe_t pipe);
void FinishScalarWrites();

// The lowest ID that is not taken. Where `takes`, it stays taken until it is released.
int8_t FreeEventId(HardEvent event, bool takes, Site site);
void ReleaseEventId(HardEvent event, int id);
} // namespace standin

namespace AscendC {
template <HardEvent EVENT>
void SetFlag(int32_t id, STANDIN_SITE)
{
    standin::SetEvent(EVENT, id, site);
}

template <HardEvent EVENT>
void WaitFlag(int32_t id, STANDIN_SITE)
{
    standin::WaitEvent(EVENT, id, site);
}

template <pipe_t PIPE>
void PipeBarrier()
{
    standin::Barrier(PIPE);
}

// It only keeps the compiler from moving code across it.
inline void Barrier() {}

template <MemDsbT>
void DataSyncBarrier()
{
    standin::FinishScalarWrites();
}

template <pipe_t FROM, pipe_t TO>
struct TQueSync {
    void SetFlag(TEventID id, STANDIN_SITE) { standin::SetEvent(standin::Event(FROM, TO), id, site); }
    void WaitFlag(TEventID id, STANDIN_SITE) { standin::WaitEvent(standin::Event(FROM, TO), id, site); }
};
} // namespace AscendC

// The device compiler's own names for these.
inline void set_flag(pipe_t from, pipe_t to, int id, STANDIN_SITE)
{
    standin::SetEvent(standin::Event(from, to), id, site);
}

inline void wait_flag(pipe_t from, pipe_t to, int id, STANDIN_SITE)
{
    standin::WaitEvent(standin::Event(from, to), id, site);
}

inline void pipe_barrier(pipe_t pipe)
{
    standin::Barrier(pipe);
}
