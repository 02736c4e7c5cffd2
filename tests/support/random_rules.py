"""Seeded random rules that are well typed by construction, and random calls to evaluate them on."""

import random
from dataclasses import dataclass, field, replace

from opgen.rules import Scope
from opgen.rules.evaluate import Evaluator, TensorInfo

SPEC = """
op: Probe
inputs:
  x: {dtype: [float16, float32, int32], format: [ND, NCHW, NHWC]}
  bias: {dtype: [float16, float32, int32], kind: optional}
  ts: {dtype: [float16, float32, int32], kind: dynamic}
  axes: {dtype: [int32, int64]}
attrs:
  n: {type: int}
  m: {type: int}
  flag: {type: bool}
  dims: {type: list_int}
  pads: {type: list_list_int}
  eps: {type: float}
  mode: {type: string}
  kind: {type: dtype}
outputs:
  y: {dtype: float32, shape: x.shape}
"""

EXTREMES = (2**63 - 1, -(2**63), 2**63 - 2, -(2**63) + 1, 2**62, 2**32, -(2**32), 3037000500, 4096, 4097)
DTYPES = ("float16", "float32", "int32")
TYPES = ("int", "bool", "ints", "shapes", "float", "dtype", "port")

# In a form, {type} is an expression of that type, and {type@item} one that may use the generator's variable {var}.
_LEAVES = {
    "int": ("{small}", "{small}", "{small}", "{extreme}", "n", "m", "{port}.rank", "{port}.size", "len(ts)"),
    "bool": ("flag", "True", "False", "(bias is None)", "(mode == 'a')", "(x.format in (NCHW, ND))"),
    "ints": ("x.shape", "x.shape", "{port}.shape", "axes.value", "dims", "({small}, {small})"),
    "shapes": ("pads", "(x.shape, dims)", "tuple(t.shape for t in ts)"),
    "float": ("eps", "0.5", "0.1", "0.0", "1e308"),
    "dtype": ("x.dtype", "kind", "float16", "ts[0].dtype"),
    "port": ("x", "x", "x", "axes", "ts[0]", "ts[-1]", "bias"),
}
_FORMS = {
    "int": (
        *(f"({{int}} {operator} {{int}})" for operator in ("+", "-", "*", "//", "%")),
        *("(-{int})", "abs({int})", "({int} + {bool})", "({int} if {bool} else {int})", "{ints}[{int}]"),
        *("{ints}[-1]", "len({ints})", "len({shapes})", "sum({ints})", "prod({ints})", "min({ints})"),
        *("max({int}, {int})", "wrap({int}, {int})", "wrap({small}, x.rank)", "ceil_div({int}, {int})"),
        *("window({int}, {int}, {int}, {small}, {small}, {int})", "sum({bool@int} for {var} in {ints})"),
    ),
    "bool": (
        *(f"({{int}} {operator} {{int}})" for operator in ("==", "!=", "<", "<=", ">", ">=")),
        *("({int} <= {int} < {int})", "({ints} == {ints})", "({ints} != {ints})", "({shapes} == {shapes})"),
        *("({int} in {ints})", "({ints} not in {shapes})", "(not {bool})", "({bool} == {bool})"),
        *("({bool} and {bool})", "({bool} or {bool})", "({bool} and {bool} or {bool})", "({dtype} != {dtype})"),
        *("({bool} if {bool} else {bool})", "all({bool@int} for {var} in {ints})", "all(({bool}, {bool}))"),
        *("any({bool@int} for {var} in {ints} if {bool@int})", "all({bool@port} for {var} in ts if {bool@port})"),
        *("({float} < {float})", "({float} == {float})", "({float} >= {int})", "(mode not in ('a', 'c'))"),
    ),
    "ints": (
        *("({int},)", "({int}, {int}, {int})", "({ints} + {ints})", "({ints} + ())", "({ints} * {int})"),
        *("(*{ints}, {int})", "{ints}[{int}:]", "{ints}[:{int}]", "{ints}[{int}:{int}:{int}]", "{ints}[::-1]"),
        *("{ints}[::{int}]", "({ints} if {bool} else {ints})", "{shapes}[{int}]", "tuple(range({int}))"),
        *("tuple(range({int}, {int}, {int}))", "tuple({int@int} for {var} in {ints})", "broadcast({ints}, {ints})"),
        *("tuple({int@int} for {var} in {ints} if {bool@int})", "tuple({int@port} for {var} in ts[{int}:])"),
        *("broadcast(*{shapes})", "reduce({ints}, {ints}, {bool})", "reduce(x.shape, axes.value, {bool})"),
        "reduce({ints}, {int}, {bool})",
    ),
    "shapes": (
        *("({ints}, {ints})", "({shapes} + {shapes})", "({shapes} if {bool} else {shapes})", "{shapes}[{int}:]"),
        *("tuple({ints@int} for {var} in {ints})", "tuple({ints@ints} for {var} in {shapes})"),
    ),
    "float": (
        *(f"({{float}} {operator} {{float}})" for operator in "+-*/"),
        *("({int} / {int})", "(-{float})", "abs({float})", "max({float}, {float})", "({float} if {bool} else {float})"),
    ),
    "dtype": ("({dtype} if {bool} else {dtype})", "{port}.dtype", "({dtype}, int32)[{int}]"),
    "port": ("ts[{int}]", "(x, axes, bias)[{int}]"),
}


class RuleWriter:
    """Without `floats`, the rules mean in Python exactly what they mean to opgen, short of overflow."""

    def __init__(self, seed, floats=True):
        self.random = random.Random(seed)
        self.floats = floats
        self.lets = []

    def expression(self, kind, depth, variables=()):
        named = [name for name, of in variables if of == kind] * 4 + [name for name, of, _ in self.lets if of == kind]
        if depth <= 0 or self.random.random() < 0.15:
            if named and self.random.random() < 0.4:
                return self.random.choice(named)
            return self._fill(self.random.choice(_LEAVES[kind]), 0, variables)
        forms = [
            form
            for form in _FORMS[kind]
            if (self.floats or "{float}" not in form) and (len(variables) < 2 or "{var}" not in form)
        ]
        return self._fill(self.random.choice(forms), depth - 1, variables)

    def define_lets(self, scope, count):
        for index in range(count):
            kind = self.random.choice(("int", "bool", "ints", "port"))
            text = self.expression(kind, 2)
            scope.define(f"let{index}", text)
            self.lets.append((f"let{index}", kind, text))

    def _fill(self, form, depth, variables):
        variable = f"v{len(variables)}"
        first, *pieces = form.split("{")
        for piece in pieces:
            hole, _, rest = piece.partition("}")
            kind, _, item = hole.partition("@")
            if kind == "var":
                first += variable
            elif kind in ("small", "extreme"):
                first += f"({self.random.choice(EXTREMES) if kind == 'extreme' else self.random.randint(-2, 4)})"
            else:
                first += self.expression(kind, depth, (*variables, (variable, item)) if item else variables)
            first += rest
        return first


@dataclass(frozen=True)
class RuleCall:
    inputs: dict
    attrs: dict
    outputs: dict = field(default_factory=dict)

    def evaluator(self):
        return Evaluator(self.inputs, self.attrs, self.outputs)

    def with_tensors(self, change):
        inputs = {
            name: [change(tensor) for tensor in port] if isinstance(port, list) else change(port)
            for name, port in self.inputs.items()
        }
        return replace(self, inputs=inputs)


def random_int(rng):
    return rng.choice(EXTREMES) if rng.random() < 0.12 else rng.randint(-3, 4)


def random_dim(rng):
    return abs(rng.choice(EXTREMES) // 2) if rng.random() < 0.04 else rng.choice((0, 1, 1, 1, 2, 2, 2, 3, 5))


def random_call(rng):
    """A concrete call of SPEC."""

    def some(make, most=3):
        return tuple(make(rng) for _ in range(rng.randint(0, most)))

    def tensor(tensor_format="ND"):
        return TensorInfo(some(random_dim, 4), rng.choice(DTYPES), tensor_format)

    axes = some(random_int)
    inputs = {
        "x": tensor(rng.choice(("ND", "NCHW", "NHWC"))),
        **({"bias": tensor()} if rng.random() < 0.7 else {}),
        "ts": [tensor() for _ in range(rng.choice((0, 1, 2, 2, 3, 3)))],
        "axes": TensorInfo((len(axes),), "int64", value=axes),
    }
    attrs = {
        "n": random_int(rng),
        "m": random_int(rng),
        "flag": rng.random() < 0.5,
        "dims": some(random_int),
        "pads": some(lambda _: some(random_dim)),
        "eps": rng.choice((0.1, 0.5, 0.0, -2.0, 1e30)),
        "mode": rng.choice("abc"),
        "kind": rng.choice(DTYPES),
    }
    return RuleCall(inputs, attrs)


def hide(call, rng):
    """The call as a graph might know it: some dims, ranks and data are unknown."""

    def hidden(tensor):
        shape = (-2,) if rng.random() < 0.15 else tuple(-1 if rng.random() < 0.3 else dim for dim in tensor.shape)
        keeps_value = shape == tensor.shape and rng.random() < 0.6
        return replace(tensor, shape=shape, value=tensor.value if keeps_value else None)

    return call.with_tensors(hidden)


def scope_of(op):
    """Compiles further rules over an operator's ports and attrs."""
    inputs, outputs = ({port.name: port.kind for port in ports} for ports in (op.inputs, op.outputs))
    dtypes = {port.name: port.dtype.values for port in op.inputs}
    return Scope(inputs, outputs, {attr.name: attr.type for attr in op.attrs}, dtypes)
