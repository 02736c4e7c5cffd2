"""Running specs on arrays."""

import textwrap

import numpy as np

import opgen
from tests.support.checkout import SPECS


def shipped(name):
    return opgen.load(SPECS / f"{name}.yaml")


def write_spec(folder, text, reference=None):
    path = folder / "spec.yaml"
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    if reference:
        (folder / "ref.py").write_text(textwrap.dedent(reference).lstrip("\n"), encoding="utf-8")
    return path


def assert_same_bits(actual, expected):
    expected = np.asarray(expected)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes(), f"{actual} != {expected}"
