// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// What every call of an operator has, whether GE, aclnn or PyTorch makes it: checks, and the first reason to refuse it.
//
// A check after the first that fails changes nothing, so generated code runs them all and asks once at the end.
#ifndef OPGEN_V1_CALL_H
#define OPGEN_V1_CALL_H

#include <memory>
#include <string>

#include "opgen_v1_text.h"

namespace opgen_v1 {
namespace {
struct Refusal {
    Blame blame;
    std::string names; // of the ports or attrs at fault
    std::string given; // what the call has for them
    std::string reason;

    std::string Sentence() const { return names.empty() ? reason : reason + " (" + names + ": " + given + ")"; }
};

// The base of every kind of call that generated rules run on.
class Call {
public:
    // `usual` is the blame for a refusal that comes from a rule that cannot be computed, and not from a check.
    explicit Call(Blame usual = Blame::SHAPES) : usual_(usual) {}

    bool Refused() const { return refusal_ != nullptr; }
    // Whether a check has passed only because it could not be decided.
    bool HasOpenChecks() const { return hasOpenChecks_; }
    // Only for a call that is refused.
    const Refusal& Why() const { return *refusal_; }

    [[gnu::cold, gnu::noinline]] void Refuse(const Refusal& refusal)
    {
        if (!Refused()) {
            refusal_.reset(new Refusal(refusal));
        }
    }

    // Refuses the call if the rule for `what`, such as "the shape of" a port, has failed.
    bool Succeeded(Status status, const char* what, const char* name)
    {
        if (status.Failed()) {
            RefuseResult(what, name, status.reason);
        }
        return !status.Failed();
    }

    // The result of a rule that must be known by now. If it is not, the call is refused.
    template <typename T>
    T Concrete(const Scalar<T>& result, const char* what, const char* name)
    {
        if (!result.Known()) {
            RefuseResult(what, name, result.status.reason);
        }
        return result.value;
    }

    // Each of these four refuses the call if `holds` is false or has failed. A check that cannot be decided yet passes.
    // The subjects are the ports or attrs that the check reads, and `names` lists them. The function's name says what
    // the message shows of them.
    template <typename... Subjects>
    void CheckShapes(const Bool& holds, const char* message, const char* names, const Subjects&... subjects)
    {
        Check(holds, message, Blame::SHAPES, names, subjects...);
    }

    template <typename... Subjects>
    void CheckDtypes(const Bool& holds, const char* message, const char* names, const Subjects&... subjects)
    {
        Check(holds, message, Blame::DTYPES, names, subjects...);
    }

    template <typename... Subjects>
    void CheckFormats(const Bool& holds, const char* message, const char* names, const Subjects&... subjects)
    {
        Check(holds, message, Blame::FORMATS, names, subjects...);
    }

    template <typename... Subjects>
    void CheckValues(const Bool& holds, const char* message, const char* names, const Subjects&... subjects)
    {
        Check(holds, message, Blame::VALUES, names, subjects...);
    }

protected:
    [[gnu::cold, gnu::noinline]] void RefuseResult(const char* what, const char* name, const std::string& why)
    {
        Refuse({usual_, "", "", std::string(what) + " " + name + ": " + why});
    }

private:
    template <typename... Subjects>
    void Check(const Bool& holds, const char* message, Blame blame, const char* names, const Subjects&... subjects)
    {
        if (holds.Is(true)) {
            return;
        }
        if (holds.Known() || holds.status.Failed()) {
            RefuseCheck(holds.status, message, blame, names, subjects...);
        } else {
            hasOpenChecks_ = true;
        }
    }

    template <typename... Subjects>
    [[gnu::cold, gnu::noinline]] void RefuseCheck(Status status, const char* message, Blame blame, const char* names,
                                                  const Subjects&... subjects)
    {
        std::string given;
        for (const std::string& each : std::initializer_list<std::string>{Describe(blame, subjects)...}) {
            AddToList(given, each);
        }
        Refuse({blame, names, given, status.Failed() ? std::string(message) + ": " + status.reason : message});
    }

    Blame usual_;
    bool hasOpenChecks_ = false;
    std::unique_ptr<Refusal> refusal_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_CALL_H
