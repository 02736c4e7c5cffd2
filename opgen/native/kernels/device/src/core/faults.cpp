// Records faults, each with the kernel's line.
#include <cstdarg>
#include <tuple>

#include "src/core/state.h"

namespace standin {
namespace {
std::vector<Origin> origins(1);

bool IsSame(Site a, Site b)
{
    return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

void Record(Findings& findings, Fault fault, const char* format, va_list args)
{
    if (findings.Find(fault, outcome->latest.site) == nullptr) {
        Finding finding{fault, outcome->latest.site, outcome->latestBlock, ""};
        std::vsnprintf(finding.message, sizeof(finding.message), format, args);
        findings.Add(finding);
    }
}

[[noreturn]] void Stop()
{
    outcome->hasFailed = true;
    std::fflush(stdout);
    std::_Exit(1);
}
} // namespace

const Finding* Findings::Find(Fault fault, Site site) const
{
    for (const Finding& each : *this) {
        if (each.fault == fault && IsSame(each.site, site)) {
            return &each;
        }
    }
    return nullptr;
}

void Findings::Add(const Finding& finding)
{
    if (count < std::size(items) && Find(finding.fault, finding.site) == nullptr) {
        items[count++] = finding;
    }
}

#define STANDIN_RECORD(findings, fault)     \
    va_list args;                           \
    va_start(args, format);                 \
    Record(findings, fault, format, args);  \
    va_end(args)

void Report(Fault fault, const char* format, ...)
{
    STANDIN_RECORD(outcome->faults, fault);
}

void Suspect(Fault fault, const char* format, ...)
{
    STANDIN_RECORD(outcome->suspects, fault);
}

void Fail(Fault fault, const char* format, ...)
{
    STANDIN_RECORD(outcome->faults, fault);
    Stop();
}

void Require(bool holds, const char* format, ...)
{
    if (!holds) {
        STANDIN_RECORD(outcome->faults, Fault::LIMIT);
        Stop();
    }
}

// A byte that holds no rubbish is left alone: the kernel has written it through a raw pointer, which no check sees.
void Refill(uint8_t& byte, Fault fault)
{
    if (trial.suspect != nullptr && (byte == trial.rubbish || byte == trial.otherRubbish)) {
        const bool isSuspect = trial.suspect->fault == fault && IsSame(trial.suspect->site, outcome->latest.site);
        byte = isSuspect ? trial.otherRubbish : trial.rubbish;
    }
}

void Enter(const char* name, Site site)
{
    outcome->latest = {name, site};
}

uint32_t LatestOrigin()
{
    static std::map<std::tuple<int, const char*, const char*>, uint32_t> indices;
    const Origin& latest = outcome->latest;
    const auto [entry, isNew] = indices.try_emplace({latest.site.line, latest.site.file, latest.call}, origins.size());
    if (isNew) {
        origins.push_back(latest);
    }
    return entry->second;
}

const Origin& OriginAt(uint32_t index)
{
    return origins[index];
}

std::string Describe(uint32_t index)
{
    const Origin& origin = origins[index];
    const char* slash = std::strrchr(origin.site.file, '/');
    const char* file = slash == nullptr ? origin.site.file : slash + 1;
    return std::string(origin.call) + " at " + file + ":" + std::to_string(origin.site.line);
}

const char* NameOf(Fault fault)
{
    constexpr const char* names[] = {"unwritten-read", "out-of-bounds",    "misaligned", "pipe-race",
                                     "core-race",      "unwritten-output", "event-ids",  "schedule",
                                     "hang",           "limit",            "crash",      "unsupported"};
    return names[static_cast<int>(fault)];
}
} // namespace standin
