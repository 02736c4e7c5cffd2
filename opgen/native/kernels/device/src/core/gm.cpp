// Checks each access to GM. Every tensor remembers the latest write of each stretch of its bytes.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
constexpr size_t CACHE_LINE_BYTES = 64;

// The bytes of a tensor that one access covers.
struct Place {
    Tensor& tensor;
    size_t start;
    size_t end; // within the tensor
    size_t excess; // how many more bytes lie past the tensor's end
};

// Tensors lie far apart, so an address that misses one is still nearest to it.
Tensor* NearestTensor(const void* address)
{
    Tensor* nearest = nullptr;
    uintptr_t least = TENSOR_SPACING;
    for (Tensor& tensor : launch.tensors) {
        const auto at = reinterpret_cast<uintptr_t>(address), start = reinterpret_cast<uintptr_t>(tensor.data);
        const uintptr_t distance = at < start ? start - at : at - std::min(at, start + tensor.size);
        if (distance < least) {
            least = distance;
            nearest = &tensor;
        }
    }
    return nearest;
}

// Copies move whole blocks, so CANN leaves room after a tensor. aclrtMalloc rounds its size up to whole blocks and,
// before NPU architecture 3510, adds one more.
size_t SlackAfter(const Tensor& tensor)
{
    return STANDIN_IS_REGBASE ? BLOCK_BYTES - 1 : RoundUp(tensor.size) + BLOCK_BYTES - tensor.size;
}

Place Locate(const Call& call, const char* verb, const uint8_t* address, size_t bytes, bool mayUseSlack)
{
    Tensor* tensor = NearestTensor(address);
    if (tensor == nullptr) {
        Fail(Fault::OUT_OF_BOUNDS, "%s %s GM %s", call.name, verb,
             reinterpret_cast<uintptr_t>(address) < TENSOR_SPACING ? "through a null pointer" : "far from any tensor");
    }
    const int64_t start = address - tensor->data, end = start + bytes, size = tensor->size;
    if (start < 0 || end > size + static_cast<int64_t>(mayUseSlack ? SlackAfter(*tensor) : 0)) {
        // The call can go on with the part that lies inside.
        (start < 0 ? Fail : Report)(
            Fault::OUT_OF_BOUNDS, "%s %s bytes %lld to %lld of `%s`, which has %zu", call.name, verb,
            static_cast<long long>(start), static_cast<long long>(end - 1), tensor->name.c_str(), tensor->size);
    }
    const size_t first = std::min(start, size), last = std::min(end, size);
    return {*tensor, first, last, bytes - (last - first)};
}

// Whether another core made the write, with no SyncAll between it and what this core does now.
bool IsConcurrent(const GmWrite& write)
{
    return write.block != core->block && write.phase >= core->phase;
}

void CheckOwnWrite(const Call& call, const char* verb, const Tensor& tensor, const GmWrite& write)
{
    if (write.block == core->block && !IsOrdered(write.pipe, write.instruction, call.pipe)) {
        Report(Fault::PIPE_RACE, "%s %s bytes of `%s` that %s may still be writing: no %s lies between them", call.name,
               verb, tensor.name.c_str(), Describe(write.origin).c_str(), Remedy(write.pipe, call.pipe).c_str());
    }
}

// A read of bytes that lie between the recorded writes.
void ReadGap(const Call& call, Tensor& tensor, size_t start, size_t end)
{
    if (start < end && tensor.startsUnwritten) {
        Suspect(Fault::UNWRITTEN_READ, "%s %s bytes of `%s` that nothing wrote, from byte %zu", call.name,
                call.pipe == Pipe::MTE3 ? "combines atomically with" : "reads", tensor.name.c_str(), start);
        for (size_t at = start; at < end && trial.suspect != nullptr; ++at) {
            Refill(tensor.data[at], Fault::UNWRITTEN_READ);
        }
    }
}

// Calls `visit` with each earlier write within the place, and with the bytes that they share.
template <typename Visit>
void ForEachWrite(const Call& call, const Place& place, bool reads, Visit visit)
{
    size_t at = place.start;
    auto each = WriteFrom(place.tensor, at);
    for (; at < place.end && each != place.tensor.writes.end() && each->first < place.end; ++each) {
        if (reads) {
            ReadGap(call, place.tensor, at, each->first);
        }
        const size_t start = std::max(at, each->first);
        at = std::min(place.end, each->second.end);
        visit(each->second, start, at);
    }
    if (reads) {
        ReadGap(call, place.tensor, at, place.end);
    }
}

void CheckRead(const Call& call, const Place& place)
{
    outcome->counts.gmReadBytes += place.end - place.start + place.excess;
    ForEachWrite(call, place, true, [&](const GmWrite& write, size_t start, size_t) {
        CheckOwnWrite(call, "reads", place.tensor, write);
        if (IsConcurrent(write) && outcome->suspects.Find(Fault::CORE_RACE, outcome->latest.site) == nullptr) {
            Suspect(Fault::CORE_RACE, "%s reads byte %zu of `%s`, which block %d writes (%s) with no SyncAll between",
                    call.name, start, place.tensor.name.c_str(), static_cast<int>(write.block),
                    Describe(write.origin).c_str());
        }
    });
}

// Records a write in place of the parts of earlier ones that it covers.
void Remember(const Place& place, GmWrite write)
{
    auto& writes = place.tensor.writes;
    for (size_t edge : {place.start, place.end}) {
        const auto cut = WriteFrom(place.tensor, edge);
        if (cut != writes.end() && cut->first < edge) {
            writes.emplace_hint(std::next(cut), edge, cut->second);
            cut->second.end = edge;
        }
    }
    const auto after = writes.erase(writes.lower_bound(place.start), writes.lower_bound(place.end));
    // A loop of SetValue would otherwise leave a record for each element.
    if (write.pipe == Pipe::S && after != writes.begin()) {
        GmWrite& before = std::prev(after)->second;
        if (before.end == place.start && before.origin == write.origin && before.block == write.block &&
            before.phase == write.phase) {
            before = write;
            return;
        }
    }
    writes.emplace_hint(after, place.start, write);
}

// The scalar pipe writes to its core's cache, which later writes back whole lines.
void CheckCacheLine(const Call& call, const Place& place, const GmWrite& write)
{
    GmWrite& latest = place.tensor.cacheLines.try_emplace(place.start / CACHE_LINE_BYTES, write).first->second;
    if (IsConcurrent(latest)) {
        Report(Fault::CORE_RACE, "%s writes byte %zu of `%s` through a cache line of %zu bytes that block %d writes too "
               "(%s), so one of them may undo the other", call.name, place.start, place.tensor.name.c_str(),
               CACHE_LINE_BYTES, static_cast<int>(latest.block), Describe(latest.origin).c_str());
    }
    latest = write;
}

// `source` is null for the scalar pipe.
void CheckWrite(const Call& call, const Place& place, const uint8_t* source)
{
    outcome->counts.gmWrittenBytes += place.end - place.start + place.excess;
    const bool isAtomic = call.pipe == Pipe::MTE3 && core->atomic != Atomic::NONE;
    // An atomic write must not hide a plain one, which still races with other cores' atomic writes.
    bool hides = false;
    ForEachWrite(call, place, isAtomic, [&](const GmWrite& write, size_t start, size_t end) {
        if (isAtomic && write.isAtomic) {
            return;
        }
        hides |= isAtomic && write.phase == core->phase;
        if (IsConcurrent(write)) {
            Report(Fault::CORE_RACE, "%s writes byte %zu of `%s`, which block %d writes too (%s) with no SyncAll between",
                   call.name, start, place.tensor.name.c_str(), static_cast<int>(write.block),
                   Describe(write.origin).c_str());
        }
        const uint8_t* old = place.tensor.data;
        if (isAtomic || source == nullptr || !std::equal(old + start, old + end, source + (start - place.start))) {
            CheckOwnWrite(call, "writes", place.tensor, write);
        }
    });
    const uint32_t instruction = core->issued[Index(call.pipe)];
    const GmWrite write{place.end, core->block, core->phase, call.pipe, isAtomic, instruction, LatestOrigin()};
    if (call.pipe == Pipe::S) {
        CheckCacheLine(call, place, write);
    }
    if (!hides && place.start < place.end) {
        Remember(place, write);
    }
}
} // namespace

std::map<size_t, GmWrite>::iterator WriteFrom(Tensor& tensor, size_t offset)
{
    const auto after = tensor.writes.upper_bound(offset);
    return after != tensor.writes.begin() && std::prev(after)->second.end > offset ? std::prev(after) : after;
}

void ReadGm(const Call& call, uint8_t* target, const uint8_t* source, size_t bytes)
{
    const Place place = Locate(call, "reads", source, bytes, true);
    CheckRead(call, place);
    uint8_t* beyond = std::copy_n(source, bytes - place.excess, target);
    if (place.excess > 0) {
        Suspect(Fault::OUT_OF_BOUNDS, "%s reads %zu bytes past the end of `%s`", call.name, place.excess,
                place.tensor.name.c_str());
        std::fill_n(beyond, place.excess, trial.rubbish);
        std::for_each(beyond, target + bytes, [](uint8_t& byte) { Refill(byte, Fault::OUT_OF_BOUNDS); });
    }
}

void WriteGm(const Call& call, uint8_t* target, const uint8_t* source, size_t bytes)
{
    const Place place = Locate(call, "writes", target, bytes, bytes % BLOCK_BYTES == 0);
    CheckWrite(call, place, source);
    Combine(target, source, bytes - place.excess);
}

void* GlobalElement(const char* name, const void* address, size_t bytes, bool writes, Site site)
{
    Poll();
    const Call call(name, site, Pipe::S);
    const Place place = Locate(call, writes ? "writes" : "reads", static_cast<const uint8_t*>(address), bytes, false);
    if (place.excess > 0) {
        alignas(uint64_t) static uint8_t nowhere[sizeof(uint64_t)];
        return std::memset(nowhere, trial.rubbish, sizeof(nowhere));
    }
    if (place.start % bytes != 0) {
        Fail(Fault::MISALIGNED, "%s uses an element of %zu bytes at byte %zu of `%s`", name, bytes, place.start,
             place.tensor.name.c_str());
    }
    writes ? CheckWrite(call, place, nullptr) : CheckRead(call, place);
    return place.tensor.data + place.start;
}

size_t RoomAt(const void* address)
{
    const Tensor* tensor = NearestTensor(address);
    const size_t offset = tensor == nullptr ? 0 : static_cast<const uint8_t*>(address) - tensor->data;
    return tensor != nullptr && offset < tensor->size ? tensor->size - offset : 0;
}
} // namespace standin
