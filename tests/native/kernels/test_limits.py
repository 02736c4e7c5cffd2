"""A kernel that breaks one of Ascend C's documented limits fails on the stand-in, and says which."""

import pytest

from opgen.native.kernels.programs import device_program

UB_SIZE = 16384

BROKEN = {
    "Add(a[4], b, b, 8);": "Add uses an address in UB that is not 32-byte aligned",
    "Adds(b, b, 1.0f, 129);": "516 bytes of a tensor in UB that has 512",
    "Exp(a[8], a, 16);": "Exp's destination overlaps a source",
    "Exp(a, b, 64); Abs(b, a[56], 8);": "no PipeBarrier<PIPE_V> lies between them",
    "Cast(a[8].ReinterpretCast<half>(), a, RoundMode::CAST_RINT, 64);": "Cast's destination overlaps a source",
    "Tanh(a[8], a, mask, 16);": "Tanh's destination overlaps a source",
    "Erf(a, b, mask, 64);": "Erf's temporary buffer is too small",
    "Compare(mask, a, b, CMPMODE::LT, 33);": "Compare's length is not a multiple of 256 bytes",
    "pipe.InitBuffer(more, 8000); Select(a, mask, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);": "Select needs 8 KiB",
    "for (int i = 0; i < 62; ++i) pipe.InitBuffer(more, 32);": "it has more than 64 buffers",
    "scratch.GetWithOffset<float>(8, 16);": "GetWithOffset's offset of 16 is not 32-byte aligned",
    "scratch.GetWithOffset<float>(64, 544);": "GetWithOffset reaches to byte 800 of a buffer that has 768",
    "TPipe second;": "it has two TPipes at once",
    "Take(); Take(); Take();": "AllocTensor finds no free buffer",
    "queue.EnQue(Take()); queue.EnQue(Take());": "EnQue goes past the queue's depth of 1",
    "queue.DeQue<float>();": "DeQue finds the queue empty",
    "queue.EnQue(a);": "EnQue is given a tensor that is not held from this queue",
    "auto t = Take(); queue.FreeTensor(t); queue.FreeTensor(t);": "FreeTensor is given a tensor that is not held",
    "auto t = Take(); DataCopyPad(t, gm, {1, 32u, 0, 0, 0}, {}); Abs(a, t, 8);": "no queue or MTE2_V event",
    "auto t = Take(); Abs(t, a, 8); DataCopyPad(gm, t, {1, 32u, 0, 0, 0});": "no queue or V_MTE3 event",
    "DataCopyPad(Take(), gm[4], {1, 96u, 0, 0, 0}, {});": "reads bytes 16 to 111 of `data`, which has 40",
    "DataCopyPad(gm, Take(), {1, 44u, 0, 0, 0});": "writes bytes 0 to 43 of `data`",
    "DataCopyPad(Take(), gm, {1, 6u, 0, 0, 0}, {});": "blockLen is not a whole number of elements",
    "DataCopyPad(Take(), gm, {1, 2097152u, 0, 0, 0}, {});": "blockLen is over 2097151",
    "Trap();": "it called Trap",
    "SetAtomicAdd<uint32_t>();": "an atomic mode does not take this dtype",
    "pipe.InitBuffer(other, 7, 32); Take(); other.AllocTensor<float>();": "only 8 event IDs",
    "auto t = a.ReinterpretCast<int64_t>(); Add(t, t, t, 8);": "Add does not take int64_t on this SoC",
    "auto t = a.ReinterpretCast<uint32_t>(); Not(t, t, 8);": "Not does not take uint32_t on this SoC",
    "auto t = a.ReinterpretCast<int32_t>(); Compare(mask, t, t, CMPMODE::LT, 64);": "integers only with EQ",
    "Cast(mask, a, RoundMode::CAST_RINT, 8);": "Cast does not turn float into uint8_t with CAST_RINT",
    "Cast(b, a, RoundMode::CAST_NONE, 8);": "Cast does not turn float into float with CAST_NONE",
}
BROKEN_ON_950 = {
    "Abs(a, a, 0);": "Abs is given a count of 0",
    "pipe.InitBuffer(other, 13, 32); pipe.InitBuffer(out, 14, 32);": "more buffers than the 28 mutex IDs",
    "pipe.InitBuffer(other, 9, 32); for (int i = 0; i < 9; ++i) other.AllocTensor<float>();": "more than 8 tensors",
    "for (int i = 0; i < 61; ++i) pipe.InitBuffer(more, 32);": "it has more than 63 buffers",
    "Mul(mask, mask, mask, 8);": "Mul does not take uint8_t on this SoC",
    "queue.EnQue(Take()); SetFlag<HardEvent::MTE2_V>(0);": "nothing waits for this MTE2_V event",
}
AT_THE_LIMIT = {
    2201: "pipe.InitBuffer(other, 6, 32); pipe.InitBuffer(out, 8, 32);",
    3510: "pipe.InitBuffer(other, 13, 32); pipe.InitBuffer(out, 13, 32); Add(mask, mask, mask, 8);",
}
# What Ascend C's reference says that a call gives, on NPU architectures 2201 and 3510.
EDGES = {
    "Fill(NAN, 1); Compare(mask, a, b, CMPMODE::NE, 64); Show(mask);": ("0", "255"),
    "Fill(-0.0f, 0); Cast(b, a, RoundMode::CAST_FLOOR, 8); Show(b);": ("0", "0"),
    "Fill(-0.0f, 0); Max(b, a, b, 8); Show(b);": ("0", "0"),
    "Fill(-0.0f, 0); Min(b, a, b, 8); Show(b);": ("-0", "-0"),
    "Fill(1e-40f, 0); Ln(b, a, 8); Show(b);": ("-92.1", "-inf"),
    "Fill(1e-40f, 0); Sqrt(b, a, 8); Show(b);": ("1e-20", "0"),
    "Fill(-90, 0); Exp(b, a, 8); Show(b);": ("8.19e-40", "0"),
    "Fill(1e-30f, 1e-40f); Div(b, a, b, 8); Show(b);": ("1e+10", "inf"),
    "Fill(1e-9f, 0); Tanh(b, a, mask, 8); Show(b);": ("0", "0"),
}
SOUND = """auto t = Take(); DataCopyPad(t, gm, {1, 40u, 0, 0, 0}, {}); queue.EnQue(t); t = queue.DeQue<float>();
    Add(a, t, t, 10); PipeBarrier<PIPE_V>(); Compare(mask, a, b, CMPMODE::LT, 64); queue.FreeTensor(t);"""

KERNEL = """
#include "kernel_operator.h"
#include "standin/device_main.h"
using namespace AscendC;

template <typename T>
double First(LocalTensor<T> tensor) { return *reinterpret_cast<T*>(tensor.GetPhyAddr()); }

void Run(uint8_t** arguments)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue, other;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> scratch, more;
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(reinterpret_cast<float*>(arguments[1]), 10);
    pipe.InitBuffer(queue, 2, 256);
    pipe.InitBuffer(scratch, 768);
    auto a = scratch.GetWithOffset<float>(64, 0), b = scratch.GetWithOffset<float>(64, 256);
    auto mask = scratch.GetWithOffset<uint8_t>(256, 512);
    auto Take = [&] { return queue.AllocTensor<float>(); };
    auto Fill = [&](float x, float y) { Duplicate(a, x, 64); Duplicate(b, y, 64); PipeBarrier<PIPE_V>(); };
    auto Show = [](auto t) { std::printf("%.3g", First(t)); };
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
#include "standin/device_main.h"
void Read(float* data) { data[0] += data[threadIdx.x]; }
template <int THREADS>
void Run(uint8_t**)
{
    asc_vf_call<Read>(dim3(THREADS), new float[8]());
    standin::Require(sqrtf(1e-40f) == 0 && expf(-90.0f) == 0, "a subnormal number is kept");
}
const standin::Entry ENTRIES[] = {Run<8>, Run<9>, Run<2049>};
int main(int argc, char** argv) { return standin::Main(argc, argv, ENTRIES); }
"""


def build(toolchain, text, npu_arch):
    return toolchain.build(device_program({"main.cpp": text}, ["main.cpp"], npu_arch))


@pytest.fixture(scope="module")
def launch(toolchain):
    bodies = [SOUND, *BROKEN, *BROKEN_ON_950, *AT_THE_LIMIT.values(), *EDGES]
    cases = "\n".join(f"case {number}: {{ {body} break; }}" for number, body in enumerate(bodies))
    executables = {npu_arch: build(toolchain, KERNEL.replace("CASES", cases), npu_arch) for npu_arch in (2201, 3510)}

    def launch(body, npu_arch=2201):
        folder = toolchain.folder()
        (folder / "which").write_bytes(bytes([bodies.index(body)]))
        (folder / "data").write_bytes(bytes(40))
        return toolchain.run(executables[npu_arch], ["0", "1", str(UB_SIZE), "which", "data"], folder)

    return launch


def test_a_sound_kernel_passes(launch):
    finished = launch(SOUND)
    assert finished.ok, finished.output


@pytest.mark.parametrize(("body", "message"), BROKEN.items())
def test_a_broken_limit_fails(launch, body, message):
    finished = launch(body)
    assert not finished.ok
    assert message in finished.output


@pytest.mark.parametrize(("body", "message"), BROKEN_ON_950.items())
def test_ascend950_has_limits_of_its_own(launch, body, message):
    finished = launch(body, 3510)
    assert not finished.ok
    assert message in finished.output


@pytest.mark.parametrize(("npu_arch", "body"), AT_THE_LIMIT.items())
def test_every_sync_id_may_be_used(launch, npu_arch, body):
    finished = launch(body, npu_arch)
    assert finished.ok, finished.output


@pytest.mark.parametrize(("body", "results"), EDGES.items())
def test_edge_values_are_the_chips(launch, body, results):
    assert (launch(body, 2201).output, launch(body, 3510).output) == results


def test_simt_limits(toolchain):
    executable = build(toolchain, SIMT, 3510)
    assert toolchain.run(executable, ["0", "1", "0"]).ok
    assert "2049 threads" in toolchain.run(executable, ["2", "1", "0"]).output
    assert toolchain.run(executable, ["0", "1", str(216 * 1024)]).ok
    assert "data cache less than 32 KiB" in toolchain.run(executable, ["0", "1", str(217 * 1024)]).output
    if "address" in toolchain.compiler.sanitizers:
        assert "heap-buffer-overflow" in toolchain.run(executable, ["1", "1", "0"]).output
