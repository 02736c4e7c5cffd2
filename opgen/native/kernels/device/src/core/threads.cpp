// Finds what SIMT threads write to UB. They use plain pointers, so only the bytes that change give a write away.
// Their reads of UB are not seen.
#include <cstring>

#include "src/core/state.h"

namespace standin {
namespace {
constexpr size_t WORD_BYTES = 4;

bool IsWritten(size_t at)
{
    return (core->ubBlocks[at / BLOCK_BYTES].written >> at % BLOCK_BYTES & 1) != 0;
}

// What an unwritten byte holds while threads run. They may well write the usual rubbish, but hardly a word of these.
uint8_t Marker(size_t at)
{
    return static_cast<uint8_t>((at + 1) * 0x9E3779B97F4A7C15 >> 56);
}
} // namespace

void RunThreads(void (*run)(const void*), const void* context, Site site)
{
    const Call call("asc_vf_call", site);
    uint8_t* const ub = core->ub.data();
    const size_t size = launch.ubSize / WORD_BYTES * WORD_BYTES;
    const std::vector<uint8_t> before(ub, ub + size);
    for (size_t at = 0; at < size; ++at) {
        ub[at] = IsWritten(at) ? ub[at] : Marker(at);
    }
    const std::vector<uint8_t> marked(ub, ub + size);
    run(context);
    for (size_t word = 0; word < size; word += WORD_BYTES) {
        if (std::memcmp(ub + word, &marked[word], WORD_BYTES) == 0) {
            std::memcpy(ub + word, &before[word], WORD_BYTES);
            continue;
        }
        // A single byte equals its marker too often by chance. So in a word that changed, all marked bytes count.
        for (size_t at = word; at < word + WORD_BYTES; ++at) {
            if (ub[at] != marked[at] || !IsWritten(at)) {
                call.Write({static_cast<int64_t>(at), static_cast<int64_t>(size)}, 1, 1);
            }
        }
    }
}
} // namespace standin
