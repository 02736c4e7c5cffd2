import itertools
from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from opgen import TensorDesc
from opgen.frozen import frozen


def samples(decorator):
    @decorator
    class Base:
        size: float
        note: str = field(default="", compare=False, repr=False)

    @decorator
    class Same(Base):
        pass

    @decorator
    class More(Base):
        names: tuple = ()

    @decorator
    class Empty:
        def __repr__(self):
            return "nothing"

    bases = [Base(1), Base(1.0, "a"), Base(2), Base(float("nan"))]
    return [*bases, Same(1), More(1), More(1, names=("x",)), replace(More(2), size=1), Empty(), Empty(), 1, (1,)]


def behaviour(values):
    equal = [left == right for left, right in itertools.product(values, repeat=2)]
    return equal, [repr(value) for value in dict.fromkeys(values)]


def test_it_compares_hashes_and_prints_like_a_frozen_dataclass():
    assert behaviour(samples(frozen)) == behaviour(samples(dataclass(frozen=True)))


def test_the_public_tensor_desc_refuses_assignment_at_run_time():
    with pytest.raises(FrozenInstanceError):
        TensorDesc((2,), "float16").dtype = "int8"
