#include <algorithm>

#include "standin/helpers.h"
#include "standin/log.h"

namespace gert {
Shape::Shape(const std::initializer_list<int64_t>& dims) : rank_(dims.size() > kMaxDimNum ? 0 : dims.size())
{
    std::copy_n(dims.begin(), rank_, dims_);
}

bool Shape::operator==(const Shape& other) const
{
    return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_);
}

const int64_t& Shape::operator[](size_t axis) const
{
    if (axis >= rank_) {
        standin::hasReadPastRank = true;
    }
    return const_cast<Shape&>(*this)[axis];
}

int64_t& Shape::operator[](size_t axis)
{
    if (axis >= kMaxDimNum) {
        standin::Abort("a gert::Shape was indexed with %zu, but it has room for %zu dims", axis, kMaxDimNum);
    }
    return dims_[axis];
}

int64_t Shape::GetShapeSize() const
{
    int64_t size = 1;
    const auto overflows = [&size](int64_t dim) { return __builtin_mul_overflow(size, dim, &size); };
    return std::any_of(dims_, dims_ + rank_, overflows) ? kInvalidDimValue : size;
}

void Shape::SetDimNum(size_t rank)
{
    if (rank > kMaxDimNum) {
        standin::Abort("a gert::Shape was given the rank %zu, but it has room for %zu dims", rank, kMaxDimNum);
    }
    rank_ = rank;
}

int64_t Shape::GetDim(size_t axis) const
{
    if (axis < kMaxDimNum) {
        return (*this)[axis];
    }
    standin::hasReadPastRank = true;
    return kInvalidDimValue;
}

void Shape::SetDim(size_t axis, int64_t dim)
{
    if (axis < kMaxDimNum) {
        dims_[axis] = dim;
        rank_ = std::max(rank_, axis);
    }
}

Shape& Shape::AppendDim(int64_t dim)
{
    if (rank_ < kMaxDimNum) {
        dims_[rank_++] = dim;
    }
    return *this;
}
} // namespace gert

namespace Ops::Base {
std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }

std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

std::string ToString(const gert::Shape& shape)
{
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
    }
    return "[" + text + "]";
}

const gert::Shape& EnsureNotScalar(const gert::Shape& shape)
{
    static const gert::Shape ONE = {1};
    return shape.IsScalar() ? ONE : shape;
}

bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

bool IsUnknownShape(const gert::Shape& shape)
{
    return !shape.IsScalar() && std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape)
{
    shape.SetDimNum(static_cast<size_t>(rank));
    std::fill_n(&shape[0], rank, ge::UNKNOWN_DIM);
}

bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result)
{
    if (IsUnknownRank(*first) || IsUnknownRank(*second)) {
        SetUnknownRank(*result);
        return true;
    }
    const bool firstIsLonger = first->GetDimNum() > second->GetDimNum();
    const gert::Shape& shorter = firstIsLonger ? *second : *first;
    gert::Shape merged = firstIsLonger ? *first : *second;
    for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
        const int64_t other = shorter[axis];
        int64_t& dim = merged[merged.GetDimNum() - shorter.GetDimNum() + axis];
        // A 1 gives way to any dim, and an unknown dim to any but 1.
        if (dim == 1 || (dim == ge::UNKNOWN_DIM && other != 1)) {
            dim = other;
        } else if (other != dim && other != 1 && other != ge::UNKNOWN_DIM) {
            OP_LOGE("BroadcastShape", "%s and %s do not broadcast", ToString(*first).c_str(),
                    ToString(*second).c_str());
            return false;
        }
    }
    *result = merged;
    return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result)
{
    gert::Shape merged;
    const auto joins = [&merged](const gert::Shape* shape) { return BroadcastShape(&merged, shape, &merged); };
    const bool fits = !shapes.empty() && std::all_of(shapes.begin(), shapes.end(), joins);
    *result = merged;
    return fits;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount)
{
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    output->SetScalar();
    for (size_t index = 0; index < inputCount; ++index) {
        const gert::Shape* input = context->GetInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, input);
        if (!BroadcastShape(output, input, output)) {
            return ge::GRAPH_FAILED;
        }
    }
    return inputCount == 0 ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 1); }

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context)
{
    const gert::Tensor* axes = context->GetInputTensor(1);
    const bool* keepsDims = context->GetAttrs()->GetBool(0);
    gert::Shape* output = context->GetOutputShape(0);
    if (axes == nullptr || keepsDims == nullptr || output == nullptr || axes->GetShapeSize() < 0) {
        OP_LOGE(context, "it needs axes of a known number, the attr that keeps dims, and an output");
        return ge::GRAPH_FAILED;
    }
    const gert::Shape& input = *context->GetInputShape(0);
    const auto count = static_cast<int32_t>(axes->GetShapeSize());
    if (count == 0) {
        *output = input;
        return ge::GRAPH_SUCCESS;
    }
    if (axes->GetDataType() != ge::DT_INT32 && axes->GetDataType() != ge::DT_INT64) {
        OP_LOGE(context, "the axes must be int32 or int64");
        return ge::GRAPH_FAILED;
    }
    if (IsUnknownRank(input)) {
        SetUnknownRank(*output);
        return ge::GRAPH_SUCCESS;
    }
    const auto reduce = axes->GetDataType() == ge::DT_INT32 ? ReduceDims<int32_t> : ReduceDims<int64_t>;
    return reduce(&input, axes, count, *keepsDims, output);
}
} // namespace Ops::Base

namespace standin {
ge::graphStatus Reduce(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepsDims, gert::Shape& result)
{
    const auto rank = static_cast<int64_t>(shape.GetDimNum());
    // A scalar's axes are checked only where dims are kept, and then as those of the shape [1].
    if (Ops::Base::IsUnknownRank(shape) || (rank == 0 && !keepsDims)) {
        result = shape;
        return ge::GRAPH_SUCCESS;
    }
    std::set<int64_t> reduced;
    for (const int64_t axis : axes) {
        if (!Ops::Base::CheckAxisBounds(std::max<int64_t>(rank, 1), axis)) {
            OP_LOGE("Reduce", "%s has no axis %ld", Ops::Base::ToString(shape).c_str(), static_cast<long>(axis));
            return ge::GRAPH_FAILED;
        }
        reduced.insert(axis < 0 ? axis + rank : axis);
    }
    gert::Shape kept;
    for (int64_t axis = 0; axis < rank; ++axis) {
        if (keepsDims || reduced.count(axis) == 0) {
            kept.AppendDim(reduced.count(axis) == 0 ? shape[axis] : 1);
        }
    }
    result = kept;
    return ge::GRAPH_SUCCESS;
}

bool IntegersOf(const gert::Tensor* tensor, std::vector<int64_t>& integers)
{
    if (tensor == nullptr || tensor->GetAddr() == nullptr) {
        return false;
    }
    const auto take = [&](const auto* first) {
        integers.assign(first, first + tensor->GetShapeSize());
        return true;
    };
    switch (tensor->GetDataType()) {
        case ge::DT_INT32: return take(tensor->GetData<int32_t>());
        case ge::DT_UINT32: return take(tensor->GetData<uint32_t>());
        case ge::DT_INT64: return take(tensor->GetData<int64_t>());
        case ge::DT_UINT64: return take(tensor->GetData<uint64_t>());
        default: return false;
    }
}
} // namespace standin
