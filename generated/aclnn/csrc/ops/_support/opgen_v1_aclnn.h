// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// A call of an aclnn function: its arguments against the operator's rows, and the outputs that the rules give.
#ifndef OPGEN_V1_ACLNN_H
#define OPGEN_V1_ACLNN_H

#include "opdev/common_types.h"
#include "opdev/format_utils.h"
#include "opdev/op_log.h"
#include "opdev/platform.h"
// The operator repos build APIs with this macro. Without it, opbase's header would redefine OP_LOGE and its kin.
#ifdef OP_LOG_LIBOPAPI_ONLY
#include "log/log.h"
#endif

#include "opgen_v1_aclnn_executor.h"
#include "opgen_v1_arguments.h"
#include "opgen_v1_log.h"

namespace opgen_v1 {
namespace {
// A tensor that arrives as ND is taken to have the format `assumed`.
inline PortTensors ReadTensors(const aclTensor* tensor, op::Format assumed = ge::FORMAT_ND)
{
    if (tensor == nullptr) {
        return UNKNOWN;
    }
    const op::Shape& shape = tensor->GetViewShape();
    const op::Format format = op::GetPrimaryFormat(tensor->GetStorageFormat());
    return {TensorOf(shape, shape.GetDimNum(), tensor->GetDataType(), format == ge::FORMAT_ND ? assumed : format)};
}

inline PortTensors ReadTensors(const aclTensorList* list, op::Format assumed = ge::FORMAT_ND)
{
    PortTensors tensors(list == nullptr ? UNKNOWN : KNOWN);
    for (uint64_t i = 0; list != nullptr && i < list->Size(); ++i) {
        tensors.Append(At(ReadTensors((*list)[i], assumed), 0));
    }
    return tensors;
}

inline PortTensors ReadIntegerList(const aclIntArray* array, int64_t dtype)
{
    return array == nullptr ? PortTensors(UNKNOWN) : IntegersAsTensor(array->GetData(), array->Size(), dtype);
}

template <typename T, typename Array>
Tuple<T> ReadList(const Array* array)
{
    return TupleOf<T>(array->GetData(), array->Size());
}

// Empty for a SoC that opbase does not know.
inline std::string ShortSocVersion()
{
    const op::SocVersion soc = op::GetCurrentPlatformInfo().GetSocVersion();
    return soc == op::SocVersion::RESERVED_VERSION ? "" : op::ToString(soc).GetString();
}

using SocVersions = std::initializer_list<op::SocVersion>;

// One combination that the kernel implements: the inputs, then the outputs.
struct AclnnRow {
    std::initializer_list<op::DataType> dtypes;
    std::initializer_list<op::Format> formats = {}; // none where all are ND
    SocVersions socs = {};

    op::Format Format(size_t port) const { return formats.size() == 0 ? ge::FORMAT_ND : formats.begin()[port]; }
};

// One call of an aclnn function. The generated `Resolve` makes it, infers its outputs and matches it with a row. The
// API then asks whether it is accepted, and allocates the outputs through it.
class AclnnCall : public ArgumentCall {
public:
    AclnnCall(std::initializer_list<PortArgument> inputs, std::initializer_list<PortArgument> outputs,
              std::initializer_list<AttrArgument> attrs = {})
        : ArgumentCall(inputs, outputs, attrs)
    {
        for (const PortArgument& port : ports_) {
            for (const Tensor<Int>& tensor : port.tensors) {
                if (tensor.shape.Size() > MOST_DIMS) {
                    Refuse({Blame::SHAPES, port.name, Describe(Blame::SHAPES, tensor), "it has more than 8 dims"});
                }
                if (op::IsPrivateFormat(static_cast<op::Format>(tensor.format.value))) {
                    Refuse({Blame::FORMATS, port.name, Describe(Blame::FORMATS, tensor), "it has a private format"});
                }
            }
        }
    }

    // Finds the row that runs the call, or refuses it. Call it after Infer. On a SoC that is listed in `toldApart`,
    // only the rows that name that SoC count. On any other SoC all rows do, and tiling refuses those that its kernel
    // lacks.
    void Match(std::initializer_list<AclnnRow> rows, SocVersions toldApart = {})
    {
        const bool takesAnyRow = !HasThisSoc(toldApart);
        for (const AclnnRow& row : rows) {
            if ((takesAnyRow || HasThisSoc(row.socs)) && Fits(row)) {
                dtypes_ = row.dtypes;
                formats_ = row.formats;
                return;
            }
        }
        RefuseTypes();
    }

    // Whether the call is accepted. If not, it logs the reason. Given the name of the aclnn `function`, it logs with
    // the error code for the caller's mistake.
    bool Accepted(const char* function = nullptr) const
    {
        if (Refused() && (function == nullptr || !LogMistake(function, Why()))) {
            OP_LOGE(ACLNN_ERR_PARAM_INVALID, "%s", Why().Sentence().c_str());
        }
        return !Refused();
    }

    // The same, but the outputs that the caller gives must also have the shapes of the rules.
    bool AcceptedWithOutputs(const char* function = nullptr)
    {
        for (size_t output = 0; output < inferred_.size() && !Refused(); ++output) {
            Tuple<Tuple<Int>> ruled;
            for (const ConcreteShape& shape : inferred_[output].shapes) {
                ruled.Append(TupleOf<Int>(shape.data(), shape.size()));
            }
            const Tuple<Tuple<Int>> given = GivenShapes(output);
            if (given.Known() && !(given == ruled).Is(true)) {
                const auto made = inferred_[output].mayShrink ? "it must have its max_shape, " : "the inputs make it ";
                Refuse({Blame::SHAPES, OutputName(output), InWords(given), made + InWords(ruled)});
            }
        }
        return Accepted(function);
    }

    // Whether no output has elements, so that no kernel need run. It is false if a shape may shrink: only the kernel
    // can settle such a shape, even one without elements.
    bool AreOutputsEmpty() const
    {
        for (const InferredOutput& output : inferred_) {
            for (const ConcreteShape& shape : output.shapes) {
                if (output.mayShrink || std::count(shape.begin(), shape.end(), 0) == 0) {
                    return false;
                }
            }
        }
        return true;
    }

    // The dtype and the format that the matched row has for a port. Outputs are counted after the inputs.
    op::DataType Dtype(size_t port) const { return dtypes_[port]; }
    op::Format Format(size_t port) const { return formats_.empty() ? ge::FORMAT_ND : formats_[port]; }

    const aclTensor* Allocate(size_t output, aclOpExecutor* executor, size_t instance = 0) const
    {
        op::Shape shape;
        for (const int64_t dim : inferred_[output].shapes[instance]) {
            shape.AppendDim(dim);
        }
        return executor->AllocTensor(shape, Dtype(inputCount_ + output), Format(inputCount_ + output));
    }

    const aclTensorList* AllocateList(size_t output, aclOpExecutor* executor) const
    {
        const size_t count = inferred_[output].shapes.size();
        return MakeList(count, executor, [&](size_t i) { return Allocate(output, executor, i); });
    }

private:
    static constexpr int64_t MOST_DIMS = 8;

    static bool HasThisSoc(SocVersions socs)
    {
        const auto isThis = [](op::SocVersion soc) { return soc == op::GetCurrentPlatformInfo().GetSocVersion(); };
        return std::any_of(socs.begin(), socs.end(), isThis);
    }

    static std::string InWords(const Tuple<Tuple<Int>>& shapes)
    {
        std::string text;
        for (const Tuple<Int>& shape : shapes) {
            AddToList(text, Describe(Blame::SHAPES, shape));
        }
        return text.empty() ? "an empty list" : text;
    }

    // Whether the call's tensors, and the dtypes inferred for its outputs, are those of the row. Where the row has ND,
    // any format fits. An output that is given as ND fits any format of a row.
    bool Fits(const AclnnRow& row) const
    {
        for (size_t port = 0; port < ports_.size(); ++port) {
            const int64_t dtype = row.dtypes.begin()[port];
            const bool isOutput = port >= inputCount_;
            for (const Tensor<Int>& tensor : ports_[port].tensors) {
                const bool takesAny = row.Format(port) == ge::FORMAT_ND || (isOutput && tensor.format.Is(ND_FORMAT));
                if (!tensor.dtype.Is(dtype) || !(takesAny || tensor.format.Is(row.Format(port)))) {
                    return false;
                }
            }
            for (size_t i = 0; isOutput && i < inferred_[port - inputCount_].dtypes.size(); ++i) {
                if (inferred_[port - inputCount_].dtypes[i] != dtype) {
                    return false;
                }
            }
        }
        return true;
    }

    void RefuseTypes()
    {
        Refusal why = {Blame::DTYPES, "", "", "no kernel on this SoC takes these dtypes and formats"};
        for (const PortArgument& port : ports_) {
            for (const Tensor<Int>& tensor : port.tensors) {
                AddToList(why.names, port.name);
                AddToList(why.given, Describe(Blame::DTYPES, tensor) + " " + Describe(Blame::FORMATS, tensor));
            }
        }
        Refuse(why);
    }

    std::vector<op::DataType> dtypes_;
    std::vector<op::Format> formats_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ACLNN_H
