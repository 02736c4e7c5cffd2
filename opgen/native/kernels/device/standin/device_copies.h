// Copies between GM and UB and within UB, and the atomic modes in which a copy to GM may combine with what is there.
#pragma once

#include "standin/device_dtypes.h"
#include "standin/device_tensors.h"

namespace standin {
// A copy as `count` runs of `bytes` bytes each. The gaps between runs are in bytes, and in UB each run is first
// rounded up to whole blocks.
struct Runs {
    const char* call;
    size_t elementBytes;
    size_t count;
    size_t bytes;
    int64_t sourceGap;
    int64_t targetGap;
    bool isExact; // DataCopyPad, which can stop at any byte
};

struct Padding {
    bool hasValue;
    size_t left;  // elements
    size_t right; // elements
    const void* value;
};

// The one run of a DataCopy with a count, which it rounds down to whole blocks.
Runs WholeBlocks(size_t elementBytes, size_t bytes, Site site);

void CopyIn(View target, const void* source, const Runs& runs, const Padding& padding, Site site);
void CopyOut(void* target, View source, const Runs& runs, Site site);
void CopyWithin(View target, View source, const Runs& runs, Site site);
void FillGlobal(const char* call, void* target, size_t count, const void* value, size_t elementBytes, Site site);
void SetPadBytes(const void* value, size_t bytes);

enum class Atomic { NONE, ADD, MAX, MIN };

void SetAtomicMode(Atomic mode);
void SetAtomicDtype(Dtype dtype);
} // namespace standin

namespace AscendC {
// For DataCopy, lengths and gaps count blocks. For DataCopyPad they count bytes, except the gap in UB.
struct DataCopyParams {
    DataCopyParams() = default;
    DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t targetGap)
        : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(targetGap)
    {
    }

    uint16_t blockCount = 1;
    uint16_t blockLen = 0;
    union {
        uint16_t srcStride = 0;
        uint16_t srcGap;
    };
    union {
        uint16_t dstStride = 0;
        uint16_t dstGap;
    };
};

struct DataCopyExtParams {
    using Stride = std::conditional_t<STANDIN_IS_REGBASE, int64_t, uint32_t>;

    DataCopyExtParams() = default;
    DataCopyExtParams(uint16_t count, uint32_t length, Stride sourceGap, Stride targetGap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(sourceGap), dstStride(targetGap), rsv(reserved)
    {
    }

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Stride srcStride = 0;
    Stride dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    DataCopyPadExtParams() = default;
    DataCopyPadExtParams(bool isPad, uint8_t left, uint8_t right, T value)
        : isPad(isPad), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue{};
};

// Its value is the element's bits.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};
} // namespace AscendC

namespace standin {
template <typename T>
Runs CopyRuns(uint32_t count, Site site)
{
    return WholeBlocks(sizeof(T), count * BITS<T> / 8, site);
}

template <typename T>
Runs CopyRuns(const AscendC::DataCopyParams& params)
{
    constexpr int64_t block = BLOCK_BYTES;
    return {"DataCopy", sizeof(T), params.blockCount, params.blockLen * BLOCK_BYTES, params.srcGap * block,
            params.dstGap * block, false};
}

template <typename T, typename Params>
Runs PadRuns(const Params& params, bool isIn, Site site)
{
    Enter("DataCopyPad", site);
    RequireDtype<T>("DataCopyPad");
    constexpr int64_t block = BLOCK_BYTES;
    return {"DataCopyPad", sizeof(T), params.blockCount, params.blockLen, params.srcStride * (isIn ? 1 : block),
            params.dstStride * (isIn ? block : 1), true};
}

template <typename T>
Padding PaddingOf(const AscendC::DataCopyPadExtParams<T>& padding)
{
    return {padding.isPad, padding.leftPadding, padding.rightPadding, &padding.paddingValue};
}
} // namespace standin

namespace AscendC {
template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count, STANDIN_SITE)
{
    standin::CopyIn(dst.view, src.data, standin::CopyRuns<T>(count, site), {}, site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params, STANDIN_SITE)
{
    standin::CopyIn(dst.view, src.data, standin::CopyRuns<T>(params), {}, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, STANDIN_SITE)
{
    standin::CopyOut(dst.data, src.view, standin::CopyRuns<T>(count, site), site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, STANDIN_SITE)
{
    standin::CopyOut(dst.data, src.view, standin::CopyRuns<T>(params), site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, STANDIN_SITE)
{
    standin::CopyWithin(dst.view, src.view, standin::CopyRuns<T>(count, site), site);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, STANDIN_SITE)
{
    standin::CopyWithin(dst.view, src.view, standin::CopyRuns<T>(params), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& padding, STANDIN_SITE)
{
    standin::CopyIn(dst.view, src.data, standin::PadRuns<T>(params, true, site), standin::PaddingOf(padding), site);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padding, STANDIN_SITE)
{
    standin::CopyIn(dst.view, src.data, standin::PadRuns<T>(params, true, site), standin::PaddingOf(padding), site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params, STANDIN_SITE)
{
    standin::CopyOut(dst.data, src.view, standin::PadRuns<T>(params, false, site), site);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params, STANDIN_SITE)
{
    standin::CopyOut(dst.data, src.view, standin::PadRuns<T>(params, false, site), site);
}

template <typename T, TPosition = TPosition::LCM>
void SetPadValue(T value)
{
    standin::SetPadBytes(&value, sizeof(T));
}

template <typename T>
void InitOutput(const GlobalTensor<T>& dst, uint32_t count, T value = 0, STANDIN_SITE)
{
    standin::FillGlobal("InitOutput", dst.data, count, &value, sizeof(T), site);
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, uint64_t count, T value, STANDIN_SITE)
{
    standin::FillGlobal("InitGlobalMemory", dst.data, count, &value, sizeof(T), site);
}

template <typename T>
void Fill(const GlobalTensor<T>& dst, uint64_t count, T value, STANDIN_SITE)
{
    standin::FillGlobal("Fill", dst.data, count, &value, sizeof(T), site);
}

template <typename T>
void SetAtomicType(STANDIN_SITE)
{
    standin::Enter("SetAtomicType", site);
    standin::SetAtomicDtype(standin::DTYPE<T>);
}

#define STANDIN_ATOMIC(Name, MODE)                     \
    template <typename T>                              \
    void Name(STANDIN_SITE)                            \
    {                                                  \
        SetAtomicType<T>(site);                        \
        standin::SetAtomicMode(standin::Atomic::MODE); \
    }

STANDIN_ATOMIC(SetAtomicAdd, ADD)
STANDIN_ATOMIC(SetAtomicMax, MAX)
STANDIN_ATOMIC(SetAtomicMin, MIN)
#undef STANDIN_ATOMIC

inline void SetAtomicNone() { standin::SetAtomicMode(standin::Atomic::NONE); }
inline void DisableDmaAtomic() { SetAtomicNone(); }
} // namespace AscendC
