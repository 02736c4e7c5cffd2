// Tensors in the unified buffer (UB) and in global memory (GM), and the scalar unit's access to their elements.
#pragma once

#include "standin/device_calls.h"
#include "standin/device_types.h"

namespace standin {
struct Buffer;

// These check an access by the scalar unit, and give the element's address.
void* LocalElement(const char* call, View view, size_t bytes, bool writes, Site site);
void* GlobalElement(const char* call, const void* address, size_t bytes, bool writes, Site site);

// A tensor at an address that the kernel chose.
View PlacedView(size_t address, size_t bytes, Site site);
} // namespace standin

namespace AscendC {
enum class TPosition : uint8_t { GM, VECIN = 9, VECOUT, VECCALC, LCM = VECCALC };
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

template <typename T>
using PrimT = T;

// As on the chip, the size that a tensor reports limits nothing. Only its buffer does.
template <typename T>
struct LocalTensor {
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(standin::View view) : view(view), length(view.Size()) {}
    LocalTensor(standin::View view, size_t length, standin::Buffer* buffer) : view(view), length(length), buffer(buffer) {}

    LocalTensor(TPosition, uint32_t address, uint32_t count, STANDIN_SITE)
        : LocalTensor(standin::PlacedView(address, count * standin::BITS<T> / 8, site))
    {
    }

    LocalTensor operator[](uint32_t start) const
    {
        const size_t bytes = start * standin::BITS<T> / 8;
        return {view + bytes, bytes < length ? length - bytes : 0, buffer};
    }

    template <typename U>
    LocalTensor<U> ReinterpretCast() const
    {
        return {view, length, buffer};
    }

    T GetValue(uint32_t index, STANDIN_SITE) const
    {
        return *static_cast<T*>(standin::LocalElement("GetValue", view + index * sizeof(T), sizeof(T), false, site));
    }

    template <typename U>
    void SetValue(uint32_t index, U value, STANDIN_SITE) const
    {
        void* element = standin::LocalElement("SetValue", view + index * sizeof(T), sizeof(T), true, site);
        *static_cast<T*>(element) = static_cast<T>(value);
    }

    T& operator()(uint32_t index, STANDIN_SITE) const
    {
        return *static_cast<T*>(standin::LocalElement("operator()", view + index * sizeof(T), sizeof(T), false, site));
    }

    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t start)
    {
        *this = source[start].template ReinterpretCast<T>();
    }

    uint64_t GetPhyAddr(uint32_t start = 0) const { return standin::PhysicalAddress((*this)[start].view); }
    uint32_t GetSize() const { return static_cast<uint32_t>(length * 8 / standin::BITS<T>); }
    uint32_t GetLength() const { return static_cast<uint32_t>(length); }
    void SetSize(uint32_t count) { length = count * standin::BITS<T> / 8; }
    void SetBufferLen(uint32_t bytes) { length = bytes; }

    standin::View view;
    size_t length = 0;
    standin::Buffer* buffer = nullptr; // where it came from a queue
};

// The size that SetGlobalBuffer is given limits nothing either. Only the operator's tensor at that address does.
template <typename T>
struct GlobalTensor {
    using PrimType = T;

    void SetGlobalBuffer(T* buffer, uint64_t count = 0)
    {
        data = buffer;
        size = count;
    }

    GlobalTensor operator[](uint64_t start) const
    {
        const uintptr_t bytes = standin::BITS<T> < 8 ? start / 2 : start * sizeof(T);
        return {reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(data) + bytes), start < size ? size - start : 0};
    }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const
    {
        return {reinterpret_cast<U*>(data), size * standin::BITS<T> / standin::BITS<U>};
    }

    T GetValue(uint64_t index, STANDIN_SITE) const
    {
        return *static_cast<T*>(standin::GlobalElement("GetValue", (*this)[index].data, sizeof(T), false, site));
    }

    void SetValue(uint64_t index, T value, STANDIN_SITE) const
    {
        *static_cast<T*>(standin::GlobalElement("SetValue", (*this)[index].data, sizeof(T), true, site)) = value;
    }

    T& operator()(uint64_t index, STANDIN_SITE) const
    {
        return *static_cast<T*>(standin::GlobalElement("operator()", (*this)[index].data, sizeof(T), false, site));
    }

    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode) {}

    T* GetPhyAddr(uint64_t start = 0) const { return (*this)[start].data; }
    uint64_t GetSize() const { return size; }

    T* data = nullptr;
    uint64_t size = 0;
};

template <Hardware = Hardware::UB>
class LocalMemAllocator {
public:
    template <TPosition POSITION, typename T>
    LocalTensor<T> Alloc(uint32_t count, STANDIN_SITE)
    {
        const LocalTensor<T> tensor(POSITION, next_, count, site);
        next_ += tensor.view.Size();
        return tensor;
    }

    template <TPosition POSITION, typename T, uint32_t COUNT>
    LocalTensor<T> Alloc(STANDIN_SITE) { return Alloc<POSITION, T>(COUNT, site); }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t count, STANDIN_SITE) { return Alloc<TPosition::VECCALC, T>(count, site); }
    template <typename T, uint32_t COUNT>
    LocalTensor<T> Alloc(STANDIN_SITE) { return Alloc<T>(COUNT, site); }

    uint32_t GetCurAddr() const { return next_; }

private:
    uint32_t next_ = 0;
};

template <typename T, TPosition>
bool PopStackBuffer(LocalTensor<T>& tensor)
{
    tensor = standin::FreeUb();
    return true;
}
} // namespace AscendC
