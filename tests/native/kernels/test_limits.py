"""A kernel that breaks one of Ascend C's documented limits fails on the stand-in, and says which."""

import pytest

from opgen.native.kernels.programs import stand_in_folders
from opgen.native.toolchain import Program

UB_SIZE = 16384

BROKEN = {
    "Add(a[4], a, a, 8);": "Add uses an address in UB that is not 32-byte aligned",
    "Adds(b, a, 1.0f, 65);": "Adds needs 260 bytes of a tensor that has 256",
    "Exp(a[8], a, 16);": "Exp's destination overlaps a source",
    "Exp(a, b, 64); Abs(b, a[56], 8);": "Abs uses an earlier call's result with no PipeBarrier<PIPE_V> between",
    "Abs(a, a, 0);": "Abs is given a count of 0",
    "Cast(a.ReinterpretCast<half>(), a, RoundMode::CAST_RINT, 64);": "Cast's destination overlaps a source",
    "Tanh(a, a, mask, 64);": "Tanh's destination overlaps a source",
    "Erf(a, b, mask, 64);": "Erf's temporary buffer is too small",
    "Compare(mask, a, b, CMPMODE::LT, 33);": "Compare's length is not a multiple of 256 bytes",
    "DataCopy(a, b, 7);": "DataCopy's length is not a multiple of 32 bytes",
    "pipe.InitBuffer(more, 8000); Select(a, mask, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);": "Select needs 8 KiB",
    "pipe.InitBuffer(more, 16000);": f"its buffers take 17280 bytes, but UB has {UB_SIZE}",
    "for (int i = 0; i < 62; ++i) pipe.InitBuffer(more, 32);": "it has more than 64 buffers",
    "scratch.GetWithOffset<float>(8, 16);": "GetWithOffset's offset is not 32-byte aligned",
    "scratch.GetWithOffset<float>(64, 544);": "GetWithOffset reaches beyond its buffer",
    "TPipe second;": "it has two TPipes at once",
    "Take(); Take(); Take();": "AllocTensor finds no free buffer",
    "queue.EnQue(Take()); queue.EnQue(Take());": "EnQue goes past the queue's depth of 1",
    "queue.DeQue<float>();": "DeQue finds the queue empty",
    "queue.EnQue(a);": "EnQue is given a tensor that is not held from this queue",
    "Take();": "a queue's tensor is never freed",
    "auto t = Take(); queue.FreeTensor(t); queue.FreeTensor(t);": "FreeTensor is given a tensor that is not held",
    "auto t = Take(); queue.FreeTensor(t); Abs(a, t, 8);": "Abs uses a tensor that is freed or queued",
    "auto t = Take(); DataCopyPad(t, gm, {1, 32}, {}); Abs(a, t, 8);": "EnQue and DeQue it first",
    "auto t = Take(); Abs(t, a, 8); DataCopyPad(gm, t, {1, 32});": "EnQue and DeQue it first",
    "DataCopyPad(Take(), gm[4], {1, 32}, {});": "reach beyond the tensor in GM",
    "gm.SetGlobalBuffer(gm.data, 99); DataCopyPad(gm, Take(), {1, 64});": "reach beyond the tensor in GM",
    "DataCopyPad(Take(), gm, {1, 6}, {});": "blockLen is not a whole number of elements",
    "DataCopyPad(Take(), gm, {1, 2097152}, {});": "blockLen is over 2097151",
    "Trap();": "it called Trap",
}
SOUND = """auto t = Take(); DataCopyPad(t, gm, {1, 40}, {}); queue.EnQue(t); t = queue.DeQue<float>();
    Add(a, t, t, 10); PipeBarrier<PIPE_V>(); Compare(mask, a, b, CMPMODE::LT, 64); queue.FreeTensor(t);"""

KERNEL = """
#include "kernel_operator.h"
#include "standin/device_main.h"
using namespace AscendC;

void Run(uint8_t** arguments)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<TPosition::VECCALC> scratch, more;
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(reinterpret_cast<float*>(arguments[1]), 10);
    pipe.InitBuffer(queue, 2, 256);
    pipe.InitBuffer(scratch, 768);
    auto a = scratch.GetWithOffset<float>(64, 0), b = scratch.GetWithOffset<float>(64, 256);
    auto mask = scratch.GetWithOffset<uint8_t>(256, 512);
    auto Take = [&] { return queue.AllocTensor<float>(); };
    switch (arguments[0][0]) { CASES }
}

int main(int argc, char** argv)
{
    const standin::Entry entry = Run;
    return standin::Main(argc, argv, &entry);
}
"""

SIMT = """
#include "simt_api/asc_simt.h"
void Read(float* data) { data[0] += data[threadIdx.x]; }
int main(int, char** argv) { asc_vf_call<Read>(dim3(atoi(argv[1])), new float[8]()); }
"""


def build(toolchain, text, npu_arch):
    flags = [f"-D__NPU_ARCH__={npu_arch}"]
    return toolchain.build(Program({"main.cpp": text}, ["main.cpp"], flags, stand_in_folders("device"), libraries=()))


@pytest.fixture(scope="module")
def launch(toolchain):
    bodies = [SOUND, *BROKEN]
    cases = "\n".join(f"case {number}: {{ {body} break; }}" for number, body in enumerate(bodies))
    executable = build(toolchain, KERNEL.replace("CASES", cases), 2201)

    def launch(body):
        folder = toolchain.folder()
        (folder / "which").write_bytes(bytes([bodies.index(body)]))
        (folder / "data").write_bytes(bytes(40))
        return toolchain.run(executable, ["0", "1", str(UB_SIZE), "which", "data"], folder)

    return launch


def test_a_sound_kernel_passes(launch):
    finished = launch(SOUND)
    assert finished.ok, finished.output


@pytest.mark.parametrize(("body", "message"), BROKEN.items())
def test_a_broken_limit_fails(launch, body, message):
    finished = launch(body)
    assert not finished.ok
    assert message in finished.output


def test_simt_limits(toolchain):
    executable = build(toolchain, SIMT, 3510)
    assert toolchain.run(executable, ["8"]).ok
    assert "2049 threads" in toolchain.run(executable, ["2049"]).output
    if "address" in toolchain.compiler.sanitizers:
        assert "heap-buffer-overflow" in toolchain.run(executable, ["9"]).output
