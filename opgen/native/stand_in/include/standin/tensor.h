// Shapes and tensors.
#ifndef STANDIN_TENSOR_H
#define STANDIN_TENSOR_H

#include <initializer_list>

#include "standin/types.h"

namespace standin {
// Set when code reads a dim that a shape does not have. CANN lets it, and gives whatever lies there.
inline bool hasReadPastRank = false;
} // namespace standin

namespace gert {
class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    // More dims than fit give a scalar.
    Shape(const std::initializer_list<int64_t>& dims);

    bool operator==(const Shape& other) const;
    bool operator!=(const Shape& other) const { return !(*this == other); }
    const int64_t& operator[](size_t axis) const;
    int64_t& operator[](size_t axis);

    // kInvalidDimValue once the product overflows, even if a later dim is 0. Unknown dims count as numbers.
    int64_t GetShapeSize() const;
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank);
    int64_t GetDim(size_t axis) const;
    // It raises the rank only up to `axis`, which leaves that dim outside the shape.
    void SetDim(size_t axis, int64_t dim);
    // A dim that does not fit is dropped.
    Shape& AppendDim(int64_t dim);

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

class StorageShape {
public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage)
    {}
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    const Shape& GetShape() const { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    Shape& MutableShape() { return origin_; }
    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape storage_;
};

struct ExpandDimsType {};

class StorageFormat {
public:
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType&) : origin_(origin), storage_(storage) {}
    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }

private:
    ge::Format origin_ = ge::FORMAT_ND;
    ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    CompileTimeTensorDesc() = default;
    CompileTimeTensorDesc(ge::DataType dtype, const StorageFormat& format) : dtype_(dtype), format_(format) {}
    ge::DataType GetDataType() const { return dtype_; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    void SetDataType(ge::DataType dtype) { dtype_ = dtype; }

private:
    ge::DataType dtype_ = ge::DT_FLOAT;
    StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };
using TensorAddress = void*;

class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType dtype,
           TensorAddress address)
        : CompileTimeTensorDesc(dtype, format), shape_(shape), placement_(placement), address_(address)
    {}

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    TensorPlacement GetPlacement() const { return placement_; }

    // Null where the input is not constant.
    const void* GetAddr() const { return address_; }
    void* GetAddr() { return address_; }
    template <typename T>
    const T* GetData() const
    {
        return static_cast<const T*>(address_);
    }
    template <typename T>
    T* GetData()
    {
        return static_cast<T*>(address_);
    }

private:
    StorageShape shape_;
    TensorPlacement placement_ = kOnHost;
    TensorAddress address_ = nullptr;
};
} // namespace gert

#endif
