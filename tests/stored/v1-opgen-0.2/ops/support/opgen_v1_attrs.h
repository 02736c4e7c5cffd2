// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The attrs of a node, as rules see them.
#ifndef OPGEN_V1_ATTRS_H
#define OPGEN_V1_ATTRS_H

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/runtime_attrs.h"

#include "opgen_v1_tuples.h"

namespace opgen_v1 {
namespace {
constexpr Status NO_ATTR{"a required attr is missing"};

// The attr at that position as GE stores it, or null where the node leaves it out.
template <typename Stored>
inline const Stored* FindAttr(const gert::ExtendedKernelContext* node, size_t index)
{
    const gert::RuntimeAttrs* attrs = node->GetAttrs();
    return attrs == nullptr || index >= attrs->GetAttrNum() ? nullptr : attrs->GetAttrPointer<Stored>(index);
}

// Reads attrs by position. The second argument is the value of one that the node leaves out.
template <typename Dim>
class AttrReader {
public:
    explicit AttrReader(const gert::ExtendedKernelContext* context) : node_(context) {}

    Dim IntAttr(size_t index, const Dim& fallback = NO_ATTR) const { return One<int64_t>(index, fallback); }
    // A dtype has 32 bits in a graph and 64 from aclnn. Its first 32 hold the value in both.
    Dim DtypeAttr(size_t index, const Dim& fallback = NO_ATTR) const { return One<int32_t>(index, fallback); }
    Float FloatAttr(size_t index, const Float& fallback = NO_ATTR) const { return One<float>(index, fallback); }
    Bool BoolAttr(size_t index, const Bool& fallback = NO_ATTR) const { return One<bool>(index, fallback); }

    String StringAttr(size_t index, const String& fallback = NO_ATTR) const
    {
        const char* attr = FindAttr<char>(node_, index);
        return attr == nullptr ? fallback : String(attr);
    }

    Tuple<Dim> ListIntAttr(size_t index, const Tuple<Dim>& fallback = NO_ATTR) const
    {
        return List<int64_t>(index, fallback);
    }

    Tuple<Dim> ListDtypeAttr(size_t index, const Tuple<Dim>& fallback = NO_ATTR) const
    {
        return List<int32_t>(index, fallback);
    }

    Tuple<Float> ListFloatAttr(size_t index, const Tuple<Float>& fallback = NO_ATTR) const
    {
        return List<float>(index, fallback);
    }

    Tuple<Bool> ListBoolAttr(size_t index, const Tuple<Bool>& fallback = NO_ATTR) const
    {
        return List<bool>(index, fallback);
    }

    // GE stores the strings one after the other, each with its terminator.
    Tuple<String> ListStringAttr(size_t index, const Tuple<String>& fallback = NO_ATTR) const
    {
        const auto* attr = FindAttr<gert::ContinuousVector>(node_, index);
        if (attr == nullptr) {
            return fallback;
        }
        Tuple<String> strings;
        const char* next = static_cast<const char*>(attr->GetData());
        for (size_t i = 0; i < attr->GetSize(); ++i) {
            next += strings.items.Emplace(Chars(next)).value.size + 1;
        }
        return strings;
    }

    Tuple<Tuple<Dim>> ListListIntAttr(size_t index, const Tuple<Tuple<Dim>>& fallback = NO_ATTR) const
    {
        const auto* attr = FindAttr<gert::ContinuousVectorVector>(node_, index);
        if (attr == nullptr) {
            return fallback;
        }
        Tuple<Tuple<Dim>> lists;
        for (size_t i = 0; i < attr->GetSize(); ++i) {
            lists.Append(Items<int64_t, Dim>(*attr->Get(i)));
        }
        return lists;
    }

private:
    template <typename Stored, typename T>
    T One(size_t index, const T& fallback) const
    {
        const Stored* attr = FindAttr<Stored>(node_, index);
        return attr == nullptr ? fallback : T(*attr);
    }

    template <typename Stored, typename T>
    Tuple<T> List(size_t index, const Tuple<T>& fallback) const
    {
        const auto* attr = FindAttr<gert::ContinuousVector>(node_, index);
        if (attr == nullptr) {
            return fallback;
        }
        return Items<Stored, T>(*attr);
    }

    template <typename Stored, typename T>
    static Tuple<T> Items(const gert::ContinuousVector& list)
    {
        return TupleOf<T>(static_cast<const Stored*>(list.GetData()), list.GetSize());
    }

    const gert::ExtendedKernelContext* node_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ATTRS_H
