// The state of a launch, which the files of this folder share.
//
// As in Ascend C, "block" has two meanings: 32 bytes of memory, and the share of a launch that one core runs.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "standin/device_copies.h"
#include "standin/device_cores.h"
#include "standin/device_main.h"
#include "standin/device_queues.h"

namespace standin {
constexpr int EVENT_IDS = 8; // for each direction between two pipes
// Once a kernel has been reported for needing more IDs, it gets this many, so that its other faults still show.
constexpr int KEPT_IDS = 64;
constexpr size_t TENSOR_SPACING = 64 << 20; // unmapped bytes on either side of each tensor in GM

// Each pipe numbers its instructions from 1. A clock holds, for each pipe, the last one that is sure to have ended.
using Clock = std::array<uint32_t, PIPES>;

// The call and the line that issued an instruction, for messages about a later one that uses the same bytes.
struct Origin {
    const char* call = "";
    Site site;
};

// The latest read or write by one pipe of one block of UB.
struct Touch {
    uint32_t instruction = 0;
    uint32_t bytes = 0; // a bit for each
    uint32_t origin = 0; // an index, as OriginAt takes it
};

struct UbBlock {
    uint32_t written = 0; // a bit for each byte
    Touch writes[PIPES];
    Touch reads[PIPES];
};

struct Flag {
    bool isSet = false;
    Clock clock{};
    Site site;
};

struct Buffer {
    enum class State { FREE, HELD, QUEUED };

    View view;
    HardEvent filled; // its queue's event from producer to consumer
    Site site;       // of its InitBuffer
    Buffer* earlier; // the one before it in its pool
    State state = State::FREE;
    bool isInUse = false; // its queue has been used, and has not given up its events
    HardEvent pending{};  // the event that is set for it, where `pendingId` is not negative
    int pendingId = -1;
    Clock mutex{};        // takes the event's place on NPU architecture 3510
};

struct Core {
    int64_t block = 0;
    uint32_t phase = 0; // how many times it has passed SyncAll
    uint32_t polls = 0;

    std::vector<uint8_t> ub;
    std::vector<UbBlock> ubBlocks;
    bool hasOverrun = false; // it has been reported for going past a buffer

    Clock issued{};
    Clock ended[PIPES] = {}; // what each pipe's next instruction can rely on
    Flag flags[PIPES * PIPES][KEPT_IDS];
    uint64_t takenIds[PIPES * PIPES] = {};
    int eventIds = EVENT_IDS;

    Pool* pipe = nullptr;
    Site firstTooLarge;   // the InitBuffer that went past the end of UB
    size_t placedEnd = 0; // the end of the highest tensor whose address the kernel chose
    std::deque<Buffer> buffers;

    Atomic atomic = Atomic::NONE;
    Dtype atomicDtype = Dtype::FLOAT;
    std::vector<uint8_t> padValue;
};

// The latest write of a stretch of GM.
struct GmWrite {
    size_t end;
    int64_t block;
    uint32_t phase;
    Pipe pipe;
    bool isAtomic;
    uint32_t instruction;
    uint32_t origin;
};

struct Tensor {
    std::string file;
    std::string name;
    uint8_t* data = nullptr;
    size_t size = 0;
    bool startsUnwritten = false;
    bool isSaved = false;
    std::map<size_t, GmWrite> writes;      // by first byte; none overlap
    std::map<size_t, GmWrite> cacheLines;  // the latest scalar write to each
};

struct Launch {
    Entry entry = nullptr;
    std::vector<uint8_t*> arguments;
    std::deque<Tensor> tensors;
    int64_t blocks = 1;
    int64_t cores = INT64_MAX;
    size_t ubSize = 0;
    uint64_t tilingKey = 0;
    int seconds = 10;
    bool isBatch = false;
    bool hasAutoSync = false;
    uint8_t* systemWorkspace = nullptr;
    uint8_t* userWorkspace = nullptr;
};

struct Finding {
    Fault fault;
    Site site;
    int64_t block;
    char message[400];
};

// At most one for each fault and line.
struct Findings {
    const Finding* Find(Fault fault, Site site) const;
    void Add(const Finding& finding);
    const Finding* begin() const { return items; }
    const Finding* end() const { return items + count; }

    Finding items[128];
    size_t count;
};

struct Counts {
    uint64_t gmReadBytes, gmWrittenBytes, vectorCalls, vectorElements, ubBytes;
};

// One run of the kernel, in a process of its own. trials.cpp says why there may be several.
struct Trial {
    uint8_t rubbish;                  // what fills memory that nothing wrote
    const Finding* suspect = nullptr; // the one read that gets `otherRubbish` instead
    uint8_t otherRubbish = 0;
    bool isReversed = false;          // the last block runs first
};

// What a trial leaves behind, in memory that outlives its process.
struct Outcome {
    Origin latest;
    int64_t latestBlock;
    bool hasEnded;
    bool hasFailed;
    Findings faults;
    Findings suspects; // they are faults only if they decide an output
    Counts counts;
    char changed[100]; // the first output that differs from the first trial's, if any
};

inline Launch launch;
inline Trial trial;
inline Outcome* outcome;
inline Core* core; // the one that is running

// faults.cpp. A suspect lets the kernel go on, and trials.cpp decides whether it is a fault.
void Suspect(Fault fault, const char* format, ...) STANDIN_PRINTF(2);
// Sets a byte that nothing wrote, and that the latest call reads, to the rubbish that this trial has for that call.
void Refill(uint8_t& byte, Fault fault);
// Origins are kept by number, as each block of UB remembers several.
uint32_t LatestOrigin();
const Origin& OriginAt(uint32_t index);
std::string Describe(uint32_t origin);
const char* NameOf(Fault fault);

// events.cpp
constexpr int Index(Pipe pipe) { return static_cast<int>(pipe); }
constexpr int SourceOf(HardEvent event) { return static_cast<int>(event) / PIPES; }
constexpr int TargetOf(HardEvent event) { return static_cast<int>(event) % PIPES; }
void Merge(Clock& clock, const Clock& other);
// What has ended once a pipe has run all that it was given.
Clock ClockOnceIdle(Pipe idle);
void Issue(Pipe pipe);
// Whether an instruction of pipe `earlier` is sure to end before the latest one of pipe `later` starts.
bool IsOrdered(Pipe earlier, uint32_t instruction, Pipe later);
// The barrier or event that would order the two pipes, in words.
std::string Remedy(Pipe earlier, Pipe later);
std::string NameOf(HardEvent event);
// Reports each event that a block has set and not waited for.
void CheckFlagsAreClear();

// gm.cpp
void ReadGm(const Call& call, uint8_t* target, const uint8_t* source, size_t bytes);
void WriteGm(const Call& call, uint8_t* target, const uint8_t* source, size_t bytes);
// The write that holds this byte, or else the next one.
std::map<size_t, GmWrite>::iterator WriteFrom(Tensor& tensor, size_t offset);

// atomics.cpp
void Combine(uint8_t* target, const uint8_t* source, size_t bytes);

// cores.cpp
void RunCores();

// trials.cpp
const Outcome& RunTrials();
} // namespace standin
