// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A vector that holds its first items in itself, so that the rules of an ordinary call allocate nothing.
#ifndef OPGEN_V1_SMALL_VECTOR_H
#define OPGEN_V1_SMALL_VECTOR_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace opgen_v1 {
namespace {
template <typename T>
class SmallVector {
public:
    // Fewer large items, as a rule keeps several such vectors on the stack.
    static constexpr uint32_t IN_PLACE = sizeof(T) <= 1280 ? 32 : 8;

    SmallVector() {}
    SmallVector(const SmallVector& other) { Append(other.begin(), other.end()); }
    SmallVector& operator=(const SmallVector& other)
    {
        if (this != &other) {
            Clear();
            Append(other.begin(), other.end());
        }
        return *this;
    }
    ~SmallVector()
    {
        Clear();
        Release();
    }

    const T* begin() const { return items_; }
    const T* end() const { return items_ + size_; }
    size_t Size() const { return size_; }
    const T& operator[](size_t index) const { return items_[index]; }
    T& operator[](size_t index) { return items_[index]; }

    // The new items must not be this vector's own.
    void Append(const T* first, const T* last)
    {
        const auto count = static_cast<uint32_t>(last - first);
        if (size_ + count > capacity_) {
            Grow(2 * (size_ + count));
        }
        T* next = items_ + size_;
        size_ += count;
        while (first != last) {
            new (next++) T(*first++);
        }
    }

    // Constructs one more item from the arguments, and gives it.
    template <typename... Arguments>
    T& Emplace(const Arguments&... arguments)
    {
        if (size_ == capacity_) {
            Grow(2 * size_);
        }
        return *new (items_ + size_++) T(arguments...);
    }

    void Clear()
    {
        for (const T& item : *this) {
            item.~T();
        }
        size_ = 0;
    }

private:
    [[gnu::cold, gnu::noinline]] void Grow(uint32_t capacity)
    {
        T* larger = std::allocator<T>().allocate(capacity);
        for (uint32_t i = 0; i < size_; ++i) {
            new (larger + i) T(items_[i]);
            items_[i].~T();
        }
        Release();
        items_ = larger;
        capacity_ = capacity;
    }

    void Release()
    {
        if (items_ != inPlace_) {
            std::allocator<T>().deallocate(items_, capacity_);
        }
    }

    T* items_ = inPlace_;
    uint32_t size_ = 0;
    uint32_t capacity_ = IN_PLACE;
    // As a member of a union, the array is only room: its items are not constructed.
    union {
        T inPlace_[IN_PLACE];
    };
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_SMALL_VECTOR_H
