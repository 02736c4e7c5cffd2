// Tiling data that is declared with BEGIN_TILING_DATA_DEF. The kernel never sees that declaration: CANN's build writes
// it a plain struct from the fields that the class has recorded, and so does the stand-in.
#ifndef STANDIN_TILING_DEF_H
#define STANDIN_TILING_DEF_H

#include "standin/standard.h"
#include "standin/types.h"

namespace optiling {
class TilingDef {
public:
    // The struct's size, which is a multiple of 8.
    size_t GetDataSize() const { return (size_ + 7) / 8 * 8; }
    const char* GetTilingClassName() const { return name_; }
    void SaveToBuffer(void* buffer, size_t capacity);
    // From now on the fields lie there, and need no SaveToBuffer.
    void SetDataPtr(void* buffer);

    // Only the stand-in has this: the struct for the kernel, after those that it holds.
    std::string Declaration() const;

protected:
    explicit TilingDef(const char* name) : name_(name) {}
    // These give the field's offset. `count` is 0 for a field that is no array.
    size_t AddField(const char* type, const char* name, size_t bytes, size_t count);
    size_t AddStruct(const TilingDef* inner, const char* type, const char* name, size_t);
    // One of CANN's own, such as TCubeTiling, which is a plain struct here.
    size_t AddStruct(const void* inner, const char* type, const char* name, size_t bytes);
    uint8_t* At(size_t offset) { return (buffer_ != nullptr ? buffer_ : own_.data()) + offset; }

private:
    struct Inner {
        ptrdiff_t place; // in this object, so that it holds for a copy too
        size_t offset;
        size_t plainBytes; // 0 for a TilingDef
    };

    size_t Grow(size_t alignment, size_t bytes);
    TilingDef& MemberFor(const Inner& inner);

    const char* name_;
    size_t size_ = 0;
    std::vector<uint8_t> own_;
    uint8_t* buffer_ = nullptr;
    std::vector<Inner> inners_;
    std::string before_;
    std::string members_;
};
} // namespace optiling

namespace standin {
// By the name that each is registered for: an op type, perhaps with `_<tiling key>` after it.
std::map<std::string, std::shared_ptr<optiling::TilingDef>>& TilingClasses();
} // namespace standin

#define BEGIN_TILING_DATA_DEF(Class)                \
    class Class : public ::optiling::TilingDef {    \
    public:                                         \
        Class() : ::optiling::TilingDef(#Class) {}  \
        explicit Class(void* buffer) : Class() { SetDataPtr(buffer); }

#define TILING_DATA_FIELD_DEF(Type, field)                                                \
    void set_##field(Type value) { *reinterpret_cast<Type*>(At(field##Offset_)) = value; } \
    Type get_##field() { return *reinterpret_cast<Type*>(At(field##Offset_)); }            \
    size_t field##Offset_ = AddField(#Type, #field, sizeof(Type), 0);

#define TILING_DATA_FIELD_DEF_ARR(Type, count, field)                                              \
    void set_##field(Type* items) { std::memmove(get_##field(), items, sizeof(Type) * (count)); } \
    Type* get_##field() { return reinterpret_cast<Type*>(At(field##Offset_)); }                    \
    size_t field##Offset_ = AddField(#Type, #field, sizeof(Type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(Class, field) \
    Class field;                                   \
    size_t field##Offset_ = AddStruct(&field, #Class, #field, sizeof(Class));

#define END_TILING_DATA_DEF };

#define REGISTER_TILING_DATA_CLASS(type, Class)                         \
    [[maybe_unused]] static const bool standinClassOf##type##Class = \
        ::standin::TilingClasses().emplace(#type, std::make_shared<Class>()).second;

#endif
