// Decides which suspicious reads are faults, by running the kernel again.
//
// Sound kernels read bytes that nothing wrote all the time: they compute on the padding of a last block, and drop the
// result. So such a read is only a suspect. Where there are any, the kernel runs again with other rubbish in those
// bytes, and if no output changes, they did not matter. If one does, each suspect in turn gets the other rubbish
// alone, which shows the guilty line. In the same way, a read of what another core wrote is a fault only if the outputs
// change when the cores run in the opposite order.
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "src/core/state.h"
#include "standin/tensor_files.h"

namespace standin {
namespace {
// In every dtype, these are NaN or -1, zero, and a large number.
constexpr uint8_t FIRST_RUBBISH = 0xFF;
constexpr uint8_t OTHER_RUBBISH[] = {0x00, 0x7B};

Outcome* first = nullptr;

const GmWrite* WriteAt(Tensor& tensor, size_t offset)
{
    const auto write = WriteFrom(tensor, offset);
    return write != tensor.writes.end() && write->first <= offset ? &write->second : nullptr;
}

// A byte that no call wrote may have been written through a raw pointer, even with the rubbish's own value.
bool MayBeUnwritten(Tensor& tensor)
{
    size_t at = 0;
    for (const auto& [start, write] : tensor.writes) {
        if (std::count(tensor.data + at, tensor.data + start, trial.rubbish) > 0) {
            return true;
        }
        at = write.end;
    }
    return std::count(tensor.data + at, tensor.data + tensor.size, trial.rubbish) > 0;
}

// The fault gets the line of the write that stopped short of the first unwritten byte, or else of the next write.
void ReportUnwritten(Tensor& tensor, size_t start, size_t count)
{
    auto near = WriteFrom(tensor, start);
    near = near == tensor.writes.begin() ? near : std::prev(near);
    if (near != tensor.writes.end()) {
        outcome->latest = OriginAt(near->second.origin);
        outcome->latestBlock = near->second.block;
    }
    Report(Fault::UNWRITTEN_OUTPUT, "%zu of the %zu bytes of `%s` are never written, from byte %zu; this is %s", count,
           tensor.size, tensor.name.c_str(), start, tensor.writes.empty() ? "the last call" : "the nearest write");
}

void CompareWithFirst(Tensor& tensor)
{
    size_t size = 0, unwritten = 0, firstUnwritten = 0;
    const uint8_t* before = Load(tensor.file.c_str(), size);
    for (size_t at = 0; at < size; ++at) {
        if (before[at] == tensor.data[at]) {
            continue;
        }
        const GmWrite* write = WriteAt(tensor, at);
        const bool isRubbish = before[at] == FIRST_RUBBISH &&
                               tensor.data[at] == (trial.suspect == nullptr ? trial.rubbish : trial.otherRubbish);
        // The order of an atomic sum of floats shows in its last bits.
        const bool isReordered = trial.isReversed && write != nullptr && write->isAtomic;
        if (write == nullptr && tensor.startsUnwritten && isRubbish) {
            firstUnwritten = unwritten++ == 0 ? at : firstUnwritten;
        } else if (!isReordered && outcome->changed[0] == '\0') {
            std::snprintf(outcome->changed, sizeof(outcome->changed), "byte %zu of `%s`", at, tensor.name.c_str());
        }
    }
    if (unwritten > 0) {
        ReportUnwritten(tensor, firstUnwritten, unwritten);
    }
}

[[noreturn]] void RunChild()
{
    if (outcome != first) {
        Require(std::freopen("/dev/null", "w", stdout) && std::freopen("/dev/null", "w", stderr), "no /dev/null");
    }
    const itimerval limit{{}, {launch.seconds, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    for (Tensor& tensor : launch.tensors) {
        std::fill_n(tensor.data, tensor.startsUnwritten ? tensor.size : 0, trial.rubbish);
    }
    RunCores();
    for (Tensor& tensor : launch.tensors) {
        if (tensor.isSaved && outcome == first) {
            Save(tensor.file.c_str(), tensor.data, tensor.size);
            if (tensor.startsUnwritten && MayBeUnwritten(tensor)) {
                Suspect(Fault::UNWRITTEN_OUTPUT, "an output may be unwritten");
            }
        } else if (tensor.isSaved && first->hasEnded) {
            CompareWithFirst(tensor);
        }
    }
    outcome->hasEnded = true;
    std::fflush(stdout);
    std::_Exit(0);
}

// Gives the way in which the process ended, as waitpid does.
int Run(const Trial& settings)
{
    trial = settings;
    outcome = static_cast<Outcome*>(
        mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    first = first == nullptr ? outcome : first;
    const pid_t child = outcome == MAP_FAILED ? -1 : fork();
    int status = 0;
    if (child == 0) {
        outcome->latest = {};
        RunChild();
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        std::perror("the stand-in cannot start a process");
        std::exit(2);
    }
    return status;
}

// Runs a trial, and says in words how its result differs from the first one's. Empty if it does not.
std::string Effect(const Trial& settings)
{
    Run(settings);
    return outcome->hasEnded != first->hasEnded ? "whether the kernel fails" : outcome->changed;
}

void Convict(Finding suspect, const std::string& effect)
{
    const std::string message = suspect.message + (", and that decides " + effect);
    std::snprintf(suspect.message, sizeof(suspect.message), "%s", message.c_str());
    first->faults.Add(suspect);
}

std::vector<const Finding*> SuspectsOf(std::initializer_list<Fault> faults)
{
    std::vector<const Finding*> found;
    for (const Finding& each : first->suspects) {
        if (std::count(faults.begin(), faults.end(), each.fault) > 0) {
            found.push_back(&each);
        }
    }
    return found;
}

void TryOtherRubbish()
{
    const auto reads = SuspectsOf({Fault::UNWRITTEN_READ, Fault::OUT_OF_BOUNDS});
    for (uint8_t rubbish : OTHER_RUBBISH) {
        const std::string effect = Effect({rubbish});
        for (const Finding& each : outcome->faults) {
            if (each.fault == Fault::UNWRITTEN_OUTPUT) {
                first->faults.Add(each);
            }
        }
        if (reads.empty()) {
            return;
        }
        if (!effect.empty()) {
            const auto isGuilty = [&](const Finding* each) { return !Effect({FIRST_RUBBISH, each, rubbish}).empty(); };
            // The last one is guilty if no other is.
            return Convict(**std::find_if(reads.begin(), reads.end() - 1, isGuilty), effect);
        }
    }
}
} // namespace

const Outcome& RunTrials()
{
    const int status = Run({FIRST_RUBBISH});
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
        Report(Fault::HANG, "it has not ended after %d s of CPU time; this is its latest call", launch.seconds);
        return *first;
    }
    if (!first->hasEnded && !first->hasFailed) {
        Report(Fault::CRASH, "it crashed%s%s; this is its latest call", WIFSIGNALED(status) ? ": " : "",
               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
    }
    const size_t known = first->faults.count;
    if (!SuspectsOf({Fault::UNWRITTEN_READ, Fault::OUT_OF_BOUNDS, Fault::UNWRITTEN_OUTPUT}).empty()) {
        TryOtherRubbish();
    }
    // A copy that left bytes out is the likely cause of bytes that nothing wrote.
    if (first->faults.count > known) {
        for (const Finding* each : SuspectsOf({Fault::MISALIGNED})) {
            first->faults.Add(*each);
        }
    }
    if (const auto races = SuspectsOf({Fault::CORE_RACE}); !races.empty()) {
        if (const std::string effect = Effect({FIRST_RUBBISH, nullptr, 0, true}); !effect.empty()) {
            Convict(*races[0], effect);
        }
    }
    return *first;
}
} // namespace standin
