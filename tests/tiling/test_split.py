import random
from dataclasses import replace

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.platforms import platform_of
from opgen.infer.calls import Call, CallError, TensorDesc
from opgen.tiling.compute import tile
from opgen.tiling.split import Split, split_elements

CONVERT = """
op: Convert
inputs:
  x: {dtype: [int8, float16, float32, int64, complex128]}
outputs:
  y: {dtype: [int8, bfloat16, double], shape: x.shape}
socs: [ascend910b]
tiling: {split: elementwise, ub_scratch: 5}
"""


def tiles(split):
    """The core, first element and length of each piece that a kernel works on."""
    for core in range(split.cores):
        first = core * split.per_core
        end = first + (split.last_core if core == split.cores - 1 else split.per_core)
        step = split.per_tile or split.per_core
        for start in range(first, end, step):
            yield core, start, min(step, end - start)


def _random_total(rng):
    near = rng.choice([256, 512, 512 * 48, 512 * 72, rng.randint(1, 3_000_000)])
    return max(near * rng.choice([1, 1, 2, 7]) + rng.choice([-1, 0, 1]), 1)


def _assert_covers_once(split, total, cores):
    reached, used = 0, []
    for core, start, count in tiles(split):
        assert (start, count > 0) == (reached, True)
        if core not in used:
            used.append(core)
            assert start % 512 == 0
        reached += count
    assert reached == total
    assert used == list(range(split.cores))
    assert split.cores <= cores


def _buffer_bytes(dtypes, elements):
    """Each buffer rounded up to UB's 32-byte blocks: two for each port, and float32 for the narrow floats."""
    widths = [DTYPES[dtype].bits // 8 for dtype in dtypes] * 2 + [4 for dtype in dtypes if "float16" in dtype] + [5]
    return sum(-(-elements * width // 32) * 32 for width in widths)


def test_every_elementwise_split_covers_each_element_once_and_fits_ub(load):
    op = load(CONVERT)
    rng = random.Random(20)
    for _ in range(1500):
        total, row = _random_total(rng), rng.choice(op.rows)
        platform = replace(platform_of("ascend910b"), cores=rng.randint(1, 96), ub_size=rng.randint(30_000, 300_000))
        call = Call({"x": TensorDesc((total,), row["x"])}, output_dtypes={"y": row["y"]})

        split = tile(op, "ascend910b", call, platform=platform).split

        _assert_covers_once(split, total, platform.cores)
        assert all(start * 8 % 256 == 0 and count <= split.per_tile for _, start, count in tiles(split))
        assert _buffer_bytes([row["x"], row["y"]], split.per_tile) <= platform.ub_size - 256
        is_one_tile = split.per_tile >= split.per_core
        assert is_one_tile or _buffer_bytes([row["x"], row["y"]], split.per_tile + 256) > platform.ub_size - 256


def test_every_plain_split_covers_each_element_once():
    rng = random.Random(21)
    for _ in range(1500):
        total, cores = rng.choice([_random_total(rng), rng.randint(1, 2**63 - 1), 2**63 - 1]), rng.randint(1, 96)
        split = split_elements(total, cores)
        _assert_covers_once(split, total, cores)
        assert split.per_core < 2**63
        assert split.per_core < total / cores + 1024


def test_an_empty_tensor_has_no_tiles():
    assert list(tiles(split_elements(0, 48, 1024))) == []


def test_a_known_split():
    # 1954 chunks of 512 over 48 cores are 41 each, and the 48th core gets what is left.
    assert split_elements(1_000_003, 48, 8192) == Split(1_000_003, 48, 20_992, 1_000_003 - 47 * 20_992, 8192)


def test_a_ub_too_small_for_one_tile_refuses_the_call(load):
    platform = replace(platform_of("ascend910b"), ub_size=2000)
    with pytest.raises(CallError, match="does not fit 1744 bytes of UB"):
        tile(load(CONVERT), "ascend910b", Call({"x": TensorDesc((8,), "int64")}), platform=platform)
