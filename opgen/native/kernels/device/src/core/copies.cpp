// Carries out DataCopy and DataCopyPad, one run of adjacent bytes at a time.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
constexpr size_t MOST_RUNS = 4095;
constexpr size_t LONGEST_EXACT_RUN = 2097151;

// Fails on a copy that breaks a limit. Gives whether it moves anything.
bool CheckRuns(const Runs& runs, const void* global)
{
    Require(runs.count <= MOST_RUNS, "%s's blockCount of %zu is over %zu", runs.call, runs.count, MOST_RUNS);
    if (runs.isExact) {
        Require(runs.bytes <= LONGEST_EXACT_RUN, "%s's blockLen is over %zu", runs.call, LONGEST_EXACT_RUN);
        if (runs.bytes % runs.elementBytes != 0) {
            Fail(Fault::MISALIGNED, "%s's blockLen is not a whole number of elements: it counts bytes", runs.call);
        }
    } else if (reinterpret_cast<uintptr_t>(global) % runs.elementBytes != 0) {
        Fail(Fault::MISALIGNED, "%s uses an address in GM that is not %zu-byte aligned", runs.call, runs.elementBytes);
    }
    return runs.count > 0 && runs.bytes > 0;
}

void Repeat(uint8_t* target, size_t bytes, const void* element, size_t elementBytes)
{
    for (size_t at = 0; at < bytes; ++at) {
        target[at] = static_cast<const uint8_t*>(element)[at % elementBytes];
    }
}

// The bytes that fill a run's blocks are the given value. Without one they are the run's first element if no padding
// was asked for, and otherwise anything.
void PadRun(const Call& call, View target, uint8_t* run, const Runs& runs, const Padding& padding)
{
    const size_t left = padding.left * runs.elementBytes, end = left + runs.bytes;
    const size_t right = RoundUp(end + padding.right * runs.elementBytes) - end;
    const void* value = core->padValue.size() == runs.elementBytes ? core->padValue.data() : nullptr;
    value = padding.left + padding.right == 0 ? run : padding.hasValue ? padding.value : value;
    if (value == nullptr) {
        call.Spoil(target, left, 1);
        call.Spoil(target + end, right, 1);
    } else {
        Repeat(run, left, value, runs.elementBytes);
        Repeat(run + end, right, value, runs.elementBytes);
    }
}
} // namespace

Runs WholeBlocks(size_t elementBytes, size_t bytes, Site site)
{
    if (bytes % BLOCK_BYTES != 0) {
        Enter("DataCopy", site);
        Suspect(Fault::MISALIGNED, "DataCopy is given %zu bytes, which is no multiple of 32, so it leaves out the last "
                "%zu: use DataCopyPad", bytes, bytes % BLOCK_BYTES);
    }
    return {"DataCopy", elementBytes, 1, bytes - bytes % BLOCK_BYTES, 0, 0, false};
}

void SetPadBytes(const void* value, size_t bytes)
{
    core->padValue.assign(static_cast<const uint8_t*>(value), static_cast<const uint8_t*>(value) + bytes);
}

void CopyIn(View target, const void* source, const Runs& runs, const Padding& padding, Site site)
{
    Poll();
    const Call call(runs.call, site, Pipe::MTE2);
    if (!CheckRuns(runs, source)) {
        return;
    }
    const size_t left = padding.left * runs.elementBytes, right = padding.right * runs.elementBytes;
    Require(std::max(left, right) <= BLOCK_BYTES, "%s pads one side with more than 32 bytes", runs.call);
    const size_t padded = RoundUp(left + runs.bytes + right);
    for (size_t i = 0; i < runs.count; ++i) {
        const View view = target + i * (padded + runs.targetGap);
        uint8_t* run = call.Write(view, padded);
        ReadGm(call, run + left, static_cast<const uint8_t*>(source) + i * (runs.bytes + runs.sourceGap), runs.bytes);
        PadRun(call, view, run, runs, padding);
    }
}

void CopyOut(void* target, View source, const Runs& runs, Site site)
{
    const Call call(runs.call, site, Pipe::MTE3);
    if (!CheckRuns(runs, target)) {
        return;
    }
    for (size_t i = 0; i < runs.count; ++i) {
        const uint8_t* run = call.Read(source + i * (RoundUp(runs.bytes) + runs.sourceGap), runs.bytes);
        WriteGm(call, static_cast<uint8_t*>(target) + i * (runs.bytes + runs.targetGap), run, runs.bytes);
    }
}

void CopyWithin(View target, View source, const Runs& runs, Site site)
{
    const Call call(runs.call, site, Pipe::V);
    if (!CheckRuns(runs, nullptr)) {
        return;
    }
    call.Count(runs.count * runs.bytes / runs.elementBytes);
    for (size_t i = 0; i < runs.count; ++i) {
        const uint8_t* from = call.Read(source + i * (runs.bytes + runs.sourceGap), runs.bytes);
        uint8_t* to = call.Write(target + i * (runs.bytes + runs.targetGap), runs.bytes);
        Require(to <= from || to >= from + runs.bytes, "DataCopy's destination overlaps a source");
        std::memmove(to, from, runs.bytes);
    }
}

// Ascend C fills free UB with a vector call and copies that out, with the event between them that this takes.
void FillGlobal(const char* name, void* target, size_t count, const void* value, size_t elementBytes, Site site)
{
    Order(Pipe::V, Pipe::MTE3);
    const Call call(name, site, Pipe::MTE3);
    Require(FreeUb().Size() > 0, "%s needs some UB that no buffer takes", name);
    if (count > 0) {
        // A block more than there is room for is enough to be reported.
        std::vector<uint8_t> bytes(std::min(count, (RoomAt(target) + BLOCK_BYTES) / elementBytes) * elementBytes);
        Repeat(bytes.data(), bytes.size(), value, elementBytes);
        WriteGm(call, static_cast<uint8_t*>(target), bytes.data(), bytes.size());
    }
    Barrier(PIPE_MTE3);
}
} // namespace standin
