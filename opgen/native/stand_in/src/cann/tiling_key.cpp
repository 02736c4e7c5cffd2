#include "standin/tiling_key.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "standin/log.h"

namespace standin {
namespace {
// What the key holds for `value`, if the argument has that value. With a range, there follow the number of ranges, the
// two ends of each, and then single numbers. Like CANN's, this allocates nothing.
std::optional<uint64_t> CodeOf(const KeyArgument& argument, uint64_t value)
{
    const uint64_t* next = argument.values.begin();
    uint64_t place = 0;
    if (argument.isListed && *next++ != ASCENDC_TPL_UI_LIST) {
        for (uint64_t ranges = *next++; ranges > 0; --ranges, next += 2) {
            if (next[0] <= value && value <= next[1]) {
                return place + value - next[0];
            }
            place += next[0] <= next[1] ? next[1] - next[0] + 1 : 0;
        }
    }
    const uint64_t* found = std::find(next, argument.values.end(), value);
    if (found == argument.values.end()) {
        return std::nullopt;
    }
    return argument.isListed ? place + (found - next) : value;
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
                   std::initializer_list<uint64_t> values)
{
    if (values.size() != declared.size()) {
        return RefuseKey("the number of values", "is not that of the declared arguments");
    }
    uint64_t key = 0;
    unsigned usedBits = 0;
    const uint64_t* value = values.begin();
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
    const auto selects = [&](KeyArguments selection) { return Selects(selection, declared, values.begin()); };
    const bool hasKernel = std::any_of(selected.begin(), selected.end(), selects);
    return hasKernel ? key : RefuseKey("this combination", "is in no ASCENDC_TPL_ARGS_SEL");
}
} // namespace standin
