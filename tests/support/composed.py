"""Small operators to call, and specs that call them."""

import re
import textwrap

from opgen.spec.loader import load_spec

_T = "types: {T: [float16, bfloat16, float32, double, int32, int64]}\n"


def _operator(op, inputs, value, shape, more=""):
    ports = ", ".join(f"{name}: {{dtype: T}}" if ":" not in name else name for name in inputs)
    outputs = f'outputs:\n  y: {{dtype: T, shape: "{shape}", value: "{value}"}}\n'
    return f"op: {op}\n{_T}inputs: {{{ports}}}\n{outputs}{textwrap.dedent(more)}"


_BINARY = {"Add": "a + b", "Sub": "a - b", "Mul": "a * b", "Div": "a / b", "Pow": "a ** b"}
_UNARY = {"Relu": "relu(x)", "Sqrt": "sqrt(x)", "Sigmoid": "sigmoid(x)"}
_OPTIONAL = "{dtype: T, kind: optional}"

CALLEES = {
    **{op: _operator(op, "ab", value, "broadcast(a.shape, b.shape)") for op, value in _BINARY.items()},
    **{op: _operator(op, "x", value, "x.shape") for op, value in _UNARY.items()},
    "Mean": _operator(
        "Mean",
        ["x", "axes: {dtype: int64, kind: optional}"],
        "mean(x, axis=over, keepdims=keep)",
        "reduce(x.shape, over, keep)",
        """
        attrs: {keep: {type: bool, default: false}}
        let: {over: tuple(range(x.rank)) if axes is None else axes.value}
        """,
    ),
    "Reshape": _operator(
        "Reshape",
        ["x", "dims: {dtype: int64}"],
        "reshape(x, y.shape)",
        "dims.value",
        "checks: [prod(dims.value) == x.size]",
    ),
    "Affine": _operator(
        "Affine",
        ["x", f"scale: {_OPTIONAL}", f"bias: {_OPTIONAL}"],
        "scaled if bias is None else scaled + bias",
        "x.shape",
        """
        attrs:
          gain: {type: float, default: 1}
          mode: {type: string, default: plain, choices: [plain, squared]}
        let:
          base: x * x if mode == 'squared' else x
          scaled: base * gain if scale is None else base * gain * scale
        checks:
          - scale is None or scale.shape == x.shape[-1:]
          - {rule: "bias is None or bias.shape == x.shape[-1:]", message: bias must be as long as a row}
          - gain > 0
        """,
    ),
    "Concat": _operator(
        "Concat",
        ["x: {dtype: T, kind: dynamic}"],
        "concatenate(x, axis)",
        "x[0].shape[:a] + (sum(t.shape[a] for t in x),) + x[0].shape[a + 1:]",
        """
        attrs: {axis: {type: int}}
        let: {a: "wrap(axis, x[0].rank)"}
        checks: ["all(t.rank == x[0].rank for t in x[1:])", "x[len(x) - 1].rank > 0"]
        """,
    ),
    "Split": f"""op: Split\n{_T}inputs: {{x: {{dtype: T}}}}
attrs: {{count: {{type: int}}}}
checks: ["count > 0 and x.shape[0] % count == 0"]
outputs:
  y:
    dtype: T
    kind: dynamic
    shape: ((x.shape[0] // count,) + x.shape[1:],) * count
    value: split(x, count)
""",
    "Extremes": f"""op: Extremes\n{_T}inputs: {{x: {{dtype: T}}}}
outputs:
  top: {{dtype: T, shape: "x.shape[:-1]", value: "max(x, axis=-1)"}}
  place: {{dtype: int64, shape: "x.shape[:-1]", value: "argmax(x, axis=-1)"}}
""",
    "Cast": f"""op: Cast\n{_T}inputs: {{x: {{dtype: T}}}}
attrs: {{to: {{type: dtype}}}}
outputs:
  y: {{dtype: [float16, float32, int32], dtype_from: to, shape: x.shape, value: x}}
""",
    "Narrow": """op: Narrow
inputs: {x: {dtype: [float16, float32, double]}}
outputs:
  y: {dtype: [float16, int8], shape: x.shape, value: x}
socs: [ascend910b]
rows: [{x: float32, y: [float16, int8]}, {x: float16, y: int8}]
""",
    "Shape": f"""op: Shape\n{_T}inputs: {{x: {{dtype: T}}}}
outputs:
  y: {{dtype: int64, shape: "(x.rank,)", value: x.shape}}
""",
    "NonZero": f"""op: NonZero\n{_T}inputs: {{x: {{dtype: T}}}}
outputs:
  y: {{dtype: int64, shape: "(unknown, x.rank)", max_shape: "(x.size, x.rank)", value: nonzero(x)}}
""",
    "Smooth": f"""op: Smooth\n{_T}inputs: {{x: {{dtype: T}}, bias: {_OPTIONAL}}}
attrs: {{width: {{type: int, default: 2}}}}
checks: ["x.rank == 1 and 0 < width <= x.shape[0]", "bias is None or bias.rank == 0"]
outputs:
  y: {{dtype: T, shape: "(x.shape[0] - width + 1,)"}}
reference: smooth.py:smooth
""",
    "Opaque": f"op: Opaque\n{_T}inputs: {{x: {{dtype: T}}}}\noutputs:\n  y: {{dtype: T, shape: 'x.shape[1:]'}}\n",
}

SMOOTH = """\
import numpy as np


def smooth(x, bias, *, width):
    return (np.convolve(x, np.ones(width), "valid") + (0 if bias is None else bias)).astype(x.dtype)
"""


def write_callees(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for op, text in CALLEES.items():
        (folder / f"{op.lower()}.yaml").write_text(text, "utf-8")
    (folder / "smooth.py").write_text(SMOOTH, "utf-8")


def composed(value, inputs="x", more="", dtypes="float16, float32", output="dtype: T", op="Fused", callees="."):
    """An input is a name, with `?` for an optional and `*` for a dynamic one. It uses what it calls."""
    kinds = {"?": ", kind: optional", "*": ", kind: dynamic"}
    ports = ", ".join(f"{name.rstrip('?*')}: {{dtype: T{kinds.get(name[-1], '')}}}" for name in inputs.split())
    more = textwrap.dedent(more)
    called = [name for name in CALLEES if re.search(rf"\b{name}\(", value + more)]
    uses = ", ".join(f"{callees}/{name.lower()}.yaml" for name in called)
    lines = [f"op: {op}", f"uses: [{uses}]", f"types: {{T: [{dtypes}]}}", f"inputs: {{{ports}}}", "outputs:", "  y:"]
    return "\n".join([*lines, f"    {output}", f"    value: {value}", more, ""])


def loaded_in(folder, text):
    return load_spec(text.encode(), str(folder / "fused.yaml"))


def operator_in(folder, text):
    loaded = loaded_in(folder, text)
    assert not loaded.findings, "\n".join(f"{finding} ({finding.hint})" for finding in loaded.findings)
    return loaded.op
