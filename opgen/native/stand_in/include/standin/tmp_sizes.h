// How much temporary UB the high-level calls of Ascend C's math library ask for, on NPU architecture 2201.
#ifndef STANDIN_TMP_SIZES_H
#define STANDIN_TMP_SIZES_H

#include "kernel_tiling/kernel_tiling.h"
#include "standin/platform.h"
#include "standin/tiling_def.h"

namespace ge {
class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}
    size_t GetDimNum() const { return dims_.size(); }
    int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
    std::vector<int64_t> GetDims() const { return dims_; }
    // Unlike gert::Shape's, a scalar's is 0.
    int64_t GetShapeSize() const
    {
        return std::accumulate(dims_.begin(), dims_.end(), int64_t{!dims_.empty()}, std::multiplies<int64_t>());
    }

private:
    std::vector<int64_t> dims_;
};
} // namespace ge

// A call keeps so many tensors of its source's size: for float16, for float32, and for float32 where it may overwrite
// the source. It works with no less than one repeat of each.
#define STANDIN_TMP_SIZES(Call, half, single, reusing)                                                               \
    inline void Get##Call##MaxMinTmpSize(const ge::Shape& shape, uint32_t typeSize, bool reusesSource, uint32_t& most, \
                                         uint32_t& least)                                                            \
    {                                                                                                                \
        const uint32_t tensors = typeSize != sizeof(float) ? half : reusesSource ? reusing : single;                 \
        least = tensors * 256;                                                                                       \
        most = std::max(least, tensors * typeSize * static_cast<uint32_t>(shape.GetShapeSize()));                    \
    }                                                                                                                \
    inline void Get##Call##TmpBufferFactorSize(uint32_t typeSize, uint32_t& tensors, uint32_t& extraBytes)           \
    {                                                                                                                \
        tensors = typeSize != sizeof(float) ? half : single;                                                         \
        extraBytes = 0;                                                                                              \
    }

namespace AscendC {
STANDIN_TMP_SIZES(Acos, 6, 2, 2)
STANDIN_TMP_SIZES(Acosh, 2, 1, 1)
STANDIN_TMP_SIZES(Asin, 6, 2, 2)
STANDIN_TMP_SIZES(Asinh, 3, 3, 3)
STANDIN_TMP_SIZES(Atan, 12, 5, 5)
STANDIN_TMP_SIZES(Atanh, 4, 1, 1)
STANDIN_TMP_SIZES(Cos, 8, 3, 2)
STANDIN_TMP_SIZES(Cosh, 6, 2, 2)
STANDIN_TMP_SIZES(Erf, 8, 3, 3)
STANDIN_TMP_SIZES(Erfc, 16, 7, 7)
STANDIN_TMP_SIZES(Log, 0, 0, 0)
STANDIN_TMP_SIZES(Log10, 0, 0, 0)
STANDIN_TMP_SIZES(Sigmoid, 1, 1, 1)
STANDIN_TMP_SIZES(Sign, 3, 3, 3)
STANDIN_TMP_SIZES(Sin, 8, 3, 2)
STANDIN_TMP_SIZES(Sinh, 4, 1, 1)
STANDIN_TMP_SIZES(Tan, 10, 4, 4)
STANDIN_TMP_SIZES(Tanh, 4, 1, 1)
STANDIN_TMP_SIZES(Trunc, 2, 1, 1)
} // namespace AscendC

#endif
