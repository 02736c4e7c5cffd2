// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A call at tiling: its tensors against the operator's ports and rows, and its outputs against the rules.
#ifndef OPGEN_V1_TILING_CALL_H
#define OPGEN_V1_TILING_CALL_H

#include <initializer_list>
#include <type_traits>

#include "opgen_v1_platform.h"

namespace opgen_v1 {
namespace {
enum PortTrait : uint32_t {
    IS_INPUT = 0,
    IS_OUTPUT = 1,
    MAY_BE_ABSENT = 2,   // it is optional or dynamic
    IS_SPLIT = 4,        // the largest tensor of these ports is what the cores share
    NEEDS_DATA = 8,      // a rule reads it, and tiling is the last chance to decide that rule
    KERNEL_DECIDES = 16, // the kernel decides its shape, so tiling sees at best a bound
};

struct PortInfo {
    const char* name;
    size_t irIndex;
    uint32_t traits;

    bool Has(PortTrait trait) const { return (traits & trait) != 0; }
};

inline bool ReadTensor(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* desc, Tensor<Int>& tensor)
{
    if (shape == nullptr || desc == nullptr) {
        return false;
    }
    ReadDesc(*desc, tensor);
    tensor.SetShape(shape->GetOriginShape(), shape->GetOriginShape().GetDimNum());
    return true;
}

inline bool ReadInput(const gert::TilingContext* context, size_t index, Tensor<Int>& tensor)
{
    return ReadTensor(context->GetInputShape(index), context->GetInputDesc(index), tensor);
}

inline void ReadOutput(const gert::TilingContext* context, size_t index, Tensor<Int>& tensor)
{
    ReadTensor(context->GetOutputShape(index), context->GetOutputDesc(index), tensor);
}

// The dtype and the storage format that a port's tensors have in common.
class PortType {
public:
    bool IsGiven() const { return isGiven_; }

    void Add(const gert::CompileTimeTensorDesc& desc)
    {
        const int64_t format = ge::GetPrimaryFormat(desc.GetStorageFormat());
        if (!isGiven_) {
            isGiven_ = true;
            dtype_ = desc.GetDataType();
            format_ = format;
        } else if (dtype_ != desc.GetDataType()) {
            isMixed_ = true;
        } else if (format_ != format) {
            isMixed_ = isMixed_ || !IsPlainFormat(format_) || !IsPlainFormat(format);
            format_ = ND_FORMAT;
        }
    }

    bool HasDtype(ge::DataType dtype) const { return !isGiven_ || (dtype_ == dtype && !isMixed_); }
    bool HasFormat(ge::Format format) const
    {
        return !isGiven_ || format_ == format || (format == ge::FORMAT_ND && IsPlainFormat(format_));
    }

    std::string InWords() const { return isMixed_ ? "mixed" : DtypeText(dtype_) + " " + FormatText(format_); }

private:
    bool isGiven_ = false;
    bool isMixed_ = false;
    int64_t dtype_ = 0;
    int64_t format_ = 0;
};

// What an operator's generated ApplyRules runs on. Like the checks, each method only notes the first reason to refuse.
class TilingCall : public ContextCall<Int, const gert::TilingContext> {
public:
    using ContextCall::ContextCall;

    // Finds the platform and the call's row, and measures its tensors.
    template <size_t PORT_COUNT, typename Socs, typename Plan>
    void Match(const PortInfo (&ports)[PORT_COUNT], const Socs& socs, Plan& plan)
    {
        if (!FindPlatform(*this, context_, socs, plan.platform)) {
            return;
        }
        PortType types[PORT_COUNT];
        for (size_t port = 0; port < PORT_COUNT; ++port) {
            Measure(ports[port], types[port], plan);
        }
        plan.isEmpty = plan.totalNum == 0;
        const auto& soc = *plan.platform.soc;
        for (plan.row = 0; plan.row < soc.rowCount; ++plan.row) {
            const auto& row = soc.rows[plan.row];
            size_t port = 0;
            while (port < PORT_COUNT && types[port].HasDtype(row.dtypes[port]) &&
                   types[port].HasFormat(row.Format(port))) {
                ++port;
            }
            if (port == PORT_COUNT) {
                return;
            }
        }
        RefuseTypes(ports, types, PORT_COUNT, soc.name);
    }

    // The rule may leave dims, or the whole shape, unknown.
    void ExpectShape(Slots slots, const char* name, const Tuple<Int>& expected)
    {
        const Tensor<Int> output = Output(slots);
        if (Succeeded(StatusAsShape(expected), "the shape of", name) && (output.shape == expected).Is(false)) {
            RefuseOutput(Blame::SHAPES, name, output.shape, expected);
        }
    }

    void ExpectShapes(Slots slots, const char* name, const Tuple<Tuple<Int>>& expected)
    {
        const int64_t count = Concrete(Len<Int>(expected), "the number of tensors of", name);
        if (static_cast<size_t>(count) != slots.count) {
            Refuse({Blame::SHAPES, name, std::to_string(slots.count) + " tensors", "it must have " + Text(count)});
        }
        for (size_t i = 0; i < slots.count && !Refused(); ++i) {
            ExpectShape(slots.first + i, name, expected.items[i]);
        }
    }

    void ExpectDtype(Slots slots, const char* name, const Int& expected)
    {
        const Int dtype = Concrete(expected, "the dtype of", name);
        const Tensor<Int> output = Output(slots);
        if ((output.dtype == dtype).Is(false)) {
            RefuseOutput(Blame::DTYPES, name, output.dtype, dtype);
        }
    }

    void ExpectDtypes(Slots slots, const char* name, const Tuple<Int>& expected)
    {
        const auto count = static_cast<size_t>(Concrete(Len<Int>(expected), "the dtypes of", name));
        for (size_t i = 0; i < count; ++i) {
            ExpectDtype(Slots(slots.first + i, i < slots.count ? 1 : 0), name, expected.items[i]);
        }
    }

    // Puts the result of a rule into a field. One that is unknown, or that the field cannot hold, refuses the call.
    template <typename T>
    void Store(T& field, const char* name, const Int& result)
    {
        const int64_t value = Concrete(result, "the field", name);
        field = static_cast<T>(value);
        if (static_cast<int64_t>(field) != value || (value < 0 && std::is_unsigned<T>::value)) {
            RefuseResult("the field", name, "it cannot hold " + Text(value));
        }
    }

    void Store(float& field, const char* name, const Float& result)
    {
        field = static_cast<float>(Concrete(result, "the field", name));
    }

    template <typename T, size_t LENGTH>
    void Store(T (&field)[LENGTH], const char* name, const Tuple<Int>& result)
    {
        const int64_t count = Concrete(Len<Int>(result), "the field", name);
        if (static_cast<size_t>(count) > LENGTH) {
            return RefuseResult("the field", name, "it cannot hold " + Text(count) + " items");
        }
        for (size_t i = 0; i < result.items.Size(); ++i) {
            Store(field[i], name, result.items[i]);
        }
    }

    // Commit refuses a value that no kernel has.
    template <typename Result>
    void SetKey(uint64_t& argument, const char* name, const Result& result)
    {
        argument = static_cast<uint64_t>(Concrete(result, "the key argument", name));
    }

    bool CheckKey(bool hasKernel, const char* names, std::initializer_list<uint64_t> arguments)
    {
        if (!hasKernel) {
            std::string given;
            for (const uint64_t argument : arguments) {
                AddToList(given, std::to_string(argument));
            }
            Refuse({Blame::VALUES, names, given, "no kernel has this tiling key"});
        }
        return hasKernel;
    }

private:
    template <typename Plan>
    void Measure(const PortInfo& port, PortType& type, Plan& plan)
    {
        const bool isOutput = port.Has(IS_OUTPUT);
        const Slots slots = isOutput ? OutputSlots(port.irIndex) : InputSlots(port.irIndex);
        for (size_t index = slots.first; index < slots.first + slots.count; ++index) {
            const auto* desc = isOutput ? context_->GetOutputDesc(index) : context_->GetInputDesc(index);
            const auto* shape = isOutput ? context_->GetOutputShape(index) : context_->GetInputShape(index);
            if (desc == nullptr || shape == nullptr) {
                continue;
            }
            type.Add(*desc);
            if (port.Has(KERNEL_DECIDES)) {
                continue;
            }
            CountElements(port.name, shape->GetOriginShape());
            const int64_t size = CountElements(port.name, shape->GetStorageShape());
            const gert::Tensor* tensor = port.Has(NEEDS_DATA) ? context_->GetInputTensor(index) : nullptr;
            if (tensor != nullptr && tensor->GetAddr() == nullptr && size != 0) {
                Refuse({Blame::VALUES, port.name, "none", "tiling reads its data, but it is not a constant"});
            }
            plan.hasEmptyInput = plan.hasEmptyInput || (!isOutput && size == 0);
            plan.totalNum = port.Has(IS_SPLIT) ? std::max(plan.totalNum, size) : plan.totalNum;
        }
        if (!type.IsGiven() && !port.Has(MAY_BE_ABSENT)) {
            Refuse({Blame::VALUES, port.name, "absent", "it is required"});
        }
    }

    // -1 and -2 can reach tiling, and so can a size that overflows. Neither may pass for an empty tensor.
    int64_t CountElements(const char* name, const gert::Shape& shape)
    {
        int64_t size = 1;
        for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
            if (shape[axis] < 0 || __builtin_mul_overflow(size, shape[axis], &size)) {
                RefuseShape(name, shape, shape[axis] < 0 ? "no dim may be negative" : "its size overflows int64");
                break;
            }
        }
        return size;
    }

    [[gnu::cold, gnu::noinline]] void RefuseShape(const char* name, const gert::Shape& shape, const char* reason)
    {
        Refuse({Blame::SHAPES, name, Describe(Blame::SHAPES, TupleOf<Int>(&shape[0], shape.GetDimNum())), reason});
    }

    template <typename T>
    [[gnu::cold, gnu::noinline]] void RefuseOutput(Blame blame, const char* name, const T& given, const T& expected)
    {
        Refuse({blame, name, Describe(blame, given), "the inputs make it " + Describe(blame, expected)});
    }

    [[gnu::cold, gnu::noinline]] void RefuseTypes(const PortInfo* ports, const PortType* types, size_t count,
                                                  const char* soc)
    {
        Refusal why = {Blame::DTYPES, "", "", std::string(soc) + " has no kernel for these dtypes and formats"};
        for (size_t port = 0; port < count; ++port) {
            if (types[port].IsGiven()) {
                AddToList(why.names, ports[port].name);
                AddToList(why.given, types[port].InWords());
            }
        }
        Refuse(why);
    }
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TILING_CALL_H
