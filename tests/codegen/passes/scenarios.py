"""Composed operators with passes, and graphs before and after those have run."""

from tests.support.composed import composed
from tests.support.ge_graphs import desc

SPECS = {
    "Norm": composed(
        "Mul(Div(x, Sqrt(Add(Mean(Pow(x, 2), (-1,), keep=True), eps))), w)",
        "x w",
        """
        attrs: {eps: {type: float, default: 1e-6}}
        checks: ["w.shape == x.shape[-1:]", eps < 1]
        socs: {ascend910b: {rows: [{T: [float16, bfloat16, float32]}]}, ascend950: {rows: [{T: float32}]}}
        passes: [fuse, decompose]
        """,
        "float16, bfloat16, float32, double",
        op="Norm",
    ),
    "Act": composed(
        "Relu(Affine(x, None, b, gain=0.1, mode=mode))",
        "x b?",
        "attrs: {mode: {type: string, default: plain, choices: [plain, squared]}}\npasses: fuse",
        op="Act",
    ),
    "Root": composed("Add(Sqrt(x), b)", "x b", "passes: fuse", op="Root"),
    "Top": composed("Extremes(Sigmoid(x))[0]", more="passes: fuse", op="Top"),
    "Both": composed(
        "d", "a b", "  z: {dtype: T, value: 'Sigmoid(d)'}\nlet: {d: 'Sub(a, b)'}\npasses: fuse", op="Both"
    ),
    "Coarse": composed("Cast(Narrow(x), to=float32)", more="passes: fuse", dtypes="float32", op="Coarse"),
    "Gap": composed(
        "Mean(Mul(Affine(Add(a, b), c), 9007199254740993), axes)",
        "a b c?",
        "attrs: {axes: {type: list_int}}\nchecks: [a.rank == 2]\npasses: decompose",
        "float16, int64",
        op="Gap",
    ),
}

INPUTS = {
    **{name: desc((4, 6)) for name in ("x", "u")},
    "w": desc((6,)),
    **{name: desc(shape, "float16") for name, shape in (("xh", (4, 6)), ("wh", (6,)))},
    **{name: desc(shape, "bfloat16") for name, shape in (("xb", (4, 6)), ("wb", (6,)))},
    **{name: desc(shape, "double") for name, shape in (("xd", (4, 6)), ("wd", (6,)))},
    "i": desc((4, 6), "int64"),
    "batch": desc((-1, 6)),
    "loose": desc((4, -1)),
    "unranked": desc((-2,)),
    "image": desc((1, 2, 4, 6), layout="NCHW"),
    "tiled": desc((4, 6), layout="FRACTAL_NZ"),
}

CHIPS = {"Ascend910B": "Ascend910B3", "Ascend950": "Ascend950PR_9599", "Ascend910": "Ascend910B", None: None}
"""For each SoC as its platform names it, a chip as GE's option does."""


def norm(x="x", w="w", dtype="float32", eps="1e-5", power="2", axes="[-1]", keep=True, mean="{}", two=None):
    two = two or f"c({power}, '{dtype}')"
    eps = eps if eps[0].isalpha() else f"c({eps}, '{dtype}')"
    mean = mean.format(f"Mean(Pow({x}, {two}), c({axes}, 'int64'), keep={keep})")
    return f"Mul(Div({x}, Sqrt(Add({mean}, {eps}))), {w})"


def same(graph, soc="Ascend910B"):
    return graph, graph, soc


def becomes(before, after, soc="Ascend910B"):
    return before, after, soc


_BIG = "c(9007199254740993, 'int64')"

SCENARIOS = {
    "a norm, whose constant becomes an attr": becomes(norm(), "Norm(x, w, eps=1e-5)"),
    "a constant too small for six decimals": becomes(norm(eps="1e-12"), "Norm(x, w, eps=1e-12)"),
    "float16": becomes(norm("xh", "wh", "float16", eps="1e-6"), f"Norm(xh, wh, eps={17 * 2**-24})"),
    "bfloat16": becomes(norm("xb", "wb", "bfloat16", eps="0.1"), "Norm(xb, wb, eps=0.10009765625)"),
    "an unknown dim that no check reads": becomes(norm("batch"), "Norm(batch, w, eps=1e-5)"),
    "a format that only names axes": becomes(norm("image"), "Norm(image, w, eps=1e-5)"),
    "two in a row that share a constant": becomes(
        f"[k := c(2), n := {norm(two='k')}, {norm('n', two='k')}][-1]", "Norm(Norm(x, w, eps=1e-5), w, eps=1e-5)"
    ),
    "a dtype without a row": same(norm("xd", "wd", "double")),
    "a row of another SoC": same(norm("xh", "wh", "float16"), "Ascend950"),
    "a row of this SoC": becomes(norm(), "Norm(x, w, eps=1e-5)", "Ascend950"),
    "a SoC without a kernel": same(norm(), "Ascend910"),
    "no SoC": same(norm(), None),
    "a format without a row": same(norm("tiled")),
    "a check of shapes fails": same(norm(w="u")),
    "a check of an attr fails": same(norm(eps="2")),
    "a check is open": same(norm("loose")),
    "the rank is unknown": same(norm("unranked")),
    "another exponent": same(norm(power="2.0000002")),
    "an exponent of another shape": same(norm(power="[[[2]]]")),
    "other axes": same(norm(axes="[0]")),
    "another attr": same(norm(keep=False)),
    "an input in place of a constant": same(norm(eps="u")),
    "another tensor in one of two places": same(norm().replace("Div(x", "Div(u")),
    "another output of one node": same(f"[e := Extremes(x), {norm('e[0]').replace('Pow(e[0]', 'Pow(e[1]')}][-1]"),
    "an inner result is an output": same(norm(mean="(m := {})") + ", m"),
    "an inner result has another consumer": same(norm(mean="(m := {})") + ", Relu(m)"),
    "an inner result is an input too": same("Add((s := Sqrt(x)), s)"),
    "an input is another result of that operator": becomes("Add(Sqrt(x), Sqrt(x))", "Root(x, Sqrt(x))"),
    "a control edge leads in": same(norm(mean="after({}, Relu(u))")),
    "a control edge leads out": same(norm(mean="(m := {})") + ", after(Relu(u), m)"),
    "an optional input is given": becomes("Relu(Affine(x, None, w, gain=0.1))", "Act(x, w)"),
    "an optional input is absent": becomes("Relu(Affine(x, gain=0.1, mode='squared'))", "Act(x, mode='squared')", None),
    "another optional input is given": same("Relu(Affine(x, w, gain=0.1))"),
    "an attr has its default": same("Relu(Affine(x))"),
    "an attr is outside its choices": same("Relu(Affine(x, gain=0.1, mode='cubed'))"),
    "an unused second output": becomes("Extremes(Sigmoid(x))[0]", "Top(x)"),
    "a used second output": same("*Extremes(Sigmoid(x), out=[desc([4]), desc([4], 'int64')])"),
    "two outputs": becomes("(d := Sub(x, u)), Sigmoid(d), Relu(d)", "*(b := Both(x, u)), Relu(b[0])"),
    "one tensor for two inputs": becomes("Sigmoid(Sub(x, x))", "Both(x, x)[1]"),
    "the inner dtype of the first row": becomes(
        "Cast(Narrow(x, out=[desc([4, 6], 'float16')]), to='float32', out=[desc([4, 6])])", "Coarse(x)"
    ),
    "another inner dtype": same("Cast(Narrow(x, out=[desc([4, 6], 'int8')]), to='float32', out=[desc([4, 6])])"),
    "a kernel is kept": same("Norm(x, w)"),
    "without a kernel it is decomposed": becomes("Norm(xh, wh)", norm("xh", "wh", "float16", "1e-6"), "Ascend950"),
    "with its attr": becomes("Norm(xb, wb, eps=0.1)", norm("xb", "wb", "bfloat16", "0.1"), None),
    "with its formats": becomes("Norm(image, w)", norm("image", eps="1e-6"), "Ascend910"),
    "not without a row": same("Norm(xd, wd)", "Ascend910"),
    "not where a check fails": same("Norm(x, u)", "Ascend910"),
    "a large integer, and one tensor twice": becomes(
        "Gap(i, i, axes=(0, 1))", f"Mean(Mul(Affine(Add(i, i)), {_BIG}), c([0, 1], 'int64'))"
    ),
    "an overflow, an empty list and an optional input": becomes(
        "Gap(xh, xh, wh, axes=())", "Mean(Mul(Affine(Add(xh, xh), wh), c(1e999, 'float16')), c([], 'int64'))"
    ),
    "not without a required attr": same("Gap(i, i)"),
}
