// Checks each access to UB. Every block of 32 bytes remembers which of its bytes were ever written, and the latest
// read and write by each pipe.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
enum class Use { READ, WRITE, SPOIL };

uint32_t callOrigin; // of the latest Call
std::vector<std::vector<uint8_t>> overreads; // what the latest Call reads in place of UB

const char* Verb(Use use)
{
    return use == Use::READ ? "reads" : "writes";
}

// Checks the bounds and alignment of an access, and gives how many of its bytes come from UB. Those past the buffer do
// not, unless the kernel has written past a buffer before and may be reading that back.
size_t CheckPlace(const Call& call, View view, size_t bytes, size_t alignment, Use use)
{
    if (view.end < 0) {
        Fail(Fault::OUT_OF_BOUNDS, "%s uses a tensor that has no buffer", call.name);
    }
    if (view.end > static_cast<int64_t>(launch.ubSize)) {
        Enter("InitBuffer", core->firstTooLarge);
        Fail(Fault::OUT_OF_BOUNDS, "its buffers take %zu bytes, but UB has %zu, and %s uses one that does not fit",
             static_cast<size_t>(outcome->counts.ubBytes), launch.ubSize, Describe(callOrigin).c_str());
    }
    if (view.address % alignment != 0) {
        Fail(Fault::MISALIGNED, "%s uses an address in UB that is not %zu-byte aligned, but %zu bytes past that",
             call.name, alignment, static_cast<size_t>(view.address % alignment));
    }
    const bool isInUb = view.address >= 0 && view.address + bytes <= launch.ubSize;
    if (isInUb && bytes <= view.Size()) {
        return bytes;
    }
    // Sound kernels round a count up to whole repeats, and drop what comes of the bytes past their buffer. A read by the
    // scalar pipe gets no such benefit of the doubt, as `tensor(i) = value` is seen as a read.
    const bool isSuspect = isInUb && use == Use::READ && call.pipe != Pipe::S;
    (isSuspect ? Suspect : isInUb ? Report : Fail)(
        Fault::OUT_OF_BOUNDS, "%s %s %zu bytes of a tensor in UB that has %zu", call.name, Verb(use), bytes,
        view.address < 0 ? 0 : view.Size());
    core->hasOverrun |= !isSuspect;
    return core->hasOverrun ? bytes : view.Size();
}

void CheckOrder(const Call& call, Use use, const Touch (&touches)[PIPES], bool areWrites, uint32_t bytes)
{
    const Clock& ended = core->ended[Index(call.pipe)];
    for (int index = 0; index < PIPES; ++index) {
        const Touch& touch = touches[index];
        const auto pipe = static_cast<Pipe>(index);
        if (touch.instruction <= ended[index] || (touch.bytes & bytes) == 0) {
            continue;
        }
        // A vector call may start before the one before it has ended, but its writes do not overtake that one.
        const bool staysBehind = pipe == Pipe::V && call.pipe == Pipe::V && use != Use::READ;
        if (!staysBehind && !IsOrdered(pipe, touch.instruction, call.pipe) &&
            outcome->faults.Find(Fault::PIPE_RACE, outcome->latest.site) == nullptr) {
            Report(Fault::PIPE_RACE, "%s %s bytes of UB that %s may still be %s: no %s lies between them", call.name,
                   Verb(use), Describe(touch.origin).c_str(), areWrites ? "writing" : "reading",
                   Remedy(pipe, call.pipe).c_str());
        }
    }
}

void ReadUnwritten(const Call& call, uint8_t* block, uint32_t unwritten)
{
    Suspect(Fault::UNWRITTEN_READ, "%s reads bytes of UB that nothing wrote", call.name);
    for (size_t i = 0; i < BLOCK_BYTES && trial.suspect != nullptr; ++i) {
        if (unwritten >> i & 1) {
            Refill(block[i], Fault::UNWRITTEN_READ);
        }
    }
}

// `bytes` has a bit for each byte of the block that is used.
void UseBlock(const Call& call, Use use, size_t index, uint32_t bytes)
{
    UbBlock& block = core->ubBlocks[index];
    const int pipe = Index(call.pipe);
    Touch& own = use == Use::READ ? block.reads[pipe] : block.writes[pipe];
    CheckOrder(call, use, block.writes, true, bytes);
    if (use != Use::READ) {
        CheckOrder(call, use, block.reads, false, bytes);
        block.written = use == Use::WRITE ? block.written | bytes : block.written & ~bytes;
    } else if ((bytes & ~block.written) != 0) {
        ReadUnwritten(call, &core->ub[index * BLOCK_BYTES], bytes & ~block.written);
    }
    // The scalar pipe has a value before it goes on, so its reads race with nothing.
    if (use != Use::READ || call.pipe != Pipe::S) {
        const uint32_t instruction = core->issued[pipe];
        own = {instruction, own.instruction == instruction ? own.bytes | bytes : bytes, callOrigin};
    }
}

uint32_t LowBits(size_t count)
{
    return static_cast<uint32_t>((uint64_t{1} << count) - 1);
}

// A read past a buffer gets a copy of the tensor with rubbish after it, whatever lies there in UB.
uint8_t* BytesAt(View view, size_t bytes, size_t taken)
{
    uint8_t* start = core->ub.data() + view.address;
    if (taken == bytes) {
        return start;
    }
    std::vector<uint8_t>& copy = overreads.emplace_back(bytes, trial.rubbish);
    std::copy_n(start, taken, copy.begin());
    std::for_each(copy.begin() + taken, copy.end(), [](uint8_t& byte) { Refill(byte, Fault::OUT_OF_BOUNDS); });
    return copy.data();
}

uint8_t* UseRun(const Call& call, Use use, View view, size_t bytes, size_t alignment)
{
    if (bytes == 0) {
        return core->ub.data();
    }
    const size_t taken = CheckPlace(call, view, bytes, alignment, use);
    for (size_t at = view.address, end = at + taken; at < end;) {
        const size_t length = std::min(end - at, BLOCK_BYTES - at % BLOCK_BYTES);
        UseBlock(call, use, at / BLOCK_BYTES, LowBits(length) << at % BLOCK_BYTES);
        at += length;
    }
    return BytesAt(view, bytes, taken);
}

uint8_t* UseLanes(const Call& call, Use use, View view, const Repeats& lanes)
{
    constexpr size_t mostLanes = 128;
    uint32_t blockBytes[mostLanes * sizeof(uint64_t) / BLOCK_BYTES] = {};
    size_t blocks = 0;
    for (size_t lane = 0; lane < mostLanes; ++lane) {
        if (lanes.mask[lane / 64] >> lane % 64 & 1) {
            const size_t at = lane * lanes.laneBytes;
            blockBytes[at / BLOCK_BYTES] |= LowBits(lanes.laneBytes) << at % BLOCK_BYTES;
            blocks = at / BLOCK_BYTES + 1;
        }
    }
    if (blocks == 0 || lanes.count == 0) {
        return core->ub.data();
    }
    const size_t lastBlock = (lanes.count - 1) * lanes.repeatStride + (blocks - 1) * lanes.blockStride;
    const size_t bytes = (lastBlock + 1) * BLOCK_BYTES - __builtin_clz(blockBytes[blocks - 1]);
    const size_t taken = CheckPlace(call, view, bytes, BLOCK_BYTES, use);
    for (size_t repeat = 0; repeat < lanes.count; ++repeat) {
        const size_t first = view.address / BLOCK_BYTES + repeat * lanes.repeatStride;
        for (size_t block = 0; block < blocks; ++block) {
            const size_t index = first + block * lanes.blockStride;
            if (blockBytes[block] != 0 && index * BLOCK_BYTES < view.address + taken) {
                UseBlock(call, use, index, blockBytes[block]);
            }
        }
    }
    return BytesAt(view, bytes, taken);
}
} // namespace

Call::Call(const char* name, Site site, Pipe pipe) : name(name), pipe(pipe)
{
    Enter(name, site);
    callOrigin = LatestOrigin();
    overreads.clear();
    Issue(pipe);
}

const uint8_t* Call::Read(View view, size_t bytes, size_t alignment) const
{
    return UseRun(*this, Use::READ, view, bytes, alignment);
}

uint8_t* Call::Write(View view, size_t bytes, size_t alignment) const
{
    return UseRun(*this, Use::WRITE, view, bytes, alignment);
}

const uint8_t* Call::Read(View view, const Repeats& lanes) const
{
    return UseLanes(*this, Use::READ, view, lanes);
}

uint8_t* Call::Write(View view, const Repeats& lanes) const
{
    return UseLanes(*this, Use::WRITE, view, lanes);
}

void Call::Spoil(View view, size_t bytes, size_t alignment) const
{
    std::fill_n(UseRun(*this, Use::SPOIL, view, bytes, alignment), bytes, trial.rubbish);
}

void Call::Count(size_t elements) const
{
    ++outcome->counts.vectorCalls;
    outcome->counts.vectorElements += elements;
}

void* LocalElement(const char* name, View view, size_t bytes, bool writes, Site site)
{
    return UseRun(Call(name, site, Pipe::S), writes ? Use::WRITE : Use::READ, view, bytes, bytes);
}

size_t UbSize()
{
    return launch.ubSize;
}

uint64_t PhysicalAddress(View view)
{
    return reinterpret_cast<uintptr_t>(core->ub.data()) + view.address;
}

View ViewAt(uint64_t physicalAddress)
{
    return {static_cast<int64_t>(physicalAddress - PhysicalAddress({})), static_cast<int64_t>(launch.ubSize)};
}
} // namespace standin
