// Sorting, in descending order. It works on records of 8 bytes: a score, and its index in the last 4.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
struct MrgSort4Info {
    uint16_t elementLengths[4] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;

    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(suspends), validBit(valid),
          repeatTimes(repeats)
    {}
};

template <typename T>
struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;

    MrgSortSrcList() = default;
    MrgSortSrcList(LocalTensor<T> a, LocalTensor<T> b, LocalTensor<T> c, LocalTensor<T> d) : src1(a), src2(b), src3(c), src4(d) {}
};

// How many records the latest MrgSort took from each list.
void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth);
} // namespace AscendC

namespace standin {
// A repeat is 32 scores. Each is sorted by itself unless the sort `isFull`.
void SortScores(const char* name, Site site, View dst, const Operand& scores, View indices, int32_t repeats, bool isFull);
void Merge(Site site, const Operand& dst, const View (&lists)[4], const AscendC::MrgSort4Info& info);
void SplitRecords(Site site, const Operand& scores, View indices, View records, int32_t repeats);
} // namespace standin

namespace AscendC {
template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, int32_t repeats,
            STANDIN_SITE)
{
    standin::SortScores("Sort32", site, dst.view, scores, indices.view, repeats, false);
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>&, int32_t repeats, STANDIN_SITE)
{
    standin::SortScores("Sort", site, dst.view, scores, indices.view, repeats, isFullSort);
}

// These SoCs sort scores as they lie, so there is nothing to prepare.
template <typename T>
void Concat(LocalTensor<T>& prepared, const LocalTensor<T>& scores, const LocalTensor<T>&, int32_t)
{
    prepared = scores;
}

template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t repeats, STANDIN_SITE)
{
    standin::SplitRecords(site, scores, indices.view, sorted.view, repeats);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info, STANDIN_SITE)
{
    standin::Merge(site, dst, {src.src1.view, src.src2.view, src.src3.view, src.src4.view}, info);
}

template <typename T, bool suspends = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const uint16_t* lengths, uint32_t* taken,
             uint16_t validBit, int32_t repeats, STANDIN_SITE)
{
    MrgSort(dst, src, MrgSort4Info(lengths, suspends, validBit, repeats), site);
    if (suspends) {
        uint16_t counts[4];
        GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
        for (size_t i = 0; i < 4; ++i) {
            taken[i] = counts[i];
        }
    }
}
} // namespace AscendC
