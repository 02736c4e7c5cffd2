// The call of a composed operator that a pass has found or would make, and whether its rows and checks hold for it.
#ifndef OPGEN_V1_PASS_CALL_H
#define OPGEN_V1_PASS_CALL_H

#include "opgen_v1_call.h"
#include "opgen_v1_pass_graphs.h"
#include "opgen_v1_soc.h"

namespace opgen_v1 {
namespace passes {
namespace {
inline Int AsRule(int64_t value) { return value; }
inline Int AsRule(ge::DataType value) { return static_cast<int64_t>(value); }
inline Float AsRule(float value) { return static_cast<double>(value); }
inline Bool AsRule(bool value) { return value; }
inline String AsRule(const ge::AscendString& value) { return Chars(value.GetString()); }

template <typename T>
auto AsRule(const std::vector<T>& values)
{
    Tuple<decltype(AsRule(std::declval<T>()))> tuple;
    for (const auto& value : values) {
        tuple.Append(AsRule(value));
    }
    return tuple;
}

inline ge::Format OriginFormat(const Place& place)
{
    return static_cast<ge::Format>(ge::GetPrimaryFormat(place.Desc().GetOriginFormat()));
}

inline bool IsForThisSoc(const Row& row) { return row.soc == ANY_SOC || CurrentSoc().Is(row.soc); }

class PassCall : public Call {
public:
    PassCall(const Places& inputs, const Places& outputs, const std::vector<AttrData>& attrs)
        : ports_(inputs), inputs_(inputs.size()), attrs_(attrs)
    {
        ports_.insert(ports_.end(), outputs.begin(), outputs.end());
    }

    Tensor<Int> Input(size_t index) const
    {
        Tensor<Int> tensor;
        if (!ports_[index]) {
            tensor.SetMissing(true);
            return tensor;
        }
        const ge::TensorDesc desc = ports_[index]->Desc();
        const std::vector<int64_t> dims = desc.GetShape().GetDims();
        tensor.dtype = desc.GetDataType();
        tensor.format = OriginFormat(*ports_[index]);
        tensor.SetShape(dims, dims.size());
        const std::vector<int64_t> integers = IntegersAt(*ports_[index]);
        tensor.SetValue(tensor.Size().Is(static_cast<int64_t>(integers.size())) ? integers.data() : nullptr);
        return tensor;
    }

    Tensor<Int> Output(size_t index) const { return Input(inputs_ + index); }

    template <typename Stored>
    auto Attr(size_t index) const
    {
        return AsRule(std::get<Stored>(attrs_[index]));
    }

    // A check that unknown dims leave open does not hold.
    bool Meets(const Composition& graph)
    {
        graph.check(*this);
        return !Refused() && !HasOpenChecks();
    }

    bool Fits(const Row& row) const
    {
        for (size_t index = 0; index < ports_.size(); ++index) {
            if (ports_[index]) {
                const ge::Format format = OriginFormat(*ports_[index]);
                const bool standsIn = row.formats[index] == ge::FORMAT_ND && IsPlainFormat(format);
                if (ports_[index]->Desc().GetDataType() != row.dtypes[index] ||
                    !(standsIn || format == row.formats[index])) {
                    return false;
                }
            }
        }
        return true;
    }

private:
    // None unless it is a constant that is small enough for a rule to read.
    static std::vector<int64_t> IntegersAt(const Place& place)
    {
        const std::optional<ge::Tensor> tensor = ConstantAt(place);
        const bool isSmall = tensor && tensor->GetSize() <= MAX_TUPLE_LENGTH * sizeof(int64_t);
        std::vector<int64_t> integers;
        for (const long double number : (isSmall ? NumbersOf(*tensor) : std::nullopt).value_or(Numbers()).items) {
            if (!Convert(number, integers.emplace_back())) {
                return {};
            }
        }
        return integers;
    }

    Places ports_;
    size_t inputs_;
    const std::vector<AttrData>& attrs_;
};
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_PASS_CALL_H
