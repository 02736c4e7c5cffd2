// Inference over ranges of shapes. A maximum of -1 is unbounded.
#ifndef STANDIN_RANGES_H
#define STANDIN_RANGES_H

#include "standin/contexts.h"

namespace gert {
// It owns neither of its ends.
template <typename T>
class Range {
public:
    Range() = default;
    Range(T* least, T* most) : least_(least), most_(most) {}
    explicit Range(T* both) : Range(both, both) {}

    bool operator==(const Range& other) const { return Same(least_, other.least_) && Same(most_, other.most_); }
    const T* GetMin() const { return least_; }
    const T* GetMax() const { return most_; }
    T* GetMin() { return least_; }
    T* GetMax() { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }

private:
    static bool Same(const T* first, const T* second) { return first == second || *first == *second; }

    T* least_ = nullptr;
    T* most_ = nullptr;
};

using TensorRange = Range<Tensor>;

// It shows origin shapes. The ends of an output start as scalars.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    explicit InferShapeRangeContext(standin::Node& node);
    ~InferShapeRangeContext();

    const Range<Shape>* GetInputShapeRange(size_t index) const;
    const Range<Shape>* GetDynamicInputShapeRange(size_t irIndex, size_t instance) const;
    const Range<Shape>* GetRequiredInputShapeRange(size_t irIndex) const;
    const Range<Shape>* GetOptionalInputShapeRange(size_t irIndex) const;
    const TensorRange* GetInputTensorRange(size_t index) const;
    const TensorRange* GetDynamicInputTensorRange(size_t irIndex, size_t instance) const;
    const TensorRange* GetRequiredInputTensorRange(size_t irIndex) const;
    const TensorRange* GetOptionalInputTensorRange(size_t irIndex) const;
    Range<Shape>* GetOutputShapeRange(size_t index);

private:
    size_t IndexOf(size_t irIndex, size_t instance) const;

    std::vector<TensorRange> tensors_;
    std::vector<Range<Shape>> shapes_;
    std::vector<Shape> outputEnds_;
    std::vector<Range<Shape>> outputs_;
};
} // namespace gert

#endif
