#include "standin/tiling_def.h"

#include <cerrno>

errno_t memset_s(void* target, size_t room, int byte, size_t count)
{
    if (target == nullptr) {
        return EINVAL;
    }
    std::memset(target, byte, std::min(room, count));
    return count <= room ? EOK : ERANGE;
}

errno_t memcpy_s(void* target, size_t room, const void* source, size_t count)
{
    if (target == nullptr || source == nullptr || room == 0 || count > room) {
        return ERANGE;
    }
    std::memcpy(target, source, count);
    return EOK;
}

std::map<std::string, std::shared_ptr<optiling::TilingDef>>& standin::TilingClasses()
{
    static std::map<std::string, std::shared_ptr<optiling::TilingDef>> classes;
    return classes;
}

namespace optiling {
void TilingDef::SaveToBuffer(void* buffer, size_t capacity)
{
    if (GetDataSize() > capacity) {
        standin::Abort("%s has %zu bytes, but SaveToBuffer is given room for %zu", name_, GetDataSize(), capacity);
    }
    std::copy_n(At(0), GetDataSize(), static_cast<uint8_t*>(buffer));
    for (const Inner& inner : inners_) {
        uint8_t* target = static_cast<uint8_t*>(buffer) + inner.offset;
        if (inner.plainBytes == 0) {
            MemberFor(inner).SaveToBuffer(target, capacity - inner.offset);
        } else {
            std::memcpy(target, reinterpret_cast<char*>(this) + inner.place, inner.plainBytes);
        }
    }
}

void TilingDef::SetDataPtr(void* buffer)
{
    buffer_ = static_cast<uint8_t*>(buffer);
    for (const Inner& inner : inners_) {
        if (inner.plainBytes == 0) {
            MemberFor(inner).SetDataPtr(buffer_ == nullptr ? nullptr : buffer_ + inner.offset);
        }
    }
}

std::string TilingDef::Declaration() const
{
    const std::string name = name_;
    const std::string guard = "STANDIN_HAS_" + name;
    const std::string own = "struct alignas(8) " + name + " {\n" + members_ + "};\n";
    return before_ + "#ifndef " + guard + "\n#define " + guard + "\n" + own + "#endif\n";
}

size_t TilingDef::AddField(const char* type, const char* name, size_t bytes, size_t count)
{
    const std::string length = count == 0 ? "" : "[" + std::to_string(count) + "]";
    members_ += std::string("    ") + type + " " + name + length + ";\n";
    return Grow(bytes, bytes * std::max<size_t>(count, 1));
}

size_t TilingDef::AddStruct(const TilingDef* inner, const char* type, const char* name, size_t)
{
    before_ += inner->Declaration();
    const size_t offset = AddStruct(static_cast<const void*>(inner), type, name, inner->GetDataSize());
    inners_.back().plainBytes = 0;
    return offset;
}

size_t TilingDef::AddStruct(const void* inner, const char* type, const char* name, size_t bytes)
{
    members_ += std::string("    alignas(8) ") + type + " " + name + ";\n";
    inners_.push_back({static_cast<const char*>(inner) - reinterpret_cast<const char*>(this), Grow(8, bytes), bytes});
    return inners_.back().offset;
}

size_t TilingDef::Grow(size_t alignment, size_t bytes)
{
    const size_t offset = (size_ + alignment - 1) / alignment * alignment;
    size_ = offset + bytes;
    own_.resize(GetDataSize());
    return offset;
}

TilingDef& TilingDef::MemberFor(const Inner& inner)
{
    return *reinterpret_cast<TilingDef*>(reinterpret_cast<char*>(this) + inner.place);
}
} // namespace optiling
