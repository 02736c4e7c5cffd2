"""Seeded specs for the benchmarks. Each has the size of AddV2, but its own names, dtypes, value and cases."""

import random
from collections.abc import Sequence

DTYPES = ["float16", "float32", "bfloat16", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32"]
_ONLY_IN_GRAPHS = ["double", "complex64", "complex128"]
_CATEGORIES = ["math", "activation", "conversion", "index", "loss", "norm"]
_STEMS = ["x", "lhs", "rhs", "src", "other", "grad", "base", "gate", "bias", "term", "part", "weight"]
_VALUES = {
    "{a} + {b}": lambda a, b, n: a + b,
    "{a} - {b} + {n}": lambda a, b, n: a - b + n,
    "{a} * {b}": lambda a, b, n: a * b,
    "{a} + {n} * {b}": lambda a, b, n: a + n * b,
    "{a} * {n} - {b}": lambda a, b, n: a * n - b,
}

_ELEMENTWISE = """\
op: Blend{number}
name: blend{number}
category: {category}
summary: Combines {a} and {b} element by element, with broadcasting.

types:
  {T}: [{dtypes}]

inputs:
  {a}: {{dtype: {T}, contiguous: auto, doc: The first operand of Blend{number}.}}
  {b}: {{dtype: {T}, contiguous: auto, doc: The second operand of Blend{number}.}}

outputs:
  {y}:
    dtype: {T}
    contiguous: auto
    shape: broadcast({a}.shape, {b}.shape)
    value: {value}
    doc: The result of Blend{number}. Integers wrap around.

socs: [ascend950]
rows:
  - {T}: [{rows}]
config:
  dynamic_format: false
  extend: {{opFile.value: blend{number}}}

cases:
  rows_and_columns:
    inputs: {{{a}: [{height}, 1], {b}: [1, {width}]}}
    expect: {{{y}: [{height}, {width}]}}
  unknown_batch:
    inputs: {{{a}: [-1, {depth}], {b}: [{depth}]}}
    expect: {{{y}: [-1, {depth}]}}
  small_integers:
    inputs:
      {a}: {{data: {left}, dtype: int32}}
      {b}: {{data: [{right}]}}
    expect:
      {y}: {{data: {results}}}
  shapes_do_not_broadcast:
    inputs: {{{a}: [{height}, {width}], {b}: [{misfit}]}}
    expect: error
"""


def elementwise_spec(number: int) -> str:
    """Like AddV2: two inputs, broadcasting, 11 dtypes, 9 rows and 4 cases."""
    rng = random.Random(number)
    a, b, y = (f"{stem}{rng.randrange(1000)}" for stem in [*rng.sample(_STEMS, 2), "out"])
    rows = [*rng.sample([dtype for dtype in DTYPES if dtype != "int32"], 8), "int32"]
    dtypes = [*rows, *rng.sample(_ONLY_IN_GRAPHS, 2)]
    value, compute = rng.choice(list(_VALUES.items()))
    height, width, depth, factor, right, *left = (rng.randrange(2, 100) for _ in range(7))
    return _ELEMENTWISE.format(
        number=number,
        category=rng.choice(_CATEGORIES),
        T=f"T{rng.randrange(100)}",
        a=a,
        b=b,
        y=y,
        dtypes=", ".join(rng.sample(dtypes, len(dtypes))),
        rows=", ".join(rng.sample(rows, len(rows))),
        value=value.format(a=a, b=b, n=factor),
        height=height,
        width=width,
        depth=depth,
        misfit=width + 1,
        left=left,
        right=right,
        results=[compute(each, right, factor) for each in left],
    )


def spec_with_rows(tens: int) -> str:
    """Its rows are every combination of the dtypes of three inputs: 10 by 10 by `tens`."""
    ports: dict[str, Sequence[str]] = {"a": DTYPES, "b": DTYPES, "c": DTYPES[:tens]}
    inputs = "".join(f"  {name}: {{dtype: [{', '.join(dtypes)}]}}\n" for name, dtypes in ports.items())
    return f"op: Rows\ninputs:\n{inputs}outputs:\n  y: {{dtype: float32, shape: a.shape}}\nsocs: [ascend950]\n"
