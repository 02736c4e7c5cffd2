// The order between a core's pipes. The stand-in runs each instruction at once, and keeps a clock for each pipe of
// what the chip would be sure to have ended by then. An event carries one pipe's clock to another.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
constexpr const char* PIPE_NAMES[] = {"S", "V", "MTE2", "MTE3"};
constexpr int SCALAR = Index(Pipe::S);

// The scalar pipe issues every instruction, so whatever it has waited for has ended for the other pipes too. Only its
// own writes may still be under way.
void CatchUp(int pipe)
{
    Clock waited = core->ended[SCALAR];
    waited[SCALAR] = 0;
    Merge(core->ended[pipe], waited);
}

Flag& FlagOf(HardEvent event, int id)
{
    if (id < 0 || id >= core->eventIds) {
        Fail(Fault::EVENT_IDS, "%s is given event ID %d, but there are only 0 to %d", outcome->latest.call, id,
             EVENT_IDS - 1);
    }
    return core->flags[static_cast<int>(event)][id];
}
} // namespace

void Merge(Clock& clock, const Clock& other)
{
    for (int pipe = 0; pipe < PIPES; ++pipe) {
        clock[pipe] = std::max(clock[pipe], other[pipe]);
    }
}

Clock ClockOnceIdle(Pipe idle)
{
    const int pipe = Index(idle);
    CatchUp(pipe);
    Clock clock = core->ended[pipe];
    clock[pipe] = core->issued[pipe];
    return clock;
}

std::string NameOf(HardEvent event)
{
    return std::string(PIPE_NAMES[SourceOf(event)]) + "_" + PIPE_NAMES[TargetOf(event)];
}

std::string Remedy(Pipe earlier, Pipe later)
{
    if (earlier == later) {
        return std::string("PipeBarrier<PIPE_") + PIPE_NAMES[Index(later)] + ">";
    }
    return "queue or " + NameOf(Event(static_cast<pipe_t>(earlier), static_cast<pipe_t>(later))) + " event";
}

void Issue(Pipe pipe)
{
    ++core->issued[Index(pipe)];
    CatchUp(Index(pipe));
}

void Order(Pipe earlier, Pipe later)
{
    Merge(core->ended[Index(later)], ClockOnceIdle(earlier));
}

bool IsOrdered(Pipe earlier, uint32_t instruction, Pipe later)
{
    if (instruction <= core->ended[Index(later)][Index(earlier)]) {
        return true;
    }
    if (earlier == later) {
        const bool isVectorOrdered = launch.hasAutoSync || STANDIN_IS_REGBASE;
        const bool isSameInstruction = instruction == core->issued[Index(later)];
        return isSameInstruction || later == Pipe::S || (later == Pipe::V && isVectorOrdered);
    }
    // The event that the device compiler would add here also orders all that came before it.
    if (launch.hasAutoSync && (earlier == Pipe::S || later == Pipe::S)) {
        Order(earlier, later);
        return true;
    }
    return false;
}

void SetEvent(HardEvent event, int id, Site site)
{
    Enter("SetFlag", site);
    if (event == HardEvent::V_V) {
        return VectorBarrier();
    }
    Flag& flag = FlagOf(event, id);
    if (flag.isSet) {
        Fail(Fault::HANG, "event %s %d is set again before anything has waited for it; line %d set it",
             NameOf(event).c_str(), id, flag.site.line);
    }
    flag = {true, ClockOnceIdle(static_cast<Pipe>(SourceOf(event))), site};
}

void WaitEvent(HardEvent event, int id, Site site)
{
    Enter("WaitFlag", site);
    if (event == HardEvent::V_V) {
        return;
    }
    Flag& flag = FlagOf(event, id);
    if (!flag.isSet) {
        Fail(Fault::HANG, "it waits for event %s %d, which nothing has set", NameOf(event).c_str(), id);
    }
    flag.isSet = false;
    Merge(core->ended[TargetOf(event)], flag.clock);
}

void CheckFlagsAreClear()
{
    // A queue's own events are no fault of the kernel's. With mutexes in their place, it has set none.
    for (const Buffer& buffer : core->buffers) {
        if (buffer.pendingId >= 0 && !STANDIN_IS_REGBASE) {
            FlagOf(buffer.pending, buffer.pendingId).isSet = false;
        }
    }
    for (int event = 0; event < PIPES * PIPES; ++event) {
        for (const Flag& flag : core->flags[event]) {
            if (flag.isSet) {
                Enter("SetFlag", flag.site);
                Report(Fault::HANG, "nothing waits for this %s event, so it is still set when the next kernel starts",
                       NameOf(static_cast<HardEvent>(event)).c_str());
            }
        }
    }
}

void Barrier(pipe_t pipe)
{
    if (pipe == PIPE_ALL) {
        std::fill(std::begin(core->ended), std::end(core->ended), core->issued);
    } else {
        core->ended[pipe][pipe] = core->issued[pipe];
    }
}

void VectorBarrier()
{
    Barrier(PIPE_V);
}

void FinishScalarWrites()
{
    for (Pipe pipe : {Pipe::V, Pipe::MTE2, Pipe::MTE3}) {
        Order(Pipe::S, pipe);
    }
}

int8_t FreeEventId(HardEvent event, bool takes, Site site)
{
    uint64_t& taken = core->takenIds[static_cast<int>(event)];
    for (int8_t id = 0; id < core->eventIds; ++id) {
        if ((taken >> id & 1) == 0) {
            taken |= uint64_t{takes} << id;
            return id;
        }
    }
    Enter("AllocEventID", site);
    Fail(Fault::EVENT_IDS, "all %d IDs of the event %s are taken, by AllocEventID or by the buffers of queues",
         EVENT_IDS, NameOf(event).c_str());
}

void ReleaseEventId(HardEvent event, int id)
{
    core->takenIds[static_cast<int>(event)] &= ~(uint64_t{1} << (id & (KEPT_IDS - 1)));
}
} // namespace standin
