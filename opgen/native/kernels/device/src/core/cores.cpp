// Runs the blocks. Each has a thread, so that it can wait for the others, but only one runs at a time and they take
// turns in a fixed order: a launch does the same every time.
#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <thread>

#include "src/core/state.h"

namespace standin {
namespace {
constexpr uint32_t POLLS_PER_TURN = 4096;

struct Worker {
    enum class State { READY, WAITING, DONE };

    State state = State::READY;
    Site waitsAt;
    std::thread thread;
    std::condition_variable wakes;
};

std::deque<Worker> workers;
std::mutex turnLock;
std::condition_variable turnEnds;
Worker* turn = nullptr; // null while the scheduler has it

void AwaitTurn(Worker& worker)
{
    std::unique_lock lock(turnLock);
    worker.wakes.wait(lock, [&] { return turn == &worker; });
}

void EndTurn()
{
    const std::lock_guard lock(turnLock);
    turn = nullptr;
    turnEnds.notify_one();
}

void Become(Core& own, const Origin& latest)
{
    core = &own;
    outcome->latestBlock = own.block;
    outcome->latest = latest;
}

void Yield()
{
    Core& own = *core;
    const Origin latest = outcome->latest;
    EndTurn();
    AwaitTurn(workers[own.block]);
    Become(own, latest);
}

void RunBlock(int64_t block)
{
    Core own;
    own.block = block;
    own.ub.assign(RoundUp(launch.ubSize) + BLOCK_BYTES, trial.rubbish);
    own.ubBlocks.resize(own.ub.size() / BLOCK_BYTES);
    Become(own, {});
    launch.entry(launch.arguments.data());
    CheckFlagsAreClear();
    workers[block].state = Worker::State::DONE;
    EndTurn();
}

void GiveTurn(int64_t block)
{
    Worker& worker = workers[block];
    std::unique_lock lock(turnLock);
    turn = &worker;
    if (!worker.thread.joinable()) {
        worker.thread = std::thread(RunBlock, block);
    }
    worker.wakes.notify_one();
    turnEnds.wait(lock, [] { return turn == nullptr; });
    if (worker.state == Worker::State::DONE) {
        worker.thread.join();
    }
}

int64_t CountWorkers(Worker::State state)
{
    return std::count_if(workers.begin(), workers.end(), [&](const Worker& each) { return each.state == state; });
}

int64_t FirstWorker(Worker::State state)
{
    const auto matches = [&](const Worker& each) { return each.state == state; };
    return std::find_if(workers.begin(), workers.end(), matches) - workers.begin();
}
} // namespace

void RunCores()
{
    workers.resize(launch.blocks);
    while (CountWorkers(Worker::State::READY) > 0) {
        for (int64_t i = 0; i < launch.blocks; ++i) {
            const int64_t block = trial.isReversed ? launch.blocks - 1 - i : i;
            if (workers[block].state == Worker::State::READY) {
                GiveTurn(block);
            }
        }
    }
    if (const int64_t block = FirstWorker(Worker::State::WAITING); block < launch.blocks) {
        outcome->latestBlock = block;
        Enter("SyncAll", workers[block].waitsAt);
        Fail(Fault::HANG, "SyncAll waits for block %d, which has ended without calling it as often",
             static_cast<int>(FirstWorker(Worker::State::DONE)));
    }
}

void SyncCores(int64_t count, Site site)
{
    Enter("SyncAll", site);
    Require(count <= launch.blocks, "SyncAll is given %d cores, but there are %d blocks", static_cast<int>(count),
            static_cast<int>(launch.blocks));
    if (launch.blocks > launch.cores) {
        Fail(Fault::HANG, "SyncAll waits for %d blocks, but only %d can run at once", static_cast<int>(launch.blocks),
             static_cast<int>(launch.cores));
    }
    if (!launch.isBatch && count > 1) {
        Report(Fault::SCHEDULE, "SyncAll can deadlock with another stream's kernel unless all blocks start together: "
               "set `tiling.schedule: batch`, or call SetScheduleMode(1) in tiling");
    }
    Barrier(PIPE_ALL);
    workers[core->block].state = Worker::State::WAITING;
    workers[core->block].waitsAt = site;
    if (CountWorkers(Worker::State::WAITING) >= count) {
        for (Worker& each : workers) {
            each.state = each.state == Worker::State::WAITING ? Worker::State::READY : each.state;
        }
    }
    Yield();
    ++core->phase;
}

// On the chip the cores count in `flags`, a block for each, and read those into `scratch`.
void SyncCoresThrough(void* flags, View scratch, int64_t count, Site site)
{
    Barrier(PIPE_ALL);
    const Call call("SyncAll", site, Pipe::S);
    const size_t bytes = count * BLOCK_BYTES;
    if (RoomAt(flags) < bytes) {
        Fail(Fault::OUT_OF_BOUNDS, "SyncAll needs %zu bytes of GM, but is given %zu", bytes, RoomAt(flags));
    }
    call.Spoil(scratch, bytes);
    if (core->block < count && static_cast<const int32_t*>(flags)[core->block * BLOCK_BYTES / sizeof(int32_t)] != 0) {
        Fail(Fault::HANG, "SyncAll's workspace in GM must be set to zero first");
    }
    SyncCores(count, site);
}

void Poll()
{
    if (++core->polls % POLLS_PER_TURN == 0) {
        Yield();
    }
}

int64_t BlockIndex() { return core->block; }
int64_t BlockCount() { return launch.blocks; }
uint64_t TilingKey() { return launch.tilingKey; }
uint8_t* SystemWorkspace() { return launch.systemWorkspace; }
uint8_t* UserWorkspace() { return launch.userWorkspace; }

int64_t CallsMade()
{
    Issue(Pipe::S);
    return std::accumulate(core->issued.begin(), core->issued.end(), int64_t{0});
}
} // namespace standin
