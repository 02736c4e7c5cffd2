"""Each fault that the chip would hide is reported, with its line, and a sound kernel that comes close is not."""

from dataclasses import replace

import pytest

from tests.support.launches import Kernel, Launcher

HERE = "// here"


def at(before, line, after="", **launch):
    return Kernel(f"{before}\n{line} {HERE}\n{after}", **launch)


TAIL = "DataCopy(a, x[60], 8); All();"
ZEROED = "Duplicate(a, 0.0f, 64); All();"
SHARED = "Load(a); DataCopy(work[8 * block], a, 8); All();"
TAKE = "auto t = in.AllocTensor<float>();"
FLAGS = "auto flags = work.ReinterpretCast<int32_t>(); auto scratch = b.ReinterpretCast<int32_t>();"

# Each kernel, and a part of its message. The first fault of the kind is the one that counts.
FAULTS = {
    "unwritten-read": {
        "computed on": (at("Load(a);", "Add(a, a, b, 8);", "Store(a, 8);", size=8), "decides byte 0 of `y`"),
        "after a harmless one": (
            at("Load(a); Abs(a[8], b, 8); All();", "Add(a, a, b, 8);", "All(); Abs(a[8], b, 8); Store(a, 8);", size=8),
            "Add reads bytes of UB that nothing wrote",
        ),
        "copied out": (at("Duplicate(a, 1.0f, 7); All();", "DataCopy(y, a, 8);", size=8), "byte 28 of `y`"),
        "in a condition": (at("", "y.SetValue(0, a.GetValue(3) > 5 ? 1 : 2);", size=1), "GetValue reads"),
        "as an index": (at("", "int i = a.ReinterpretCast<int>().GetValue(0);", "x.GetValue(i);"), "kernel fails"),
        "padding with no value": (
            at("DataCopyPad(a, x, Bytes(8), {false, 0, 1, 0}); All();", "DataCopy(y, a, 8);", size=8),
            "byte 8 of `y`",
        ),
        "workspace": (at("", "DataCopy(a, work, 8);", "Store(a, 8);", size=8), "`workspace` that nothing wrote"),
        "atomic sum": (at("Load(a); SetAtomicAdd<float>();", "DataCopy(y, a, 8);", size=8), "combines atomically"),
    },
    "out-of-bounds": {
        "past a buffer": (at("", "Duplicate(a[8], 0.0f, 57);"), "228 bytes of a tensor in UB that has 224"),
        "over the next buffer": (at("Load(b);", "Duplicate(a, 7.0f, 72);", "Store(b, 9);", size=9), "writes 288 bytes"),
        "by a stride": (at("", "DataCopy(a, x, {2, 1, 0, 7});"), "in UB that has 0"),
        "element of UB": (at("", "a.SetValue(64, 1);"), "SetValue writes 4 bytes"),
        "no buffer": (at("LocalTensor<float> t;", "Duplicate(t, 0.0f, 8);"), "has no buffer"),
        "past an input": (at("", "DataCopy(a, x[16], 64);"), "bytes 64 to 319 of `x`, which has 256"),
        "past the room after an output": (at("Load(a);", "DataCopy(y, a, 24);", size=5), "bytes 0 to 95 of `y`"),
        "past a buffer, into the next": (
            at(f"{TAKE} Load(a); Load(b);", "Abs(t, a[8], 64);", "Store(t, 57);", size=57),
            "256 bytes of a tensor in UB that has 224, and that decides byte 224",
        ),
        "past a buffer, by repeats": (
            at("Load(b);", "Abs(a, b, 8, 2, {1, 1, 1, 8});", "Store(a, 9);", size=9),
            "288 bytes of a tensor in UB that has 256, and that decides byte 32",
        ),
        "past the end of UB": (at("", "Abs(b, a[2048], 8);"), "reads 32 bytes of a tensor in UB that has 0"),
        "before an input": (at("", "DataCopy(a, x[-8], 8);"), "bytes -32 to -1 of `x`"),
        "a tail that counts": (at("", TAIL, "Store(a, 5);", size=5), "16 bytes past the end of `x`, and that decides"),
        "past an output": (at("Load(a);", "DataCopyPad(y, a, Bytes(24));", size=5), "bytes 0 to 23 of `y`"),
        "element of GM": (at("", "x.GetValue(64);"), "bytes 256 to 259"),
        "past the workspace": (at("", "work.SetValue(128, 0);"), "`workspace`, which has 512"),
        "null": (at("x.SetGlobalBuffer(nullptr);", "DataCopy(a, x, 8);"), "null pointer"),
        "past a list": (at("", "ListTensorDesc(arguments[3]).GetDataPtr<float>(2);"), "tensor 2 of a list of 2"),
        "past UB": (at("", "pipe.InitBuffer(first, 7000);", "first.Get<float>()(0);"), "8288 bytes, but UB has 8192"),
        "past a pool": (
            at("TBufPool<TPosition::VECCALC> pool; pipe.InitBufPool(pool, 64);", "pool.InitBuffer(first, 65);"),
            "96 bytes, but their pool has 64",
        ),
    },
    "misaligned": {
        "in UB": (at("", "DataCopy(a[1], x, 8);"), "4 bytes past"),
        "in GM": (at("x.SetGlobalBuffer((float*)(arguments[0] + 2));", "DataCopy(a, x, 8);"), "not 4-byte aligned"),
        "a count": (at("Load(a);", "DataCopy(y, a, 10);", size=10), "leaves out the last 8"),
    },
    "pipe-race": {
        "in, then vector": (at("DataCopy(a, x, 8);", "Abs(b, a, 8);"), "DataCopy at body:1 may still be writing"),
        "vector, then out": (at("Duplicate(a, 1.0f, 8);", "DataCopy(y, a, 8);", size=8), "V_MTE3"),
        "the wrong event": (at("DataCopy(a, x, 8); Sync<HardEvent::V_MTE2>();", "Abs(b, a, 8);"), "MTE2_V"),
        "set too early": (
            at("SetFlag<HardEvent::MTE2_V>(0); DataCopy(a, x, 8); WaitFlag<HardEvent::MTE2_V>(0);", "Abs(b, a, 8);"),
            "MTE2_V",
        ),
        "loaded too early": (at("Load(a); Abs(b, a, 8);", "DataCopy(a, x, 8);"), "may still be reading"),
        "computed too early": (at("Load(a); DataCopy(y, a, 8);", "Abs(a, a, 8);", size=8), "MTE3_V"),
        "the wrong queue": (
            at(f"{TAKE} DataCopy(t, x, 8); in.EnQue(t); t = in.DeQue<float>();", "DataCopy(y, t, 8);", size=8),
            "MTE2_MTE3",
        ),
        "two loads": (at("DataCopy(a, x, 8);", "DataCopy(a, x[8], 8);"), "PipeBarrier<PIPE_MTE2>"),
        "two stores": (at("Load(a); DataCopy(y, a, 8);", "DataCopy(y, a[8], 8);", size=8), "PipeBarrier<PIPE_MTE3>"),
        "through GM": (at("Load(a); DataCopy(work, a, 8);", "DataCopy(b, work, 8);"), "MTE3_MTE2"),
        "vector, then vector": (at("Duplicate(a, 1.0f, 8);", "Abs(b, a, 8);"), "PipeBarrier<PIPE_V>"),
        "vector, then scalar": (at("Duplicate(a, 1.0f, 8);", "a.GetValue(0);"), "V_S"),
        "scalar, then out": (at("a.SetValue(0, 1);", "DataCopyPad(y, a, Bytes(4));", size=1), "S_MTE3"),
        "despite auto sync": (at("DataCopy(a, x, 8);", "Abs(b, a, 8);", options="--auto-sync"), "MTE2_V"),
    },
    "core-race": {
        "one element": (at("Load(a);", "DataCopy(y[7 * block], a, 8);", size=15, blocks=2), "byte 28 of `y`"),
        "one cache line": (at("", "y.SetValue(block, 1);", size=2, blocks=2), "cache line"),
        "zeroing and adding": (
            at(f"{ZEROED} if (block == 0) Store(a, 8); SetAtomicAdd<float>();", "DataCopy(y, a, 8);", size=8, blocks=2),
            "block 0 writes too",
        ),
        "a read": (
            at(SHARED, "if (block == 1) DataCopy(b, work, 8);", "if (block == 1) Store(b, 8);", size=8, blocks=2),
            "which block 0 writes",
        ),
    },
    "unwritten-output": {
        "a tail": (at("Load(a);", "DataCopy(y, a, 8);", size=10), "8 of the 40 bytes of `y`"),
        "a gap": (at("Load(a);", "DataCopy(y, a, {2, 1, 0, 1});", size=24), "from byte 32"),
        "everything": (at("", "DataCopy(a, x, 8);", size=2), "8 of the 8 bytes"),
    },
    "event-ids": {
        "allocated": (at("", "for (int i = 0; i < 9; ++i) pipe.AllocEventID<HardEvent::V_S>();"), "all 8 IDs"),
        "numbered": (at("", "SetFlag<HardEvent::V_S>(8);"), "event ID 8"),
        "in queues": (
            at("TQue<TPosition::VECIN, 1> q;", "pipe.InitBuffer(q, 7, 32);", f"{TAKE} q.AllocTensor<float>();"),
            "9 buffers",
        ),
    },
    "schedule": {"no batch": (at("", "SyncAll();", blocks=2), "SetScheduleMode(1)")},
    "hang": {
        "no set": (at("SetFlag<HardEvent::V_S>(1);", "WaitFlag<HardEvent::V_S>(0);"), "V_S 0, which nothing has set"),
        "two sets": (at("SetFlag<HardEvent::V_S>(0);", "SetFlag<HardEvent::V_S>(0);"), "line 1 set it"),
        "no wait": (at("", "SetFlag<HardEvent::V_S>(0);"), "nothing waits"),
        "a queue's ID": (at(f"{TAKE} in.EnQue(t);", "SetFlag<HardEvent::MTE2_V>(EVENT_ID0);"), "set again"),
        "an empty queue": (at("", "in.DeQue<float>();"), "queue empty"),
        "no free buffer": (at("out.AllocTensor<float>();", "out.AllocTensor<float>();"), "no free buffer"),
        "a core that left": (at("if (block == 1) return;", "SyncAll();", blocks=3, options="--batch"), "block 1"),
        "too many blocks": (at("", "SyncAll();", blocks=3, options="--batch --cores=2"), "only 2 can run"),
        "flags not zeroed": (at(FLAGS, "SyncAll(flags, scratch);", blocks=2, options="--batch"), "zero first"),
        "a loop": (at("", "while (x.GetValue(0) > 0) {}", options="--seconds=1"), "not ended after 1 s"),
    },
    "limit": {"an assertion": (at("", 'ascendc_assert(block == 1, "why");'), "`block == 1` failed")},
    "crash": {"a raw pointer": (at("", "x.GetValue(0);", "x.GetPhyAddr()[1 << 20] = 0;"), "its latest call")},
}
CASES = {f"{kind}: {name}": (kind, *case) for kind, cases in FAULTS.items() for name, case in cases.items()}

SOUND = {
    "padding is computed on": Kernel("Duplicate(a, 1.0f, 5); All(); Exp(b, a, 64); Store(b, 5);", 5),
    "padding is read and dropped": Kernel("float v = a.GetValue(9); b.SetValue(1, v); y.SetValue(0, 1);", 1),
    "padding is stored, then replaced": Kernel("Store(b, 8); Load(a); Store(a, 8);", 8),
    "a tail is read as a block": Kernel(f"{TAIL} Store(a, 4);", 4),
    "a tail is written as a block": Kernel("Load(a); DataCopy(y, a, 8);", 5),
    "a copy fills the room that CANN allocates": Kernel("Load(a); DataCopy(y, a, 16);", 5),
    "what lies past a buffer is read and dropped": Kernel("Load(b); Abs(a, b[8], 64); Store(a, 56);", 56),
    "an exact copy writes a tail as a block": Kernel("Load(a); Store(a, 8);", 5),
    "a buffer that does not fit is not used": Kernel("pipe.InitBuffer(first, 7000); Load(a);"),
    "a count is rounded up by adding": Kernel("Load(a); DataCopy(y, a, 5 + 7);", 5),
    "a raw pointer writes the rubbish's own bits": Kernel("reinterpret_cast<int*>(arguments[1])[0] = -1;", 1),
    "a raw pointer writes UB": Kernel("*reinterpret_cast<float*>(a.GetPhyAddr()) = 2; a(1) = 3; Store(a, 2);", 2),
    "two pipes use two halves": Kernel("Load(a); DataCopy(a[32], x, 32); Abs(a, a, 32);"),
    "order passes through a third pipe": Kernel(
        "DataCopy(a, x, 8); Sync<HardEvent::MTE2_V>(); Sync<HardEvent::V_MTE3>(); DataCopy(y, a, 8);", 8
    ),
    "the scalar pipe has waited": Kernel("DataCopy(a, x, 8); Sync<HardEvent::MTE2_S>(); Abs(b, a, 8);"),
    "the compiler adds events": Kernel(
        "DataCopy(a, x, 8); a.SetValue(0, a.GetValue(1)); Abs(b, a, 8); Abs(a, b, 8); y.SetValue(0, a.GetValue(0));",
        1,
        options="--auto-sync",
    ),
    "IDs are given back": Kernel(
        f"{TAKE} in.FreeTensor(t); in.FreeAllEvent(); TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 8, 32);"
        "for (int i = 0; i < 20; ++i) { t = q.AllocTensor<float>(); q.EnQue(t); q.FreeTensor(q.DeQue<float>()); }"
    ),
    "cores take turns": Kernel(
        "Load(a); if (block == 0) Store(a, 8); SyncAll(); if (block == 1) Store(a[8], 8);", 8, 2, "--batch"
    ),
    "cores write their own cache lines": Kernel("for (int i = 0; i < 16; ++i) y.SetValue(16 * block + i, 1);", 32, 2),
    "another core's bytes are dropped": Kernel(f"{SHARED} DataCopy(b, work, 16); if (block) Store(b[8], 8);", 8, 2),
    "a core polls for another": Kernel(
        "if (block == 1) work.SetValue(0, 7); while (work.GetValue(0) != 7) {} if (!block) y.SetValue(0, 1);", 1, 2
    ),
}


@pytest.fixture(scope="module")
def launch(toolchain):
    return Launcher(toolchain, [*(kernel for _, kernel, _ in CASES.values()), *SOUND.values()])


@pytest.mark.parametrize(("kind", "kernel", "message"), CASES.values(), ids=CASES)
def test_a_fault_is_reported_at_its_line(launch, kind, kernel, message):
    faults = launch(kernel).faults
    found = [(line, text) for each, line, text in faults if each == kind]
    assert found, faults
    assert HERE in kernel.body.splitlines()[found[0][0] - 1], faults
    assert message in found[0][1]


@pytest.mark.parametrize("kernel", SOUND.values(), ids=SOUND)
def test_a_sound_kernel_draws_no_report(launch, kernel):
    assert launch(kernel).faults == []


def test_a_kernel_that_writes_past_a_buffer_goes_on_as_on_the_chip(launch):
    launched = launch(CASES["out-of-bounds: over the next buffer"][1])
    assert [kind for kind, _, _ in launched.faults] == ["out-of-bounds"]
    assert launched.y.tolist() == [*[7] * 8, 9]


def test_one_run_reports_every_fault_that_lets_the_kernel_go_on(launch):
    kernel = replace(CASES["pipe-race: vector, then out"][1], size=16, blocks=2)
    assert [kind for kind, _, _ in launch(kernel).faults] == ["pipe-race", "core-race", "unwritten-output"]
