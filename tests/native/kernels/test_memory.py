"""The stand-in's tensors, copies, queues and cores do what Ascend C's reference says."""

import ml_dtypes
import numpy as np
import pytest

from opgen.native.kernels.programs import stand_in_folders
from opgen.native.toolchain import Program
from tests.support.launches import UB_SIZE, Kernel, Launcher, X

ZEROS = "Duplicate(a, 0.0f, 64); All();"
PIPELINE = """for (int i = 0; i < 4; ++i) {
    auto t = in.AllocTensor<float>(); DataCopy(t, x[32 * block + 8 * i], 8); in.EnQue(t);
    t = in.DeQue<float>(); auto u = out.AllocTensor<float>(); Add(u, t, t, 8); out.EnQue(u); in.FreeTensor(t);
    u = out.DeQue<float>(); DataCopy(y[32 * block + 8 * i], u, 8); out.FreeTensor(u);
}"""


def atomic(mode, start):
    return f"""if (block == 0) InitGlobalMemory(y, 4, {start}.0f); SyncAll();
        Load(a); SetAtomic{mode}<float>(); DataCopyPad(y, a[8 * block], Bytes(16)); SetAtomicNone();"""


# Each kernel's body, and its output.
ONE_CORE = {
    "DataCopy(a, x[1], {2, 1, 2, 0}); Store(a, 16);": [*X[1:9], *X[25:33]],
    f"{ZEROS} DataCopy(a, x, {{2, 1, 0, 1}}); Store(a, 24);": [*X[:8], *[0] * 8, *X[8:16]],
    "Load(a); DataCopy(y, a, {2, 1, 3, 0});": [*X[:8], *X[32:40]],
    "Load(a); DataCopy(b, a, {2, 1, 1, 0}); Store(b, 16);": [*X[:8], *X[16:24]],
    f"{ZEROS} DataCopy(a, x, 15); Store(a, 9);": [*X[:8], 0],
    "DataCopyPad(a, x[2], Bytes(12), {true, 0, 0, 9}); Store(a, 8);": [3, 4, 5, 3, 3, 3, 3, 3],
    "DataCopyPad(a, x, Bytes(8), {true, 1, 2, 9}); Store(a, 8);": [9, 1, 2, 9, 9, 9, 9, 9],
    "SetPadValue(7.0f); DataCopyPad(a, x, Bytes(4), {false, 0, 1, 0}); Store(a, 3);": [1, 7, 7],
    "DataCopyPad(a, x, {1, 4, 0, 0}, {true, 0, 1, 0x40000000}); Store(a, 2);": [1, 2],
    "DataCopyPad(a, x, {2, 8, 4, 1, 0}, {}); All(); DataCopyPad(y, a, {2, 8, 1, 0, 0});": [1, 2, 4, 5],
    "InitOutput<float>(y, 5, 7); Load(a); DataCopyPad(y, a, {2, 4, 0, 8, 0});": [1, 7, 7, 9, 7],
    "Load(a); DataCopyPad(a, x[9], Bytes(0), {}); DataCopy(a, x[9], {0, 1, 0, 0}); Store(a, 1);": [1],
    "Load(a); y.SetValue(0, a[8].GetValue(1)); y(1) = x(2) + a(0);": [10, 4],
    "Load(a); y.SetValue(0, a.ReinterpretCast<bfloat16_t>()[2].GetValue(1));": [2],
    "auto t = first.GetWithOffset<float>(8, 32); Load(a); y(0) = t(0); y(1) = t.GetSize();": [9, 8],
    "y(0) = a[8].GetSize(); a.SetSize(3); y(1) = a.GetLength(); y(2) = b.ReinterpretCast<int4b_t>()[64].GetSize();": [
        56,
        12,
        448,
    ],
    "y(0) = b.GetPhyAddr(2) - a.GetPhyAddr(); PopStackBuffer<float, TPosition::LCM>(a); y(1) = a.GetLength();": [
        264,
        UB_SIZE - 5 * 256,
    ],
    """TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> q; pipe.InitBuffer(q, 1, 32);
    for (int i = 0; i < 16; i += 8) {
        auto t = q.AllocTensor<float>(); DataCopy(t, x[i], 8); q.EnQue(t);
        t = q.DeQue<float>(); DataCopy(y[i], t, 8); q.FreeTensor(t);
    }""": X[:16],
    """TQue<TPosition::VECIN, 2> q; pipe.InitBuffer(q, 2, 32);
    for (int i = 0; i < 2; ++i) { auto t = q.AllocTensor<float>(); DataCopy(t, x[8 * i], 8); q.EnQue(t); }
    y(0) = q.GetTensorCountInQue() + q.VacantInQue() + q.HasIdleBuffer(); All();
    y(1) = q.DeQue<float>()(0); y(2) = q.DeQue<float>()(0);""": [2, 1, 9],
    """TQue<TPosition::VECIN, 0> q; pipe.InitBuffer(q, 1, 32); LocalTensor<float> t; q.AllocTensor(t);
    DataCopy(t, x, 8); q.EnQue(t); q.DeQue(t); Add(a, t, t, 8); q.FreeTensor(t); Store(a, 2);""": [2, 4],
    """auto t = out.AllocTensor<float>(); Load(t); out.FreeTensor(t); Store(out.AllocTensor<float>(), 2);""": [1, 2],
    """TBufPool<TPosition::VECCALC> one, two; pipe.InitBufPool(one, 256); pipe.InitBufPool(two, 256, one);
    one.InitBuffer(first, 256); Load(first.Get<float>()); one.Reset();
    two.InitBuffer(first, 32); two.InitBuffer(second, 32); Store(second.Get<float>(), 1);""": [9],
    "Load(a); pipe.Reset(); pipe.InitBuffer(first, 2048); Store(first.Get<float>()[192], 1);": [1],
    """pipe.Destroy(); LocalMemAllocator<> all; all.Alloc<float, 5>(); Load(all.Alloc<float>(64));
    Store(LocalTensor<float>(TPosition::VECCALC, 64, 8), 1);""": [9],
    """y(0) = pipe.AllocEventID<HardEvent::V_S>(); y(1) = GetTPipePtr()->FetchEventID(HardEvent::V_S);
    pipe.ReleaseEventID<HardEvent::V_S>(0); y(2) = pipe.FetchEventID<HardEvent::V_S>();""": [0, 1, 0],
    """ListTensorDesc list(arguments[3]); TensorDesc<float> desc; uint64_t shape[2]; desc.SetShapeAddr(shape);
    list.GetDesc(desc, 1); y(0) = list.GetSize(); y(1) = desc.GetDim(); y(2) = desc.GetShape(1);
    y(3) = desc.GetDataObj().GetValue(5); y(4) = list.GetDataPtr<float>(0)[63];""": [2, 2, 3, -6, 64],
    "y(0) = GetUserWorkspace(nullptr) - GetSysWorkSpacePtr(); y(1) = arguments[2] == GetUserWorkspace(nullptr);": [
        1024,
        1,
    ],
}
THREE_CORES = {
    atomic("Add", 1): 1 + X[:4] + X[8:12] + X[16:20],
    atomic("Max", 18): [18, 18, 19, 20],
    atomic("Min", 3): [1, 2, 3, 3],
    """Load(a); DataCopy(work[8 * block], a[8 * block], 8); SyncAll();
    DataCopy(b, work[8 * ((block + 1) % GetBlockNum())], 8); All(); DataCopyPad(y[block], b, Bytes(4));""": [9, 17, 1],
    """if (block == 2) return;
    auto flags = work[64].ReinterpretCast<int32_t>(); for (int i = 0; i < 8; ++i) flags(8 * block + i) = 0;
    if (block == 1) work.SetValue(0, 5);
    SyncAll(flags, b.ReinterpretCast<int32_t>(), 2); if (block == 0) y(0) = work.GetValue(0);""": [5],
}
CASES = [
    *((Kernel(body, len(y)), y) for body, y in ONE_CORE.items()),
    *((Kernel(body, len(y), 3, "--batch"), y) for body, y in THREE_CORES.items()),
    (Kernel(PIPELINE, 64, 2), 2 * X),
]

NARROW = """
#include "standin/device_types.h"
#include "standin/tensor_files.h"
template <typename T>
void Convert(const char* rounded, const char* widened)
{
    size_t size;
    auto* values = reinterpret_cast<float*>(standin::Load("floats", size));
    T* narrow = new T[size / 4];
    for (size_t i = 0; i < size / 4; ++i) narrow[i] = values[i];
    standin::Save(rounded, narrow, size / 2);
    for (size_t i = 0; i < 65536; ++i) values[i] = T::FromBits(i);
    standin::Save(widened, values, 4 * 65536);
}
int main() { Convert<half>("float16", "from_float16"); Convert<bfloat16_t>("bfloat16", "from_bfloat16"); }
"""


@pytest.fixture(scope="module")
def launch(toolchain):
    return Launcher(toolchain, [kernel for kernel, _ in CASES])


@pytest.mark.parametrize(("kernel", "y"), CASES, ids=range(len(CASES)))
def test_a_kernel_gives(launch, kernel, y):
    launched = launch(kernel)
    assert launched.faults == []
    np.testing.assert_array_equal(launched.y, y)


def test_costs_are_counted_over_all_cores(launch):
    assert launch(Kernel(PIPELINE, 64, 2)).counts == {
        "gm_read_bytes": 256,
        "gm_written_bytes": 256,
        "vector_calls": 8,
        "vector_elements": 64,
        "cores": 2,
        "ub_bytes": 5 * 256,
    }


def test_narrow_floats_convert_as_numpys_do(toolchain):
    # Every float whose last 12 bits are these: that holds each tie, and its neighbours.
    bits = (np.arange(1 << 20, dtype="uint32")[:, None] << 12 | np.uint32([0, 1, 0xFFF])).ravel()
    floats, folder = bits.view("float32"), toolchain.folder()
    floats.tofile(folder / "floats")
    program = Program(
        {"main.cpp": NARROW}, ["main.cpp"], ["-D__NPU_ARCH__=2201"], stand_in_folders("device"), False, ()
    )
    assert toolchain.run(toolchain.build(program), [], folder).ok
    for dtype in map(np.dtype, (np.float16, ml_dtypes.bfloat16)):
        with np.errstate(all="ignore"):
            rounded = np.fromfile(folder / dtype.name, dtype).astype("float32")
            np.testing.assert_array_equal(rounded, floats.astype(dtype).astype("float32"))
            every = np.arange(1 << 16, dtype="uint16").view(dtype).astype("float32")
        np.testing.assert_array_equal(np.fromfile(folder / f"from_{dtype.name}", "float32"), every)
