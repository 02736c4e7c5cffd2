"""What SIMT threads do: they find places without dividing."""

import random

import numpy as np
import pytest

from opgen.codegen import support
from opgen.kernels.dividers import divider
from opgen.native.kernels.programs import device_program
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
