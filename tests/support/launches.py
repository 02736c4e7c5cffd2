"""Launches small kernels on the device stand-in. All those of one test file share one program."""

from dataclasses import dataclass

import numpy as np

from opgen.native.kernels.programs import device_program

UB_SIZE = 8192
X = np.arange(1, 65, dtype="float32")

_PROGRAM = """
#include "kernel_operator.h"
#include "standin/device_main.h"
using namespace AscendC;

// What each kernel starts with. A buffer holds 64 floats.
struct Kernel {
    explicit Kernel(uint8_t** arguments) : arguments(arguments)
    {
        x.SetGlobalBuffer(reinterpret_cast<float*>(arguments[0]));
        y.SetGlobalBuffer(reinterpret_cast<float*>(arguments[1]));
        work.SetGlobalBuffer(reinterpret_cast<float*>(GetUserWorkspace(arguments[2])));
        pipe.InitBuffer(in, 2, 256);
        pipe.InitBuffer(out, 1, 256);
        pipe.InitBuffer(first, 256);
        pipe.InitBuffer(second, 256);
        a = first.Get<float>();
        b = second.Get<float>();
    }

    template <HardEvent EVENT>
    void Sync()
    {
        const TEventID id = pipe.FetchEventID(EVENT);
        SetFlag<EVENT>(id);
        WaitFlag<EVENT>(id);
    }

    void All() { PipeBarrier<PIPE_ALL>(); }
    void Load(LocalTensor<float> tensor) { All(); DataCopy(tensor, x, 64); All(); }
    void Store(LocalTensor<float> tensor, uint32_t count) { All(); DataCopyPad(y, tensor, Bytes(4 * count)); All(); }
    static DataCopyExtParams Bytes(uint32_t count) { return {1, count, 0, 0, 0}; }

    template <int NUMBER>
    void Run();

    uint8_t** arguments;
    const int64_t block = GetBlockIdx();
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> first, second;
    GlobalTensor<float> x, y, work;
    LocalTensor<float> a, b;
};

template <int NUMBER>
void Enter(uint8_t** arguments) { Kernel(arguments).Run<NUMBER>(); }
"""


@dataclass(frozen=True)
class Kernel:
    """Its input x is X, and its output y has `size` floats."""

    body: str
    size: int = 0
    blocks: int = 1
    options: str = ""


@dataclass(frozen=True)
class Launched:
    y: np.ndarray
    faults: list[tuple[str, int, str]]
    """The kind, the line within the body (0 for none of its lines), and the message."""
    counts: dict[str, int]


class Launcher:
    def __init__(self, toolchain, kernels):
        self._toolchain = toolchain
        self._bodies = list(dict.fromkeys(kernel.body for kernel in kernels))
        parts = [
            f'template <> void Kernel::Run<{number}>() {{\n#line 1 "body"\n{body}\n}}'
            for number, body in enumerate(self._bodies)
        ]
        entries = ", ".join(f"Enter<{number}>" for number in range(len(parts)))
        main = "int main(int argc, char** argv) { return standin::Main(argc, argv, ENTRIES); }"
        text = "\n".join([_PROGRAM, *parts, f"const standin::Entry ENTRIES[] = {{{entries}}};", main])
        self._program = toolchain.build(device_program({"main.cpp": text}, ["main.cpp"], 2201, sanitize=False))

    def __call__(self, kernel):
        folder = self._toolchain.folder()
        X.tofile(folder / "in0.x")
        (-X[:6]).tofile(folder / "in1.z")
        (folder / "out0.y").write_bytes(bytes(4 * kernel.size))
        launch = [str(self._bodies.index(kernel.body)), str(kernel.blocks), str(UB_SIZE)]
        tensors = ["in0.x", "out0.y", "workspace:1536:1024", "list:in0.x@64,in1.z@2x3"]
        finished = self._toolchain.run(self._program, [*kernel.options.split(), *launch, *tensors], folder)
        rows = [line.split("\t") for line in (folder / "report").read_text().splitlines()]
        faults = [(row[1], int(row[3]) if row[2] == "body" else 0, row[5]) for row in rows if row[0] == "fault"]
        assert finished.ok == (not faults), finished.output
        counts = {row[1]: int(row[2]) for row in rows if row[0] == "count"}
        return Launched(np.fromfile(folder / "out0.y", "float32"), faults, counts)
