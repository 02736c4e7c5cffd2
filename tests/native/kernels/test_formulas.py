"""Random formulas at random sizes, against the reference. OPGEN_FORMULAS=500 runs that many in place of a few."""

import os
import random

import numpy as np
import pytest

from opgen.kernels.plan import kernels_of
from tests.support.kernels import Built, job_of
from tests.support.random_formulas import OUTPUTS, random_call, random_spec

pytestmark = pytest.mark.slow

CALLS = 8


@pytest.mark.parametrize("seed", range(int(os.environ.get("OPGEN_FORMULAS", 8)) // OUTPUTS))
def test_a_random_formula_agrees_with_the_reference(seed, toolchain):
    text = random_spec(seed)
    op = job_of(text).op
    assert not kernels_of(op).obstacles, text
    built, rng = Built(text, op.socs[0].name, toolchain), random.Random(seed)
    for _ in range(CALLS):
        arrays, attrs, cores = random_call(op, rng)
        about = f"{text}\n{attrs} on {cores} cores, { ({name: each.shape for name, each in arrays.items()}) }"
        actual = built.launch(attrs, cores, **arrays).outputs
        for name, expected in built.reference(attrs, **arrays).items():
            assert actual[name].shape == expected.shape, about
            scale = 0 if expected.dtype == np.int64 else 2e-5 * max(np.abs(expected).max(initial=0), 1)
            np.testing.assert_allclose(actual[name], expected, rtol=0, atol=scale, err_msg=f"{name} of {about}")
