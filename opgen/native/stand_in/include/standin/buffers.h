// Untyped memory that contexts hand out: vectors, attrs and tiling data.
// Each has an allocation of exactly its size, so that AddressSanitizer sees a read of the wrong type or length.
#ifndef STANDIN_BUFFERS_H
#define STANDIN_BUFFERS_H

#include "standin/types.h"

namespace gert {
using Bytes = std::unique_ptr<uint8_t[]>;

// Its items follow it in memory.
class ContinuousVector {
public:
    template <typename T>
    static Bytes Create(size_t capacity)
    {
        return Allocate(capacity, capacity * sizeof(T));
    }

    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return capacity_; }
    ge::graphStatus SetSize(size_t size);
    const void* GetData() const { return this + 1; }
    void* MutableData() { return this + 1; }

private:
    friend class RuntimeAttrs;
    static Bytes Allocate(size_t capacity, size_t bytes);

    size_t capacity_;
    size_t size_;
};

template <typename T>
class TypedContinuousVector : private ContinuousVector {
public:
    using ContinuousVector::GetCapacity;
    using ContinuousVector::GetSize;
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector : private ContinuousVector {
public:
    using ContinuousVector::GetSize;
    const ContinuousVector* Get(size_t index) const;
};

// Attrs have no names here: they are read by position.
class RuntimeAttrs {
public:
    RuntimeAttrs();
    ~RuntimeAttrs();

    size_t GetAttrNum() const;
    template <typename T>
    const T* GetAttrPointer(size_t index) const
    {
        return static_cast<const T*>(At(index));
    }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const;
    const TypedContinuousVector<float>* GetListFloat(size_t index) const;
    const ContinuousVectorVector* GetListListInt(size_t index) const;

    // Only the stand-in has these.
    void Append(int64_t value);
    void Append(float value);
    void Append(bool value);
    void Append(const char* text);
    void Append(const std::string& text) { Append(text.c_str()); }
    void Append(const std::vector<int64_t>& items);
    void Append(const std::vector<float>& items);
    void Append(const std::vector<bool>& items);
    void Append(const std::vector<std::string>& texts);
    void Append(const std::vector<std::vector<int64_t>>& lists);

private:
    const void* At(size_t index) const;
    const void* Keep(const void* data, size_t bytes);
    const void* KeepVector(size_t count, const void* data, size_t bytes);

    std::vector<const void*> attrs_;
    std::vector<Bytes> memory_;
};

// Its data follows it in memory.
class TilingData {
public:
    static Bytes CreateCap(size_t capacity);

    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size);
    const void* GetData() const { return this + 1; }
    void* GetData() { return this + 1; }
    template <typename T>
    ge::graphStatus Append(const T& value)
    {
        return AppendBytes(&value, sizeof(T));
    }
    template <typename T>
    ge::graphStatus Append(const T* values, size_t count)
    {
        return AppendBytes(values, count * sizeof(T));
    }

private:
    ge::graphStatus AppendBytes(const void* data, size_t bytes);

    size_t capacity_;
    size_t size_;
};
} // namespace gert

#endif
