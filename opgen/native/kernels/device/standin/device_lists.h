// A list of tensors reaches a kernel as 64-bit words: the offset in bytes of the tensors' addresses; for each tensor,
// its rank and then its dims; and the addresses. The upper half of the first rank's word is the number of tensors.
#pragma once

#include "standin/device_tensors.h"

namespace AscendC {
template <typename T>
struct TensorDesc {
    void SetShapeAddr(uint64_t* address) { shape = address; }
    uint64_t GetDim() const { return rank; }
    uint64_t GetIndex() const { return index; }
    uint64_t GetShape(uint32_t axis) const { return shape[axis]; }
    T* GetDataPtr() const { return data; }

    GlobalTensor<T> GetDataObj() const
    {
        uint64_t size = 1;
        for (uint32_t axis = 0; axis < rank; ++axis) {
            size *= shape[axis];
        }
        return {data, size};
    }

    uint64_t* shape = nullptr;
    uint32_t rank = 0;
    uint32_t index = 0;
    T* data = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* list, uint32_t = 0, uint32_t = 0) { Init(list); }

    void Init(void* list, uint32_t = 0, uint32_t = 0) { words_ = static_cast<const uint64_t*>(list); }
    uint32_t GetSize() const { return static_cast<uint32_t>(words_[1] >> 32); }

    template <typename T>
    T* GetDataPtr(uint32_t index, STANDIN_SITE) const
    {
        if (index >= GetSize()) {
            standin::Enter("ListTensorDesc", site);
            standin::Fail(standin::Fault::OUT_OF_BOUNDS, "it asks for tensor %u of a list of %u", index, GetSize());
        }
        return reinterpret_cast<T*>(words_[words_[0] / sizeof(uint64_t) + index]);
    }

    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index, STANDIN_SITE) const
    {
        desc.data = GetDataPtr<T>(index, site);
        standin::Enter("GetDesc", site);
        standin::Require(desc.shape != nullptr, "GetDesc has nowhere to put the shape: call SetShapeAddr first");
        const uint64_t* entry = words_ + 1;
        for (uint32_t i = 0; i < index; ++i) {
            entry += 1 + static_cast<uint32_t>(*entry);
        }
        desc.index = index;
        desc.rank = static_cast<uint32_t>(*entry);
        std::memcpy(desc.shape, entry + 1, desc.rank * sizeof(uint64_t));
    }

private:
    const uint64_t* words_ = nullptr;
};
} // namespace AscendC
