"""Each family of the stand-in's computing calls gives what NumPy does, and leaves the rest of its destination alone."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pytest
from ml_dtypes import bfloat16

from opgen.native.kernels.programs import device_program

BYTES = 4096
TYPES = {"f2": "half", "f4": "float", "bf": "bfloat16_t"} | {
    f"{kind}{size}": f"{name}{8 * size}_t" for kind, name in (("i", "int"), ("u", "uint")) for size in (1, 2, 4, 8)
}


class Case(NamedTuple):
    """`body` sees the tensors d, a and b, and `expect` writes into the array d what the body should."""

    body: str
    expect: Callable
    dtypes: str = "f4"
    """Of d, a and b. The last one named serves for the rest."""
    span: tuple[float, float] = (-9, 9)
    rtol: float = 0


def first(count, function):
    """The first elements of the destination are a function of the first of each operand."""
    return lambda d, a, b: put(d, function(*(each[:count] for each in (a, b, d)[: function.__code__.co_argcount])))


def put(d, values, at=None):
    values = np.ravel(values)
    d[np.arange(values.size) if at is None else np.ravel(at)] = values


def lanes(chosen, repeats, block_stride=1, repeat_stride=8, per_block=8):
    """The index of each chosen lane of each repeat."""
    chosen = np.array(chosen)
    blocks = np.arange(repeats)[:, None] * repeat_stride + chosen // per_block * block_stride
    return blocks * per_block + chosen % per_block


def bits(truths):
    return np.packbits(truths, bitorder="little")


def truths(array, count):
    return np.unpackbits(array.view("u1"), bitorder="little")[:count].astype(bool)


def wide(array):
    return array.astype("f8")


def with_indices(rows, choose):
    """Each row's extreme, followed by the bits of its index."""
    index = choose(rows, axis=1)
    return np.stack([rows[np.arange(len(rows)), index], index.astype(f"u{rows.itemsize}").view(rows.dtype)], axis=1)


def records(scores, indices, run):
    order = np.argsort(-scores.reshape(-1, run), axis=1, kind="stable") + np.arange(0, scores.size, run)[:, None]
    return np.stack([scores[order], indices.view("f4")[order]], axis=-1)


def toward_zero(values, dtype):
    nearest = values.astype(dtype)
    return np.where(abs(wide(nearest)) > abs(wide(values)), np.nextafter(nearest, dtype(0)), nearest)


def to_odd(values):
    below = toward_zero(values, np.float16)
    return (below.view("u2") | (below != values)).view("f2")


ARITHMETIC = [
    Case("Add(d, a, b, 200);", first(200, lambda a, b: a + b), "f2"),
    Case("Sub(d, a, b, 70);", first(70, lambda a, b: a - b), "i2", (-32768, 32767)),
    Case("Mul(d, a, b, 70);", first(70, lambda a, b: a * b), "i4", (-(2**31), 2**31 - 1)),
    Case("Div(d, a, b, 70);", first(70, lambda a, b: a / b)),
    Case("Max(d, a, b, 70); Mins(d, d, 3, 70);", first(70, lambda a, b: np.minimum(np.maximum(a, b), 3)), "i4"),
    Case("Min(d, a, b, 70); Maxs(d, d, -3, 70);", first(70, lambda a, b: np.maximum(np.minimum(a, b), -3)), "f2"),
    Case("Adds(d, a, 0.1f, 9); Muls(d, d, 3, 9);", first(9, lambda a: (a + np.float32(0.1)) * 3)),
    Case("Abs(d, a, 9); Sqrt(d, d, 9); Ln(d, d, 9);", first(9, lambda a: np.log(wide(np.sqrt(abs(a)))))),
    Case("Exp<float, 0>(d, a, 9);", first(9, lambda a: np.exp(a)), rtol=1e-6),
    Case("Exp(d, a, 9); Rsqrt(d, d, 9); Reciprocal(d, d, 9);", first(9, lambda a: np.exp(a / 2)), rtol=1e-6),
    Case("Relu(d, a, 70);", first(70, lambda a: np.maximum(a, 0)), "i4"),
    Case("LeakyRelu(d, a, 0.5f, 70);", first(70, lambda a: np.maximum(a, a / 2))),
    Case("AddRelu(d, a, b, 70);", first(70, lambda a, b: np.maximum(a + b, 0))),
    Case("SubRelu(d, a, b, 70);", first(70, lambda a, b: np.maximum(a - b, 0)), "i2"),
    Case("Axpy(d, a, 3, 70);", first(70, lambda a, b, d: wide(a) * 3 + d), "f4 f2"),
    Case("MulAddDst(d, a, b, 70);", first(70, lambda a, b, d: wide(a) * b + d)),
    Case("FusedMulAdd(d, a, b, 70);", first(70, lambda a, b, d: wide(a) * d + b)),
    Case("MulAddRelu(d, a, b, 70);", first(70, lambda a, b, d: np.maximum(wide(a) * d + b, 0))),
    Case("Not(d, a, 20); And(d, d, b, 20); Or(d, d, a, 20);", first(20, lambda a, b: a | b), "u2", (0, 65535)),
    Case("And(d, a, b, 20);", first(10, lambda a, b: a & b), "i4", (-(2**31), 2**31 - 1)),
    Case("ShiftLeft(d, a, 12, 20); ShiftRight(d, d, 3, 20);", first(20, lambda a: a << 12 >> 3), "i2"),
    Case("ShiftRight(d, a, 2, 20, 1, {}, true);", first(20, lambda a: np.floor(a / 4 + 0.5)), "i4"),
    Case("Add(d, a, b, 0);", lambda d, a, b: None),
]

MASKS = [
    Case(
        "Sub(d, a, b, 20, 3, {2, 1, 0, 16, 9, 1});",
        lambda d, a, b: put(d, a[lanes(range(20), 3, 1, 9)] - b[lanes(range(20), 3, 0, 1)], lanes(range(20), 3, 2, 16)),
    ),
    Case(
        "uint64_t mask[] = {0x8001, 6}; Abs(d, a, mask, 2, {});",
        lambda d, a, b: put(d, abs(a[at := lanes([0, 15, 65, 66], 2, per_block=16)]), at),
        "f2",
    ),
    Case(
        "SetVectorMask<float>(3); Muls<float, false>(d, a, 2, MASK_PLACEHOLDER, 2, {}); ResetMask();",
        lambda d, a, b: put(d, a[at := lanes(range(3), 2)] * 2, at),
    ),
    Case(
        "SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(130);"
        "Adds<float, false>(d, a, 1, 0, 1, {1, 2, 8, 16});",
        lambda d, a, b: put(d, a[lanes(range(64), 3, 2, 16).ravel()[:130]] + 1),
    ),
    Case(
        "SetMaskCount(); SetVectorMask<float>(0, 3); Abs(d, a, 1); Abs<float, false>(d, a, 0, 1, {});",
        first(64, lambda a: abs(a)),
    ),
    Case(
        "Max(d, a, d, 64, 4, {1, 1, 1, 0, 8, 0});",
        lambda d, a, b: put(d, np.maximum(a[:256].reshape(4, 64).max(0), d[:64])),
    ),
]

ROUNDINGS = {"RINT": np.rint, "FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc}
ROUNDINGS["ROUND"] = lambda x: np.trunc(x + np.copysign(0.5, x))
CASTS = [
    *(
        Case(
            f"Cast(d, a, RoundMode::CAST_{mode}, 300);",
            lambda d, a, b, whole=whole: put(d, np.clip(whole(wide(a[:300])), -128, 127)),
            "i1 f2",
            (-200, 200),
        )
        for mode, whole in ROUNDINGS.items()
    ),
    Case("Cast(d, a, RoundMode::CAST_NONE, 99);", first(99, lambda a: a), "f2 f4", (-7e4, 7e4)),
    Case("Cast(d, a, RoundMode::CAST_RINT, 99);", first(99, lambda a: a), "bf f4"),
    Case("Cast(d, a, RoundMode::CAST_TRUNC, 99);", first(99, lambda a: toward_zero(a, np.float16)), "f2 f4"),
    Case("Cast(d, a, RoundMode::CAST_ODD, 99);", first(99, lambda a: to_odd(a)), "f2 f4"),
    Case("Cast(d, a, RoundMode::CAST_RINT, 99);", first(99, lambda a: a), "f4 i8", (-(2**62), 2**62)),
    Case(
        "Cast(d, a, RoundMode::CAST_TRUNC, 99);", first(99, lambda a: toward_zero(a, np.float32)), "f4 i4", (-2e9, 2e9)
    ),
    Case("Cast(d, a, RoundMode::CAST_NONE, 99);", first(99, lambda a: a.clip(-32768, 32767)), "i2 i4", (-9e4, 9e4)),
    Case("SetDeqScale(0.25f); Cast(d, a, RoundMode::CAST_NONE, 99);", first(99, lambda a: a / 4), "f2 i4"),
    Case(
        "auto t = b.ReinterpretCast<int4b_t>(); Cast(t, a, RoundMode::CAST_RINT, 300);"
        "Cast(d, t, RoundMode::CAST_NONE, 300);",
        first(300, lambda a: np.rint(a).clip(-8, 7)),
        "f2",
    ),
    Case(
        "Cast(d, a, RoundMode::CAST_NONE, 40, 2, {1, 1, 8, 4});",
        lambda d, a, b: put(d, a[at := lanes(range(40), 2)], at),
        "f4 f2",
    ),
    Case(
        "auto t = a.ReinterpretCast<half>(); Cast(t, a, RoundMode::CAST_NONE, 300); Adds(d, t, 0, 300);",
        first(300, lambda a: a),
        "f2 f4",
    ),
    Case("Duplicate(d, ScalarCast<float, int32_t, RoundMode::CAST_CEIL>(2.5f), 1);", lambda d, a, b: put(d, 3), "i4"),
]

COMPARISONS = [
    Case("Compare(d, a, b, CMPMODE::GE, 256);", lambda d, a, b: put(d, bits(a[:256] >= b[:256])), "u1 f2"),
    Case("CompareScalar(d, a, 2, CMPMODE::EQ, 128);", lambda d, a, b: put(d, bits(a[:128] == 2)), "u1 i4"),
    Case(
        "Compares(d, a, 0, CMPMODE::LT, 1, 2, {1, 1, 8, 16});",
        lambda d, a, b: put(d, bits(a[lanes(range(64), 2, 1, 16)] < 0)),
        "u1 f4",
    ),
    Case(
        "Select(d, b, a, d, SELMODE::VSEL_TENSOR_TENSOR_MODE, 99);",
        lambda d, a, b: put(d, np.where(truths(b, 99), a[:99], d[:99])),
        "f4 f4 u1",
        (0, 255),
    ),
    Case(
        "Select(d, b, a, 7, SELMODE::VSEL_TENSOR_SCALAR_MODE, 9, 2, {});",
        lambda d, a, b: put(d, np.where(truths(b, 128)[at := lanes(range(9), 2)], a[at], 7), at),
        "f4 f4 u1",
        (0, 255),
    ),
    Case(
        "Select(d, b, a, d, SELMODE::VSEL_CMPMASK_SPR, 128);",
        lambda d, a, b: put(d, np.where(np.tile(truths(b, 64), 2), a[:128], d[:128])),
        "f4 f4 u1",
        (0, 255),
    ),
]

FILLS = [
    Case("Duplicate(d, 1.5f, 33);", lambda d, a, b: put(d, [1.5] * 33), "bf"),
    Case("Duplicate(d, 4, 10, 2, 2, 5);", lambda d, a, b: put(d, [4] * 20, lanes(range(10), 2, 2, 5)), "i4"),
    Case("CreateVecIndex(d, -5, 200);", lambda d, a, b: put(d, np.arange(-5, 195)), "i4"),
    Case("ArithProgression(d, 1, 0.5f, 200);", lambda d, a, b: put(d, 1 + np.arange(200) / 2)),
    Case("Brcb(d, a, 3, {1, 8});", lambda d, a, b: put(d, a[:24].repeat(16)), "f2"),
    Case("Copy(d, a, 64, 2, {1, 0, 8, 1});", lambda d, a, b: put(d, a[lanes(range(64), 2, 0, 1)])),
    Case("SetMaskCount(); Copy(d, a, 72, 3, {1, 1, 9, 0});", lambda d, a, b: put(d, np.tile(a[:72], 3))),
    Case(
        "uint32_t to[] = {5, 9}, from[] = {5, 1}; Broadcast<float, 2, 1>(d, a, to, from);",
        first(5, lambda a: a.repeat(9)),
    ),
    Case(
        "uint32_t to[] = {5, 8}, from[] = {1, 8}; BroadCast<float, 2, 0>(d, a, to, from);",
        first(8, lambda a: np.tile(a, 5)),
    ),
]

LISTS = "uint64_t to[16], from[16]; for (int i = 0; i < 16; ++i) {"
LISTS += "to[i] = (uint64_t)d[i * 8].GetPhyAddr(); from[i] = (uint64_t)a[i * 24].GetPhyAddr(); }"
MOVES = [
    Case(
        "ShiftLeft(b, b, 1, 200); Gather(d, a, b, 6, 200);",
        lambda d, a, b: put(d, a[3 + b[:200]]),
        "f2 f2 u4",
        (0, 999),
    ),
    Case("uint64_t n; GatherMask(d, a, 4, false, 0, {1, 2, 8, 0}, n);", first(128, lambda a: a[1::4])),
    Case(
        "uint64_t n; GatherMask(d, a, b, true, 100, {1, 1, 0, 0}, n); d.SetValue(n, -1);",
        lambda d, a, b: put(d, [*a[:100][truths(b, 100)], -1]),
        "f4 f4 u4",
        (0, 2**32 - 1),
    ),
    Case("Transpose(d, a);", first(256, lambda a: a.reshape(16, 16).T), "f2"),
    Case(
        f"{LISTS} TransDataTo5HD<float>(to, from, {{false, false, 3, 16, 1}});",
        first(384, lambda a: a.reshape(16, 24).T),
    ),
]

# The sums are of whole numbers, so that their order does not matter.
WHOLE = "Cast(a, a, RoundMode::CAST_RINT, 1024);"
REDUCTIONS = [
    Case(f"{WHOLE} ReduceSum(d[1], a, b, 999);", lambda d, a, b: put(d, np.rint(a[:999]).sum(), 1)),
    Case(f"{WHOLE} ReduceSum(d, a, b, 9, 3, 2);", lambda d, a, b: put(d, np.rint(a[lanes(range(9), 3, 1, 2)]).sum())),
    Case(
        f"{WHOLE} ReduceSum(a, a, b, 99); Duplicate(d, GetAccVal<float>(), 1);", first(99, lambda a: np.rint(a).sum())
    ),
    Case("ReduceMax(d, a, b, 999, true);", first(999, lambda a: with_indices(a[None], np.argmax)), "f2"),
    Case("ReduceMin(d, a, a, 999);", first(999, lambda a: a.min())),
    Case("PairReduceSum(d, a, 2, 64, 1, 1, 8);", first(128, lambda a: a[::2] + a[1::2])),
    Case("BlockReduceMax(d, a, 1, 20, 1, 1, 8);", first(20, lambda a: [a[:8].max(), a[8:16].max(), a[16:].max()])),
    Case(
        f"{WHOLE} WholeReduceSum(d, a, 24, 5, 2, 1, 3);",
        lambda d, a, b: put(d, np.rint(a[:120]).reshape(5, 24).sum(1), range(0, 10, 2)),
    ),
    Case("WholeReduceMin(d, a, 64, 3, 1, 1, 8);", first(192, lambda a: with_indices(a.reshape(3, 64), np.argmin))),
    Case(
        "ReduceRepeat<ReduceType::MAX>(d, a, 64, 3, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX);",
        first(192, lambda a: a.reshape(3, 64).argmax(1).astype("u4").view("f4")),
    ),
    Case(
        "Duplicate(a, 1, 128); a.SetValue(0, 2048); WholeReduceSum(d, a, 4, 1, 1, 1, 8);",
        lambda d, a, b: put(d, (np.float16(2048) + np.float16(1)) + np.float16(2)),
        "f2",
    ),
    Case(f"{WHOLE} Sum(d, a, {{3, 16, 10}});", first(48, lambda a: np.rint(a).reshape(3, 16)[:, :10].sum(1))),
    Case(f"{WHOLE} Mean(d, a, {{3, 16, 10}});", first(48, lambda a: np.rint(a).reshape(3, 16)[:, :10].mean(1))),
    Case(
        "uint32_t shape[] = {3, 10}; ReduceMax<float, Pattern::Reduce::RA>(d, a, shape, true);",
        first(48, lambda a: a.reshape(3, 16)[:, :10].max(0)),
    ),
]

SORTS = [
    Case("Sort32(d, a, b, 2);", first(64, lambda a, b: records(a, b, 32)), "f4 f4 u4", (0, 99)),
    Case(
        "auto t = a[512]; Sort32(t, a, b, 3); uint16_t n[] = {32, 32, 32, 0};"
        "MrgSort<float>(d, {t, t[64], t[128], t}, {n, false, 7, 1});",
        first(96, lambda a, b: records(a, b, 96)),
        "f4 f4 u4",
        (0, 99),
    ),
    Case(
        "auto t = a[256], u = a[512]; Sort<float, true>(t, a, b, u, 3); Extract(d, b, t, 3);",
        first(96, lambda a: np.sort(a)[::-1]),
        "f4 f4 u4",
        (0, 99),
    ),
]

FUNCTIONS = {
    **{
        name: getattr(np, name.lower())
        for name in ["Tanh", "Sin", "Cos", "Tan", "Sinh", "Cosh", "Log", "Log2", "Log10"]
    },
    **{f"A{name}": getattr(np, f"arc{name}") for name in ["sin", "cos", "tan", "sinh", "tanh"]},
    "Erf": np.vectorize(math.erf),
    "Erfc": np.vectorize(math.erfc),
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "Silu": lambda x: x * (1 + np.tanh(x / 2)) / 2,
    "Gelu": lambda x: x * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3))) / 2,
}
STEPS = {"Floor": np.floor, "Ceil": np.ceil, "Round": np.rint, "Trunc": np.trunc, "Sign": np.sign}
STEPS["Frac"] = lambda x: np.modf(x)[0]
HIGH_LEVEL = [
    *(
        Case(f"{name}(d, a, 70);", lambda d, a, b, f=f: put(d, f(wide(a[:70]))), span=(0.1, 0.9), rtol=2e-6)
        for name, f in FUNCTIONS.items()
    ),
    *(Case(f"{name}(d, a, b, 70);", lambda d, a, b, f=f: put(d, f(a[:70])), "f2 f2 u1") for name, f in STEPS.items()),
    Case("Acosh(d, a);", lambda d, a, b: put(d, np.arccosh(wide(a))), span=(1, 9), rtol=1e-6),
    Case("Power(d, a, b, 70);", first(70, lambda a, b: a**b), "i4", (0, 20)),
    Case("Power(d, 2.0f, a, 70);", first(70, lambda a: 2 ** wide(a)), rtol=1e-6),
    Case("Power(d, a, 3.0f, 70);", first(70, lambda a: wide(a) ** 3), rtol=1e-6),
    Case("Fmod(d, a, b, 70);", first(70, lambda a, b: np.fmod(a, b))),
    Case("Xor(d, a, b, 70);", first(70, lambda a, b: a ^ b), "i2"),
    Case("ClampMax(b, a, 2, 70); ClampMin(d, b, -1, 70);", first(70, lambda a: a.clip(-1, 2))),
    Case("Swish(d, a, 70, 2);", first(70, lambda a: a * (1 + np.tanh(wide(a))) / 2), rtol=1e-6),
]

CASES = [*ARITHMETIC, *MASKS, *CASTS, *COMPARISONS, *FILLS, *MOVES, *REDUCTIONS, *SORTS, *HIGH_LEVEL]

REFUSED = {
    "Add(d, a, b, -8);": "Add is given a count of -8",
    "Abs(d, a, 64, 3, {1, 1, 8, 64});": "Abs",
    "Abs(d[64], d, 64, 2, {});": "Abs's destination overlaps a source",
    "Cast(d, d.ReinterpretCast<half>(), RoundMode::CAST_NONE, 128);": "Cast's destination overlaps a source",
    "Cast(d.ReinterpretCast<half>(), a.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 8);": "has set none",
    "auto t = a.ReinterpretCast<int16_t>(); ShiftLeft(t, t, 17, 8);": "ShiftLeft shifts int16_t by 17 bits",
    "auto t = a.ReinterpretCast<int32_t>(); ReduceSum(t, t, t, 8);": "ReduceSum does not take int32_t on this SoC",
    "auto t = a.ReinterpretCast<bfloat16_t>(); Muls(t, t, 2, 8);": "Muls does not take bfloat16_t on this SoC",
    "auto t = b.ReinterpretCast<uint32_t>(); Duplicate(t, 4096, 8); Gather(d, a, t, 0, 8);": "Gather",
    "WholeReduceSum(d, a, 8, 256, 1, 1, 0);": "WholeReduceSum is given 256 repeats",
    "Sin(d, a, a.ReinterpretCast<uint8_t>(), 64);": "Sin's temporary buffer overlaps an operand",
    "uint32_t to[] = {2, 9}, from[] = {1, 9}; Broadcast<float, 2, 0>(d, a, to, from);": "not a multiple of 32 bytes",
}

KERNEL = """
#include "kernel_operator.h"
#include "standin/device_main.h"
using namespace AscendC;

using Bytes = LocalTensor<uint8_t>;
#define CASE(D, A, B, ...) [](Bytes* ub) { \\
    auto d = ub[0].ReinterpretCast<D>(); auto a = ub[1].ReinterpretCast<A>(); auto b = ub[2].ReinterpretCast<B>(); \\
    __VA_ARGS__ },
void (*const BODIES[])(Bytes*) = {
CASES
};

void Run(uint8_t** arguments)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[3];
    GlobalTensor<uint8_t> gm;
    Bytes ub[3];
    gm.SetGlobalBuffer(arguments[1]);
    for (int i = 0; i < 3; ++i) {
        pipe.InitBuffer(buffers[i], 4096);
        ub[i] = buffers[i].Get<uint8_t>();
        DataCopy(ub[i], gm[i * 4096], 4096);
    }
    PipeBarrier<PIPE_ALL>();
    BODIES[arguments[0][0]](ub);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, ub[0], 4096);
}

int main(int argc, char** argv)
{
    const standin::Entry entry = Run;
    return standin::Main(argc, argv, &entry);
}
"""


def dtypes_of(case):
    named = case.dtypes.split()
    return named + named[-1:] * (3 - len(named))


@pytest.fixture(scope="module")
def launch(toolchain):
    cases = [*CASES, *(Case(body, None) for body in REFUSED)]
    lines = [f"CASE({', '.join(TYPES[dtype] for dtype in dtypes_of(case))}, {case.body})" for case in cases]
    files = {"main.cpp": KERNEL.replace("CASES", "\n".join(lines))}
    executable = toolchain.build(device_program(files, ["main.cpp"], 2201, sanitize=False))

    def launch(case, data):
        folder = toolchain.folder()
        (folder / "which").write_bytes(bytes([cases.index(case)]))
        (folder / "inout").write_bytes(data)
        finished = toolchain.run(executable, ["--auto-sync", "0", "1", "32768", "which", "inout"], folder)
        return finished, (folder / "inout").read_bytes()[:BYTES]

    return launch


def drawn(random, name, span):
    dtype = np.dtype(bfloat16 if name == "bf" else name)
    count = BYTES // dtype.itemsize
    numbers = random.integers(*map(int, span), count) if dtype.kind in "iu" else random.uniform(*span, count)
    return numbers.astype(dtype)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.body)
def test_a_call_gives_what_numpy_does(launch, case):
    random = np.random.default_rng(0)
    with np.errstate(over="ignore"):
        d, a, b = (drawn(random, dtype, case.span) for dtype in dtypes_of(case))
        finished, result = launch(case, d.tobytes() + a.tobytes() + b.tobytes())
        case.expect(d, a, b)
    assert finished.ok, finished.output
    np.testing.assert_allclose(wide(np.frombuffer(result, d.dtype)), wide(d), rtol=case.rtol)


@pytest.mark.parametrize(("body", "message"), REFUSED.items())
def test_a_call_that_breaks_a_limit_fails(launch, body, message):
    finished, _ = launch(Case(body, None), bytes(3 * BYTES))
    assert not finished.ok
    assert message in finished.output
