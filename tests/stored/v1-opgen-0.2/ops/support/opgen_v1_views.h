// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What a hand-written tiling function reads of a call: `plan.inputs`, `plan.outputs` and `plan.attrs`.
//
// The views point into the context, so they copy nothing, and last until the tiling function returns.
#ifndef OPGEN_V1_VIEWS_H
#define OPGEN_V1_VIEWS_H

#include <cmath>
#include <cstring>
#include <initializer_list>

#include "opgen_v1_platform.h"

namespace opgen_v1 {
namespace {
// The base of the views that are sequences. As in a rule, a negative index counts from the end. One that is out of
// range gives an empty item, such as 0.
template <typename View, typename Item>
class Indexed {
public:
    struct Iterator {
        Item operator*() const { return view->At(index); }
        void operator++() { ++index; }
        bool operator!=(const Iterator& other) const { return index != other.index; }

        const View* view;
        size_t index;
    };

    int64_t size() const { return static_cast<int64_t>(count_); }
    bool empty() const { return count_ == 0; }
    Iterator begin() const { return {static_cast<const View*>(this), 0}; }
    Iterator end() const { return {static_cast<const View*>(this), count_}; }

    Item operator[](int64_t index) const
    {
        const auto place = static_cast<size_t>(index < 0 ? index + size() : index);
        return place < count_ ? static_cast<const View*>(this)->At(place) : Item();
    }

protected:
    explicit Indexed(size_t count) : count_(count) {}

private:
    size_t count_;
};

template <typename T>
class ListView : public Indexed<ListView<T>, T> {
public:
    ListView() : ListView(nullptr, 0) {}
    ListView(const T* items, size_t count) : Indexed<ListView, T>(count), items_(items) {}
    explicit ListView(const gert::ContinuousVector& list)
        : ListView(static_cast<const T*>(list.GetData()), list.GetSize())
    {}
    template <size_t COUNT>
    ListView(const T (&items)[COUNT]) : ListView(items, COUNT)
    {}

    T At(size_t index) const { return items_[index]; }

private:
    const T* items_;
};

class ListsView : public Indexed<ListsView, ListView<int64_t>> {
public:
    ListsView() : Indexed(0) {}
    explicit ListsView(const gert::ContinuousVectorVector& lists) : Indexed(lists.GetSize()), given_(&lists) {}
    // A default: the items of all its lists, and where each list starts, with the end of the last.
    template <size_t COUNT>
    ListsView(const int64_t* items, const size_t (&starts)[COUNT]) : Indexed(COUNT - 1), items_(items), starts_(starts)
    {}

    ListView<int64_t> At(size_t index) const
    {
        return given_ != nullptr ? ListView<int64_t>(*given_->Get(index))
                                 : ListView<int64_t>(items_ + starts_[index], starts_[index + 1] - starts_[index]);
    }

private:
    const gert::ContinuousVectorVector* given_ = nullptr;
    const int64_t* items_ = nullptr;
    const size_t* starts_ = nullptr;
};

class TextView {
public:
    TextView(const char* text = "") : text_(text) {}

    const char* c_str() const { return text_; }
    bool operator==(const TextView& other) const { return std::strcmp(text_, other.text_) == 0; }
    bool operator!=(const TextView& other) const { return !(*this == other); }

private:
    const char* text_;
};

// The elements of a constant input. It is empty where the tensor is no constant, or is not `value_depend`.
class ValueView : public Indexed<ValueView, int64_t> {
public:
    ValueView() : Indexed(0) {}
    ValueView(const gert::Tensor& tensor, size_t count) : Indexed(count), tensor_(&tensor) {}

    // For elements that are not integers.
    template <typename T>
    const T* Data() const
    {
        return tensor_ == nullptr ? nullptr : tensor_->GetData<T>();
    }

    int64_t At(size_t index) const
    {
        switch (tensor_->GetDataType()) {
            case ge::DT_INT8: return Data<int8_t>()[index];
            case ge::DT_INT16: return Data<int16_t>()[index];
            case ge::DT_INT32: return Data<int32_t>()[index];
            case ge::DT_INT64:
            case ge::DT_UINT64: return Data<int64_t>()[index];
            case ge::DT_BOOL:
            case ge::DT_UINT8: return Data<uint8_t>()[index];
            case ge::DT_UINT16: return Data<uint16_t>()[index];
            case ge::DT_UINT32: return Data<uint32_t>()[index];
            default: return 0;
        }
    }

private:
    const gert::Tensor* tensor_ = nullptr;
};

// Its members mean what a port's fields mean in a rule. An absent tensor has no dims, and the size 0.
struct TensorView {
    bool isGiven = false;
    ge::DataType dtype = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_RESERVED;
    ge::Format storageFormat = ge::FORMAT_RESERVED;
    int64_t rank = 0;
    int64_t size = 0; // -1 where a dim is unknown, as it may be in a shape that the kernel decides
    ListView<int64_t> shape;
    ListView<int64_t> storageShape;
    ValueView value;
};

// The tensors of a dynamic port.
class TensorsView : public Indexed<TensorsView, TensorView> {
public:
    enum Role { INPUT, CONSTANT_INPUT, OUTPUT };

    TensorsView() : Indexed(0) {}
    TensorsView(const gert::TilingContext* context, Slots slots, Role role)
        : Indexed(slots.count), context_(context), first_(slots.first), role_(role)
    {}

    TensorView At(size_t instance) const
    {
        const size_t index = first_ + instance;
        const auto* desc = role_ == OUTPUT ? context_->GetOutputDesc(index) : context_->GetInputDesc(index);
        const auto* shapes = role_ == OUTPUT ? context_->GetOutputShape(index) : context_->GetInputShape(index);
        TensorView view;
        if (desc == nullptr || shapes == nullptr) {
            return view;
        }
        view.isGiven = true;
        view.dtype = desc->GetDataType();
        view.format = static_cast<ge::Format>(ge::GetPrimaryFormat(desc->GetOriginFormat()));
        view.storageFormat = static_cast<ge::Format>(ge::GetPrimaryFormat(desc->GetStorageFormat()));
        view.shape = DimsOf(shapes->GetOriginShape());
        view.storageShape = DimsOf(shapes->GetStorageShape());
        view.rank = view.shape.size();
        view.size = SizeOf(view.shape);
        const gert::Tensor* tensor = role_ == CONSTANT_INPUT ? context_->GetInputTensor(index) : nullptr;
        if (tensor != nullptr && tensor->GetAddr() != nullptr && view.size > 0) {
            view.value = ValueView(*tensor, static_cast<size_t>(view.size));
        }
        return view;
    }

private:
    static ListView<int64_t> DimsOf(const gert::Shape& shape)
    {
        return {shape.GetDimNum() == 0 ? nullptr : &shape[0], shape.GetDimNum()};
    }

    static int64_t SizeOf(const ListView<int64_t>& dims)
    {
        int64_t size = 1;
        for (const int64_t dim : dims) {
            if (dim < 0 || __builtin_mul_overflow(size, dim, &size)) {
                return -1;
            }
        }
        return size;
    }

    const gert::TilingContext* context_ = nullptr;
    size_t first_ = 0;
    Role role_ = INPUT;
};

// Fills in a plan's views, which each method takes in the order of the operator's definition.
class ViewReader {
public:
    explicit ViewReader(const gert::TilingContext* context) : context_(context) {}

    // `constants` are the inputs that tiling has declared as data dependencies.
    template <typename... Views>
    void Inputs(std::initializer_list<int32_t> constants, Views&... views) const
    {
        int32_t index = 0;
        InOrder{(Set(views, Input(index++, constants)), 0)...};
    }

    template <typename... Views>
    void Outputs(Views&... views) const
    {
        size_t index = 0;
        InOrder{(Set(views, Output(index++)), 0)...};
    }

    // An attr that the node leaves out keeps its default. One that has no view is given as `nullptr`.
    template <typename... Views>
    void Attrs(Views&&... views) const
    {
        size_t index = 0;
        InOrder{(ReadAttr(index++, views), 0)...};
    }

private:
    // The items between braces are evaluated from left to right.
    struct InOrder {
        InOrder(std::initializer_list<int>) {}
    };

    TensorsView Input(int32_t irIndex, std::initializer_list<int32_t> constants) const
    {
        const bool isConstant = std::find(constants.begin(), constants.end(), irIndex) != constants.end();
        const Slots slots = SlotsOf(context_->GetIrInputInstanceInfo(static_cast<size_t>(irIndex)));
        return {context_, slots, isConstant ? TensorsView::CONSTANT_INPUT : TensorsView::INPUT};
    }

    TensorsView Output(size_t irIndex) const
    {
        return {context_, SlotsOf(context_->GetIrOutputInstanceInfo(irIndex)), TensorsView::OUTPUT};
    }

    static void Set(TensorsView& view, const TensorsView& tensors) { view = tensors; }
    static void Set(TensorView& view, const TensorsView& tensors) { view = tensors[0]; }

    // A dtype has 32 bits in a graph and 64 from aclnn. Its first 32 hold the value in both.
    template <typename T>
    void ReadAttr(size_t index, T& attr) const
    {
        const T* given = FindAttr<T>(context_, index);
        attr = given == nullptr ? attr : *given;
    }

    void ReadAttr(size_t, std::nullptr_t) const {}

    void ReadAttr(size_t index, TextView& attr) const
    {
        const char* given = FindAttr<char>(context_, index);
        attr = given == nullptr ? attr : TextView(given);
    }

    template <typename T>
    void ReadAttr(size_t index, ListView<T>& attr) const
    {
        const auto* given = FindAttr<gert::ContinuousVector>(context_, index);
        attr = given == nullptr ? attr : ListView<T>(*given);
    }

    void ReadAttr(size_t index, ListsView& attr) const
    {
        const auto* given = FindAttr<gert::ContinuousVectorVector>(context_, index);
        attr = given == nullptr ? attr : ListsView(*given);
    }

    const gert::TilingContext* context_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_VIEWS_H
