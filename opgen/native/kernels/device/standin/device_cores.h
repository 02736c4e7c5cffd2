// What a kernel learns about its launch, and how its cores wait for each other.
#pragma once

#include "standin/device_tensors.h"

namespace standin {
int64_t BlockIndex();
int64_t BlockCount();
uint64_t TilingKey();
uint8_t* SystemWorkspace();
uint8_t* UserWorkspace();
int64_t CallsMade();

// The bytes from an address in GM to the end of its tensor.
size_t RoomAt(const void* address);

// Waits until this many cores have called it.
void SyncCores(int64_t count, Site site);
void SyncCoresThrough(void* flags, View scratch, int64_t count, Site site);

// Lets other cores run now and then, since this one may be waiting for them in a loop.
void Poll();
} // namespace standin

namespace AscendC {
enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

inline int64_t GetBlockIdx() { return standin::BlockIndex(); }
inline int64_t GetBlockNum() { return standin::BlockCount(); }
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return 1; }
constexpr int16_t GetDataBlockSizeInBytes() { return standin::BLOCK_BYTES; }

// Counts instructions. It only grows, as the chip's clock does, but it is no measure of time.
inline int64_t GetSystemCycle() { return standin::CallsMade(); }

// As on the chip, the launch decides where the workspace is, whatever these are given.
inline uint8_t* GetUserWorkspace(uint8_t*) { return standin::UserWorkspace(); }
inline void SetSysWorkspace(uint8_t*) {}
inline void SetSysWorkSpace(uint8_t*) {}

template <bool IS_VECTOR_ONLY = true>
void SyncAll(STANDIN_SITE)
{
    standin::SyncCores(GetBlockNum(), site);
}

template <bool IS_VECTOR_ONLY = true>
void SyncAll(const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& scratch, int32_t cores = 0, STANDIN_SITE)
{
    standin::SyncCoresThrough(flags.data, scratch.view, cores == 0 ? GetBlockNum() : cores, site);
}

// The stand-in has no caches.
template <typename T, CacheLine, DcciDst = DcciDst::CACHELINE_ALL, typename Tensor>
void DataCacheCleanAndInvalid(const Tensor&)
{
    standin::Poll();
}

template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}
inline void ICachePreLoad(int64_t) {}
} // namespace AscendC

inline uint8_t* GetSysWorkSpacePtr() { return standin::SystemWorkspace(); }
inline int64_t get_block_idx() { return standin::BlockIndex(); }
inline int64_t get_block_num() { return standin::BlockCount(); }

namespace AscendC {
using ::GetSysWorkSpacePtr;
}
