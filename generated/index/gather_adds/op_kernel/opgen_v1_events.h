// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The order between a core's pipes, where no queue keeps it.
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

    // Comes before buffers are filled. It waits for the reads that were given before the last such call, or with a
    // depth of 1 for all.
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
