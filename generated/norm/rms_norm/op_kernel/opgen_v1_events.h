// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Events that order a core's pipes, where no queue does it. A pipe is a unit that works through its own instructions:
// MTE2 copies into UB, V computes vectors, S computes scalars, and MTE3 copies out. An event such as MTE2_V makes its
// second pipe wait for its first.
#ifndef OPGEN_V1_EVENTS_H
#define OPGEN_V1_EVENTS_H

#include "kernel_operator.h"

namespace opgen_v1 {
using AscendC::HardEvent;

// The event's second pipe goes on once the first has done all that it was given so far.
template <HardEvent EVENT>
__aicore__ inline void Await()
{
    const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(EVENT));
    AscendC::SetFlag<EVENT>(id);
    AscendC::WaitFlag<EVENT>(id);
}

// Lets the event's second pipe fill one of two buffers while the first pipe still reads the other. It takes two event
// IDs, however many tensors it guards.
template <HardEvent EVENT>
class Lag {
public:
    __aicore__ inline explicit Lag(AscendC::TPipe& pipe)
    {
        for (event_t& id : ids_) {
            id = static_cast<event_t>(pipe.AllocEventID<EVENT>());
        }
    }

    // Call it before filling buffers. With a depth of 2, the second pipe waits for the reads that were issued before
    // the previous call. With a depth of 1 there is no other buffer, so it waits for all reads.
    __aicore__ inline void Advance(int32_t depth)
    {
        AscendC::SetFlag<EVENT>(ids_[1 - latest_]);
        Drain();
        latest_ = 1 - latest_;
        isSet_ = true;
        if (depth == 1) {
            Drain();
        }
    }

    __aicore__ inline void Drain()
    {
        if (isSet_) {
            AscendC::WaitFlag<EVENT>(ids_[latest_]);
        }
        isSet_ = false;
    }

private:
    event_t ids_[2];
    int32_t latest_ = 0;
    bool isSet_ = false;
};
} // namespace opgen_v1

#endif // OPGEN_V1_EVENTS_H
