// Computes Sort32, Sort, MrgSort and Extract.
#include "standin/vector/sort.h"

#include <vector>

#include "sweep.h"

namespace standin {
namespace {
constexpr size_t SCORES_PER_REPEAT = 32;

struct Record {
    uint8_t score[4];
    uint32_t index;
};

thread_local std::array<uint16_t, 4> latestTaken;

// NaN sorts first.
bool Precedes(Dtype dtype, const Record& a, const Record& b)
{
    double first, second;
    Decode(dtype, a.score, 1, &first);
    Decode(dtype, b.score, 1, &second);
    return first > second || (first != first && second == second);
}

std::vector<Record> ReadRecords(const Call& call, View view, size_t count)
{
    const auto* records = reinterpret_cast<const Record*>(call.Read(view, count * sizeof(Record), sizeof(Record)));
    return {records, records + count};
}

void WriteRecords(const Call& call, View view, const std::vector<Record>& records)
{
    std::copy(records.begin(), records.end(), reinterpret_cast<Record*>(call.Write(view, records.size() * sizeof(Record))));
    call.Count(records.size());
}

size_t ScoresOf(const char* name, int32_t repeats)
{
    Require(repeats >= 0 && repeats <= UINT8_MAX, "%s is given %d repeats, but takes at most 255", name, repeats);
    return repeats * SCORES_PER_REPEAT;
}
} // namespace

void SortScores(const char* name, Site site, View dst, const Operand& scores, View indices, int32_t repeats, bool isFull)
{
    const Call call(name, site);
    RequireDtype(name, scores.dtype);
    const size_t count = ScoresOf(name, repeats), size = BytesOf(scores.dtype), run = isFull ? count : SCORES_PER_REPEAT;
    const uint8_t* score = call.Read(scores.view, count * size);
    const uint8_t* index = call.Read(indices, count * sizeof(uint32_t));
    std::vector<Record> records(count);
    for (size_t i = 0; i < count; ++i) {
        std::memcpy(records[i].score, score + i * size, size);
        std::memcpy(&records[i].index, index + i * sizeof(uint32_t), sizeof(uint32_t));
    }
    for (auto first = records.begin(); first != records.end(); first += run) {
        std::stable_sort(first, first + run, [&](const Record& a, const Record& b) { return Precedes(scores.dtype, a, b); });
    }
    WriteRecords(call, dst, records);
}

void Merge(Site site, const Operand& dst, const View (&lists)[4], const AscendC::MrgSort4Info& info)
{
    const Call call("MrgSort", site);
    RequireDtype("MrgSort", dst.dtype);
    Require(info.validBit == 3 || info.validBit == 7 || info.validBit == 15, "MrgSort's validBit is not 3, 7 or 15");
    const size_t count = __builtin_popcount(info.validBit);
    std::vector<Record> merged;
    for (size_t repeat = 0; repeat < info.repeatTimes; ++repeat) {
        std::vector<Record> sources[4];
        for (size_t i = 0; i < count; ++i) {
            sources[i] = ReadRecords(call, lists[i] + merged.size() * sizeof(Record), info.elementLengths[i]);
        }
        auto& taken = latestTaken = {};
        for (;;) {
            size_t best = count;
            for (size_t i = 0; i < count; ++i) {
                const bool hasMore = taken[i] < sources[i].size();
                if (hasMore && (best == count || Precedes(dst.dtype, sources[i][taken[i]], sources[best][taken[best]]))) {
                    best = i;
                }
            }
            if (best == count) {
                break;
            }
            merged.push_back(sources[best][taken[best]++]);
            if (info.ifExhaustedSuspension && taken[best] == sources[best].size()) {
                break;
            }
        }
    }
    WriteRecords(call, dst.view, merged);
}

void SplitRecords(Site site, const Operand& scores, View indices, View sorted, int32_t repeats)
{
    const Call call("Extract", site);
    RequireDtype("Extract", scores.dtype);
    const size_t count = ScoresOf("Extract", repeats), size = BytesOf(scores.dtype);
    const std::vector<Record> records = ReadRecords(call, sorted, count);
    uint8_t* score = call.Write(scores.view, count * size);
    uint8_t* index = call.Write(indices, count * sizeof(uint32_t));
    for (size_t i = 0; i < count; ++i) {
        std::memcpy(score + i * size, records[i].score, size);
        std::memcpy(index + i * sizeof(uint32_t), &records[i].index, sizeof(uint32_t));
    }
    call.Count(count);
}
} // namespace standin

void AscendC::GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth)
{
    const auto& taken = standin::latestTaken;
    first = taken[0], second = taken[1], third = taken[2], fourth = taken[3];
}
