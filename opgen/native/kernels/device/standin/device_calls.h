// What every call of the stand-in is made of: the kernel's line that made it, the memory it touches, and its faults.
#pragma once

#include <cstddef>
#include <cstdint>

// The last parameter of a call. The compiler fills it in with the file and line of the caller.
#define STANDIN_SITE standin::Site site = standin::Site(__builtin_FILE(), __builtin_LINE())
#define STANDIN_PRINTF(position) __attribute__((format(printf, position, position + 1)))

namespace standin {
constexpr size_t BLOCK_BYTES = 32;
constexpr size_t REPEAT_BYTES = 256;

constexpr size_t RoundUp(size_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

struct Site {
    constexpr explicit Site(const char* file = "", int line = 0) : file(file), line(line) {}
    const char* file;
    int line;
};

// docs/stand-in.md explains each. LIMIT is any other rule of Ascend C's reference. UNSUPPORTED is no fault of the
// kernel: it uses a form of a call that the stand-in lacks.
enum class Fault {
    UNWRITTEN_READ,
    OUT_OF_BOUNDS,
    MISALIGNED,
    PIPE_RACE,
    CORE_RACE,
    UNWRITTEN_OUTPUT,
    EVENT_IDS,
    SCHEDULE,
    HANG,
    LIMIT,
    CRASH,
    UNSUPPORTED,
};

// Both end the launch, and name the line of the latest call. Require's fault is LIMIT.
[[noreturn]] void Fail(Fault fault, const char* format, ...) STANDIN_PRINTF(2);
void Require(bool holds, const char* format, ...) STANDIN_PRINTF(2);
// As Fail, but the kernel goes on.
void Report(Fault fault, const char* format, ...) STANDIN_PRINTF(2);

// The units of a core, which run at the same time: scalar, vector, copying into UB, and copying out of it.
enum class Pipe : uint8_t { S, V, MTE2, MTE3 };

// A tensor in the unified buffer (UB): the address of its first byte, and the address that it must stay below.
struct View {
    View operator+(int64_t bytes) const
    {
        return {address + bytes, end};
    }

    size_t Size() const
    {
        return address < end ? static_cast<size_t>(end - address) : 0;
    }

    int64_t address = 0;
    int64_t end = -1; // a tensor that was never given memory
};

// The lanes of an operand of a vector instruction. Each repeat takes the lanes whose bits are set in `mask`. They lie
// side by side in blocks of 32 bytes, and both strides count such blocks.
struct Repeats {
    size_t laneBytes;
    size_t count;
    uint64_t mask[2];
    size_t blockStride;
    size_t repeatStride;
};

// One instruction on one pipe. It declares what it reads, then what it writes, and each is checked: for bounds, for
// alignment, for another pipe that may be using the same bytes, and for bytes that nothing wrote.
class Call {
public:
    Call(const char* name, Site site, Pipe pipe = Pipe::V);

    // These give the address of the view's first byte, which must be a multiple of `alignment` in UB.
    const uint8_t* Read(View view, size_t bytes, size_t alignment = BLOCK_BYTES) const;
    uint8_t* Write(View view, size_t bytes, size_t alignment = BLOCK_BYTES) const;
    const uint8_t* Read(View view, const Repeats& lanes) const;
    uint8_t* Write(View view, const Repeats& lanes) const;

    // A write that leaves nothing a kernel may rely on, as in a temporary buffer.
    void Spoil(View view, size_t bytes, size_t alignment = BLOCK_BYTES) const;

    // Counts one vector call, on this many elements.
    void Count(size_t elements) const;

    const char* const name;
    const Pipe pipe;
};

// Sets the call and the line that the next faults are reported at. A `Call` does this by itself.
void Enter(const char* name, Site site);

// PipeBarrier<PIPE_V>, for a call that is made of several instructions.
void VectorBarrier();

// An event from one pipe to another, for a call that sets and awaits one itself.
void Order(Pipe earlier, Pipe later);

// SIMT threads, which `run(context)` runs, as one instruction on the vector pipe.
void RunThreads(void (*run)(const void*), const void* context, Site site);

// The bytes of UB that a kernel may use, and the part of them that no buffer has taken.
size_t UbSize();
View FreeUb();

// Between a view and the number that LocalTensor::GetPhyAddr gives. Such a view reaches to the end of UB.
uint64_t PhysicalAddress(View view);
View ViewAt(uint64_t physicalAddress);
} // namespace standin
