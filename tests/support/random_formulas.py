"""Seeded operators whose values mix every form that vector kernels compute, and calls of many sizes for them.

The formulas are well conditioned: whatever jumps, such as a comparison or an argmax, reads the inputs themselves.
"""

import math
import random

import numpy as np

from opgen.runtime.arrays import converted

OUTPUTS = 2
"""Formulas in each operator."""

_HEAD = """
op: Formula
inputs:
  x: {{dtype: {dtype}}}
  z: {{dtype: {dtype}}}
  gamma: {{dtype: {dtype}}}
  other: {{dtype: {dtype}, doc: Broadcasts to x in any way.}}
  one: {{dtype: float32}}
  table: {{dtype: {dtype}}}
  ids: {{dtype: {index}}}
  places: {{dtype: {index}}}
  maybe: {{dtype: {dtype}, kind: optional}}
attrs:
  axis: {{type: int}}
  last: {{type: int}}
  flag: {{type: bool}}
  keep: {{type: bool}}
  alpha: {{type: float}}
checks:
  - x.rank >= 1 and z.shape == x.shape and gamma.shape == x.shape[-1:] and one.size == 1
  - maybe is None or maybe.shape == x.shape[-1:]
  - table.rank == 2 and table.shape[1] == x.shape[-1] and ids.shape == x.shape[:-1]
socs: [{soc}]
kernel: vector
let:
  n: x.shape[-1]
  h: n // 2
  run: tuple(range(wrap(axis, x.rank), last + 1))
"""
_UNARY = (
    *("tanh({})", "sigmoid({})", "abs({})", "-({})", "relu({})", "sin({})", "cos({})", "silu({})", "erf({})"),
    *("sqrt(abs({}) + 1)", "log1p(abs({}))", "expm1(tanh({}))", "(abs({}) + 1) ** alpha", "clip({}, -1, 2)"),
    *("({}) * alpha", "(1 - ({}))", "({}) * one", "astype({}, float32)", "exp(-abs({}))"),
)
_BINARY = (
    *("({} + {})", "({} - {})", "({} * tanh({}))", "({} / (abs({}) + 1))", "maximum({}, {})", "minimum({}, {})"),
    *("where(x > z, {}, {})", "({} if flag else {})"),
)
_AXES = ("-1", "-1", "axis", "axis", "run", "0", None)


class _Writer:
    def __init__(self, rng):
        self._rng, self.lets = rng, []
        self._axis = rng.choice(_AXES)

    def _some_axis(self, single=False):
        """Mostly one for the whole operator, so that its reductions can share a loop."""
        axis = self._axis if self._rng.random() < 0.8 else self._rng.choice(_AXES)
        return "axis" if single and axis in ("run", None) else axis

    def _reduced(self, depth, axis, keep):
        function = self._rng.choice(["mean", "mean", "var", "max", "min", "sum"])
        operand = f"abs({self.full(depth)})" if function == "sum" else self.full(depth)
        text = f"{function}({operand}{f', axis={axis}' if axis else ''}, keepdims={keep})"
        return f"log1p({text})" if function == "sum" else text

    def _picked(self, depth):
        return f"take_along_axis({self.full(depth)}, expand_dims(places, axis), axis)"

    def full(self, depth):
        """A value that has the shape of x."""
        rng = self._rng
        if depth <= 0:
            return rng.choice(["x", "x", "z", *self.lets_so_far()])
        inner = depth - 1
        axis = self._some_axis()
        forms = [
            (4, lambda: rng.choice(_UNARY).format(self.full(inner))),
            (3, lambda: rng.choice(_BINARY).format(self.full(inner), self.full(inner - 1))),
            (2, lambda: f"({self.full(inner)} {rng.choice('+*-')} {rng.choice(['gamma', 'other', 'tanh(other)'])})"),
            (1, lambda: self._shared("({0} if maybe is None else {0} * maybe)", inner)),
            (4, lambda: self._shared(f"({{0}} {rng.choice('+*-')} {self._reduced(inner - 1, axis, True)})", inner)),
            (1, lambda: f"({self._reduced(inner, '-1', False)}[..., None] - {self.full(inner - 1)})"),
            (1, lambda: f"{rng.choice(['softmax', 'log_softmax'])}({self.full(inner)}, {axis or -1})"),
            (1, lambda: self._shared("concatenate([{0}[..., h:], {0}[..., :h]], axis=-1)", inner)),
            (1, lambda: f"({self.full(inner)} + take(table, ids, 0))"),
            (1, lambda: f"({self.full(inner - 1)} - {self._picked(inner)})"),
            (1, lambda: f"reshape(tanh(reshape({self.full(inner)}, -1)), x.shape)"),
            (1, lambda: f"({self.full(inner)} * {rng.choice(['z[..., :1]', 'z[0]', 'z[..., -1, None]'])})"),
        ]
        return rng.choices([form for _, form in forms], [weight for weight, _ in forms])[0]()

    def lets_so_far(self):
        return [name for name, _ in self.lets]

    def _shared(self, pattern, depth):
        text = self.full(depth)
        self.lets.append((f"v{len(self.lets)}", text))
        return pattern.format(self.lets[-1][0])

    def output(self):
        """A dtype, a shape and a value."""
        rng, depth = self._rng, self._rng.randint(1, 3)
        axis, single = self._some_axis(), self._some_axis(single=True)
        axes = {None: "tuple(range(x.rank))"}.get(axis, axis)
        keep = rng.choice(["True", "False", "keep"])
        forms = [
            (5, lambda: ("x.shape", self.full(depth))),
            (3, lambda: (f"reduce(x.shape, {axes}, {keep})", f"{self._reduced(depth - 1, axis, keep)} * alpha")),
            (1, lambda: ("x.shape[:-1] + (h,)", self._shared("{0}[..., :h] * sigmoid({0}[..., n - h:])", depth))),
            (1, lambda: ("x.shape[:-1] + ((n + 1) // 3,)", f"({self.full(depth)})[..., 1::3]")),
            (1, lambda: ("x.shape + (2,)", f"stack([{self.full(depth)}, {self.full(1)}], axis=-1)")),
            (1, lambda: ("(2 * x.shape[0],) + x.shape[1:]", f"concatenate([{self.full(depth)}, x])")),
            (1, lambda: ("(1,) + x.shape[1:]", f"split({self.full(depth)}, (1,))[0]")),
            (1, lambda: ("reduce(x.shape, axis, True)", self._picked(depth))),
            (
                2,
                lambda: (f"reduce(x.shape, {single}, {keep})", f"arg{rng.choice(['max', 'min'])}(z, {single}, {keep})"),
            ),
        ]
        shape, value = rng.choices([form for _, form in forms], [weight for weight, _ in forms])[0]()
        return "int64" if value.startswith("arg") else "float32", shape, value


def random_spec(seed):
    rng = random.Random(seed)
    soc, index = rng.choice(["ascend910b", "ascend910b", "ascend950"]), rng.choice(["int32", "int64"])
    head = _HEAD.format(dtype=rng.choice(["float32", "float16", "bfloat16"]), index=index, soc=soc)
    writer = _Writer(rng)
    outputs = [writer.output() for _ in range(OUTPUTS)]
    lets = [f"  {name}: '{text}'" for name, text in writer.lets]
    lines = [
        f"  y{n}: {{dtype: {d}, shape: '{shape}', value: '{value}'}}" for n, (d, shape, value) in enumerate(outputs)
    ]
    return "\n".join([head.rstrip(), *lets, "outputs:", *lines])


def _shape(rng):
    """One dim may be far longer than UB holds."""
    dims = [rng.choice([1, 2, 3, 5, 8, 16, 17, 33, 64, 70]) for _ in range(rng.randint(1, 4))]
    while math.prod(dims) > 20_000:
        dims.pop()
    if rng.random() < 0.7:
        axis = rng.randrange(len(dims))
        dims[axis] = 1
        dims[axis] = max(int(10 ** rng.uniform(3, 5.2)) // math.prod(dims), 1)
    return tuple(dims)


def random_call(op, rng):
    """Arrays, attrs and a number of cores."""
    shape, numbers = _shape(rng), np.random.default_rng(rng.getrandbits(32))
    axis = rng.randrange(len(shape))
    floats = {
        **{"x": shape, "z": shape, "gamma": shape[-1:], "one": (1,) * rng.randint(0, 1), "table": (5, shape[-1])},
        "other": tuple(dim if rng.random() < 0.5 else 1 for dim in shape[rng.randint(0, len(shape)) :]),
        **({"maybe": shape[-1:]} if rng.random() < 0.5 else {}),
    }
    dtypes = {port.name: port.dtype_in(op.rows[0]) for port in op.inputs}
    arrays = {
        name: converted(numbers.normal(size=dims).astype(np.float32), dtypes[name]) for name, dims in floats.items()
    }
    arrays["ids"] = numbers.integers(-5, 5, shape[:-1]).astype(dtypes["ids"])
    places = numbers.integers(-shape[axis], shape[axis], shape[:axis] + shape[axis + 1 :])
    arrays["places"] = places.astype(dtypes["places"])
    attrs = {"axis": axis - rng.choice([0, len(shape)]), "last": rng.randint(axis, len(shape) - 1)}
    attrs |= {"flag": rng.random() < 0.5, "keep": rng.random() < 0.5, "alpha": rng.choice([0.5, -1.25, 2.0])}
    return {name: np.asarray(array) for name, array in arrays.items()}, attrs, rng.choice([None, None, 1, 5])
