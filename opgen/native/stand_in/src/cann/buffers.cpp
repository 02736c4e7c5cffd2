#include "standin/buffers.h"

#include <algorithm>
#include <new>

namespace gert {
namespace {
void CopyBytes(const void* from, size_t bytes, void* to)
{
    std::copy_n(static_cast<const uint8_t*>(from), bytes, static_cast<uint8_t*>(to));
}
} // namespace

Bytes ContinuousVector::Allocate(size_t capacity, size_t bytes)
{
    Bytes memory(new uint8_t[sizeof(ContinuousVector) + bytes]());
    (new (memory.get()) ContinuousVector())->capacity_ = capacity;
    return memory;
}

ge::graphStatus ContinuousVector::SetSize(size_t size)
{
    if (size > capacity_) {
        return ge::GRAPH_FAILED;
    }
    size_ = size;
    return ge::GRAPH_SUCCESS;
}

const ContinuousVector* ContinuousVectorVector::Get(size_t index) const
{
    return static_cast<const ContinuousVector* const*>(GetData())[index];
}

RuntimeAttrs::RuntimeAttrs() = default;
RuntimeAttrs::~RuntimeAttrs() = default;

size_t RuntimeAttrs::GetAttrNum() const { return attrs_.size(); }

const void* RuntimeAttrs::At(size_t index) const { return index < attrs_.size() ? attrs_[index] : nullptr; }

const TypedContinuousVector<int64_t>* RuntimeAttrs::GetListInt(size_t index) const
{
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
}

const TypedContinuousVector<float>* RuntimeAttrs::GetListFloat(size_t index) const
{
    return GetAttrPointer<TypedContinuousVector<float>>(index);
}

const ContinuousVectorVector* RuntimeAttrs::GetListListInt(size_t index) const
{
    return GetAttrPointer<ContinuousVectorVector>(index);
}

const void* RuntimeAttrs::Keep(const void* data, size_t bytes)
{
    memory_.push_back(Bytes(new uint8_t[bytes]));
    CopyBytes(data, bytes, memory_.back().get());
    return memory_.back().get();
}

const void* RuntimeAttrs::KeepVector(size_t count, const void* data, size_t bytes)
{
    memory_.push_back(ContinuousVector::Allocate(count, bytes));
    auto* vector = reinterpret_cast<ContinuousVector*>(memory_.back().get());
    vector->SetSize(count);
    CopyBytes(data, bytes, vector->MutableData());
    return vector;
}

void RuntimeAttrs::Append(int64_t value) { attrs_.push_back(Keep(&value, sizeof(value))); }

void RuntimeAttrs::Append(float value) { attrs_.push_back(Keep(&value, sizeof(value))); }

void RuntimeAttrs::Append(bool value) { attrs_.push_back(Keep(&value, sizeof(value))); }

void RuntimeAttrs::Append(const char* text) { attrs_.push_back(Keep(text, std::string(text).size() + 1)); }

void RuntimeAttrs::Append(const std::vector<int64_t>& items)
{
    attrs_.push_back(KeepVector(items.size(), items.data(), items.size() * sizeof(int64_t)));
}

void RuntimeAttrs::Append(const std::vector<float>& items)
{
    attrs_.push_back(KeepVector(items.size(), items.data(), items.size() * sizeof(float)));
}

void RuntimeAttrs::Append(const std::vector<bool>& items)
{
    const std::string bytes(items.begin(), items.end());
    attrs_.push_back(KeepVector(items.size(), bytes.data(), bytes.size()));
}

void RuntimeAttrs::Append(const std::vector<std::string>& texts)
{
    std::string joined;
    for (const std::string& text : texts) {
        joined += text + '\0';
    }
    attrs_.push_back(KeepVector(texts.size(), joined.data(), joined.size()));
}

void RuntimeAttrs::Append(const std::vector<std::vector<int64_t>>& lists)
{
    std::vector<const void*> kept;
    for (const std::vector<int64_t>& items : lists) {
        kept.push_back(KeepVector(items.size(), items.data(), items.size() * sizeof(int64_t)));
    }
    attrs_.push_back(KeepVector(kept.size(), kept.data(), kept.size() * sizeof(void*)));
}

Bytes TilingData::CreateCap(size_t capacity)
{
    Bytes memory(new uint8_t[sizeof(TilingData) + capacity]());
    (new (memory.get()) TilingData())->capacity_ = capacity;
    return memory;
}

void TilingData::SetDataSize(size_t size)
{
    if (size > capacity_) {
        standin::Abort("the tiling data was given %zu bytes, but there is room for %zu", size, capacity_);
    }
    size_ = size;
}

ge::graphStatus TilingData::AppendBytes(const void* data, size_t bytes)
{
    if (bytes > capacity_ - size_) {
        return ge::GRAPH_FAILED;
    }
    CopyBytes(data, bytes, static_cast<uint8_t*>(GetData()) + size_);
    size_ += bytes;
    return ge::GRAPH_SUCCESS;
}
} // namespace gert
