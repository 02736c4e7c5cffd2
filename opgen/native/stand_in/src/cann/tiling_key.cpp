#include "standin/tiling_key.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "standin/log.h"

namespace standin {
namespace {
// With a range, there follow the number of ranges, the two ends of each, and then single numbers.
std::vector<uint64_t> ValuesOf(const KeyArgument& argument)
{
    const uint64_t* next = argument.values.begin();
    std::vector<uint64_t> values;
    if (argument.isListed && *next++ != ASCENDC_TPL_UI_LIST) {
        for (uint64_t ranges = *next++; ranges > 0; --ranges, next += 2) {
            for (uint64_t value = next[0]; value <= next[1]; ++value) {
                values.push_back(value);
            }
        }
    }
    values.insert(values.end(), next, argument.values.end());
    return values;
}

// What the key holds for `value`, if the argument has that value.
std::optional<uint64_t> CodeOf(const KeyArgument& argument, uint64_t value)
{
    const std::vector<uint64_t> values = ValuesOf(argument);
    const auto found = std::find(values.begin(), values.end(), value);
    if (found == values.end()) {
        return std::nullopt;
    }
    return argument.isListed ? static_cast<uint64_t>(found - values.begin()) : value;
}

bool Selects(KeyArguments selection, KeyArguments declared, const uint64_t* value)
{
    for (const KeyArgument& argument : declared) {
        const auto allows = [&](const KeyArgument& selected) {
            return std::strcmp(selected.name, argument.name) == 0 && CodeOf(selected, *value);
        };
        if (std::none_of(selection.begin(), selection.end(), allows)) {
            return false;
        }
        ++value;
    }
    return true;
}

uint64_t RefuseKey(const char* subject, const char* reason)
{
    OP_LOGE("GET_TPL_TILING_KEY", "%s %s", subject, reason);
    return INVALID_TILING_KEY;
}
} // namespace

uint64_t EncodeKey(KeyArguments declared, std::initializer_list<KeyArguments> selected,
                   const std::vector<uint64_t>& values)
{
    if (values.size() != declared.size()) {
        return RefuseKey("the number of values", "is not that of the declared arguments");
    }
    uint64_t key = 0;
    unsigned usedBits = 0;
    const uint64_t* value = values.data();
    for (const KeyArgument& argument : declared) {
        const std::optional<uint64_t> code = CodeOf(argument, *value++);
        if (!code) {
            return RefuseKey(argument.name, "has a value that is not declared");
        }
        if (usedBits + argument.bits > 64 || (argument.bits < 64 && *code >> argument.bits != 0)) {
            return RefuseKey(argument.name, "does not fit its bits of the key");
        }
        key |= *code << usedBits;
        usedBits += argument.bits;
    }
    const auto selects = [&](KeyArguments selection) { return Selects(selection, declared, values.data()); };
    const bool hasKernel = std::any_of(selected.begin(), selected.end(), selects);
    return hasKernel ? key : RefuseKey("this combination", "is in no ASCENDC_TPL_ARGS_SEL");
}
} // namespace standin
