"""What SIMT threads do: they find places without dividing, and gather tiles for vector calls."""

import random

import numpy as np
import pytest

from opgen.codegen import support
from opgen.kernels.dividers import divider
from opgen.native.kernels.programs import device_program
from tests.support.checkout import SPECS
from tests.support.kernels import Built

DIVIDE = """
#include <cinttypes>
#include <cstdio>
#include "opgen_v1_dividers.h"
#include "opgen_v1_simt.h"
using namespace opgen_v1;
int main(int, char** argv)
{
    std::FILE* pairs = std::fopen(argv[1], "r");
    for (int64_t place, divisor, made[2]; std::fscanf(pairs, "%" SCNd64 "%" SCNd64, &place, &divisor) == 2;) {
        SetDivider(made, divisor);
        std::printf("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64, made[0], made[1], Quotient(place, made),
                    Remainder(place, divisor, made));
        if (const auto narrow = static_cast<int32_t>(place); place <= INT32_MAX && divisor <= INT32_MAX) {
            std::printf(" %d %d", Quotient(narrow, made), Remainder(narrow, divisor, made));
        }
        std::puts("");
    }
    return std::fclose(pairs);
}
"""


def edge_pairs(bits):
    """A multiplier that is too large fails first just below the last multiple, and one too small at a multiple."""
    limit, generator = 2**bits - 1, random.Random(bits)
    divisors = {2**power + step for power in range(bits + 1) for step in (-1, 0, 1)} | {*range(1, 20), 641}
    divisors |= {generator.getrandbits(length) for length in range(2, bits + 1) for _ in range(3)}
    for divisor in sorted(each for each in divisors if 0 < each <= limit):
        last = limit - limit % divisor
        yield from ((place, divisor) for place in (0, divisor - 1, divisor, last - 1, last, limit))


def test_multipliers_divide_exactly_at_the_edges(toolchain):
    pairs, folder = [*edge_pairs(31), *edge_pairs(63)], toolchain.folder()
    (folder / "pairs").write_text("".join(f"{place} {divisor}\n" for place, divisor in pairs))
    files = {support.file_name(name): support.header_text(name) for name in support.with_includes(["dividers", "simt"])}
    program = toolchain.build(device_program({"main.cpp": DIVIDE, **files}, ["main.cpp"], 3510))
    finished = toolchain.run(program, ["pairs"], folder)
    assert finished.ok, finished.output
    for (place, divisor), line in zip(pairs, finished.output.splitlines(), strict=True):
        widths = 2 if max(place, divisor) < 2**31 else 1
        assert tuple(map(int, line.split())) == divider(divisor) + divmod(place, divisor) * widths, (place, divisor)


OUTER_SUM = """
op: Sample
inputs: {a: {dtype: int32}, b: {dtype: int32}, at: {dtype: [int64, uint32]}}
checks: [a.rank == 3, b.rank == 2, at.rank == 1]
outputs:
  y: {dtype: int32, shape: 'a.shape[:1] + at.shape + b.shape[1:]', value: 'take(a - b, at, 1) + a'}
socs: [ascend950]
kernel: simt
"""


@pytest.fixture(scope="module")
def outer_sum(toolchain):
    return Built(OUTER_SUM, "ascend950", toolchain)


@pytest.mark.parametrize(("outer", "size", "inner"), [(3, 5, 7), (1, 4, 1), (2_003, 357_000, 3), (3_001, 500_009, 3)])
def test_places_are_right_below_and_beyond_2_to_the_31(outer_sum, outer, size, inner):
    """The table is a broadcast, so it takes no memory. The last two have 0.999 and 2.1 times 2^31 elements."""
    generator = np.random.default_rng(size)
    a, b = (generator.integers(-9999, 9999, shape, np.int32) for shape in ((outer, 1, 1), (size, inner)))
    for at, good in ((np.int64([0, -1, -size, 2**32 + 1]), [0, -1, 0]), (np.uint32([2, size - 1, 2**32 - 1]), [2, -1])):
        taken = np.concatenate([a - b[good], np.zeros((outer, 1, inner), np.int32)], 1)
        np.testing.assert_array_equal(outer_sum(a=a, b=b, at=at)["y"], taken + a, strict=True)


def taken(table, at, axis):
    """As `np.take`, but with zeros for an index that is out of range."""
    size = table.shape[axis]
    padded = np.concatenate([table, np.zeros_like(table.take([0], axis))], axis)
    return padded.take(np.where((at >= -size) & (at < size), at % size, size), axis)


def test_gather_adds_gathers_into_ub_and_adds_with_vector_calls(toolchain):
    text = (SPECS / "gather_adds.yaml").read_text() + "rows: [{T: float32, indices: int32}]\n"
    built, generator = Built(text, "ascend950", toolchain), np.random.default_rng(5)
    x = generator.random(100_000, np.float32)
    for count, cores, most_calls in ((3, None, 2), (8_192, None, 16), (150_001, 1, 30)):
        indices = generator.integers(-110_000, 110_000, count, np.int32)
        launched = built.launch({"addend": 0.5}, cores, x=x, indices=indices)
        np.testing.assert_array_equal(launched.outputs["y"], taken(x, indices, 0) + 0.5, strict=True)
        assert 0 < launched.costs["vector_calls"] <= most_calls
        assert launched.costs["ub_bytes"] == launched.tiling.local_memory <= (256 - 8 - 32) * 1024
    assert built(x=x[:0], indices=indices[:2])["y"].tolist() == [1, 1]
    assert built(x=x, indices=indices[:0])["y"].shape == (0,)


TAKES = """
op: Sample
types: {T: [int8, float16, int64]}
inputs: {x: {dtype: T}, at: {dtype: int64}, w: {dtype: T}}
attrs: {axis: {type: int}, step: {type: bool}}
let:
  part: take(x[..., ::2], at, axis) if step else take(x, at, axis)
outputs:
  y: {dtype: T, shape: w.shape, value: 'where(w > 0, part, w)'}
socs: [ascend950]
kernel: vector
"""


@pytest.mark.parametrize("dtype", [np.int8, np.float16, np.int64])
def test_threads_gather_along_any_axis(toolchain, dtype):
    built = Built(TAKES.replace("int8, float16, int64", dtype.__name__), "ascend950", toolchain)
    generator = np.random.default_rng(6)
    for shape, count, axis, step, front in [
        *(((7, 50), (33,), 1, False, ()), ((3, 9, 5), (2, 4), 1, False, ()), ((9, 1_301), (5,), 0, False, ())),
        *(((9, 1_301), (5,), 0, True, ()), ((50,), (70,), 0, False, (3,)), ((50,), (6, 1), 0, False, (2,))),
        ((40, 11), (1_001,), -1, True, ()),
    ]:
        x, at = generator.integers(-128, 128, shape).astype(dtype), generator.integers(-12, 12, count)
        part = taken(x[..., ::2] if step else x, at, axis)
        w = generator.integers(-1, 9, (*front, *part.shape[:-1], 40 if count[-1] == 1 else part.shape[-1])).astype(
            dtype
        )
        actual = built.launch({"axis": axis, "step": step}, 2, x=x, at=at, w=w).outputs["y"]
        np.testing.assert_array_equal(actual, np.where(w > 0, part, w), strict=True)


def test_what_threads_gather_is_reduced(toolchain):
    text = """
    op: Sample
    inputs: {x: {dtype: float32}, at: {dtype: int32}}
    attrs: {axis: {type: int}}
    checks: [x.rank == 1, at.rank == 2]
    outputs:
      y: {dtype: float32, shape: 'reduce(at.shape, axis, False)', value: 'sum(take(x, at), axis)'}
    socs: [ascend950]
    """
    built, x = Built(text, "ascend950", toolchain), np.arange(100, dtype=np.float32)
    for shape, axis in (((301, 5), 1), ((301, 5), 0), ((2, 40_009), 1)):
        at = np.random.default_rng(shape).integers(-110, 110, shape, np.int32)
        np.testing.assert_array_equal(built({"axis": axis}, x=x, at=at)["y"], taken(x, at, 0).sum(axis))


WRITE_UB = """
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "standin/device_main.h"
using namespace AscendC;
void Write(uint8_t* local) { local[threadIdx.y * blockDim.x + threadIdx.x] = 0xFF; }
template <int LINES, bool WAITS>
void Run(uint8_t** addresses)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 64);
    GlobalTensor<uint8_t> global;
    global.SetGlobalBuffer(addresses[0]);
    asc_vf_call<Write>(dim3(32, LINES), (uint8_t*)buffer.Get<uint8_t>().GetPhyAddr());
    if (WAITS) {
        SetFlag<HardEvent::V_MTE3>(0);
        WaitFlag<HardEvent::V_MTE3>(0);
    }
    DataCopy(global, buffer.Get<uint8_t>(), 64);
}
const standin::Entry ENTRIES[] = {Run<2, true>, Run<2, false>, Run<1, true>};
int main(int argc, char** argv) { return standin::Main(argc, argv, ENTRIES); }
"""


def test_the_stand_in_sees_what_threads_write_to_ub(toolchain):
    program = toolchain.build(device_program({"main.cpp": WRITE_UB}, ["main.cpp"], 3510))

    def run(entry):
        folder = toolchain.folder()
        (folder / "inout.data").write_bytes(bytes(64))
        return toolchain.run(program, [str(entry), "1", "1024", "inout.data"], folder)

    assert run(0).ok
    assert "V_MTE3" in run(1).output
    assert "nothing wrote" in run(2).output
