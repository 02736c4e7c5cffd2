import pickle
import random

import pytest

from opgen.rules import RuleError, Want, tree
from opgen.rules.limits import MAX_DEPTH


def problems(scope, text, want=Want.SHAPE):
    with pytest.raises(RuleError) as caught:
        scope.compile(text, want)
    return caught.value.problems


@pytest.mark.parametrize(
    ("want", "text", "kind", "culprit", "hint"),
    [
        ("SHAPE", "x.shap", "unknown-name", "x.shap", "`shape`"),
        ("SHAPE", "(x.ndim,)", "unknown-name", "x.ndim", "`rank`"),
        ("SHAPE", "biass.shape", "unknown-name", "biass", "`bias`"),
        ("SHAPE", "brodcast(x.shape)", "unknown-name", "brodcast", "`broadcast`"),
        ("SHAPE", "x", "type", "x", "`.shape`"),
        ("SHAPE", "(x.rank)", "type", "(x.rank)", "`(item,)`"),
        ("SHAPE", "x.shape + 1", "type", "x.shape + 1", "`(item,)`"),
        ("SHAPE", "(x.size / 2,)", "type", "(x.size / 2,)", "`//`"),
        ("SHAPE", "(2 ** n,)", "type", "(2 ** n,)", "only `value`"),
        ("SHAPE", "(True,)", "type", "(True,)", "tuple of ints"),
        ("SHAPE", "ts.shape", "type", "ts.shape", "`[0].shape`"),
        ("SHAPE", "x.value", "type", "x.value", "integer dtype"),
        ("SHAPE", "x.shape[axes]", "type", "axes", "`.value[0]`"),
        ("VALUE", "scatter(x, axes, w, reduce='sum')", "type", "'sum'", "none, add, mul"),
        ("VALUE", "gelu(x, approximate='tanh')", "type", "gelu(x, approximate='tanh')", "`gelu_tanh(a)`"),
        ("VALUE", "index_add(x, axes, w)", "unknown-name", "index_add", "reduce='add'"),
        ("VALUE", "x[y]", "type", "y", "`let`"),
        ("SHAPE", "x.shape if n else ()", "type", "n", "n != 0"),
        ("SHAPE", "x.shape if from_ else 1", "type", "x.shape if from_ else 1", "same type"),
        ("SHAPE", "(x.shape, 1)", "type", "(x.shape, 1)", "`+`"),
        ("SHAPE", "reduce(x.shape, dims)", "type", "reduce(x.shape, dims)", "reduce(shape, axes, keep_dims)"),
        ("SHAPE", "broadcast(x, w.shape)", "type", "x", "`.shape`"),
        ("SHAPE", "y.shape", "type", "y.shape", "`let`"),
        ("SHAPE", "x.shape()", "type", "x.shape()", "remove the brackets"),
        ("SHAPE", "(table,)", "type", "table", "input"),
        ("SHAPE", "(9223372036854775808,)", "limit", "9223372036854775808", "smaller"),
        ("SHAPE", "tuple(a for a, b in dims)", "syntax", "a, b", "range"),
        ("SHAPE", "(lambda: 1)", "syntax", "lambda: 1", "operators"),
        ("SHAPE", "__import__('os')", "unknown-name", "__import__", ""),
        ("SHAPES", "x.shape", "type", "x.shape", "`(item,)`"),
        ("CHECK", "x.rank", "type", "x.rank", "compare"),
        ("CHECK", "x is None", "type", "x is None", "kind: optional"),
        ("CHECK", "x.format == 'NCHW'", "type", "x.format == 'NCHW'", "bare names"),
        ("CHECK", "x.dtype == 1", "type", "x.dtype == 1", "same type"),
        ("CHECK", "x.shape > (0,)", "type", "x.shape > (0,)", "all("),
        ("CHECK", "x.dtype in (float16)", "type", "x.dtype in (float16)", "`(item,)`"),
        ("CHECK", "n < unknown", "type", "n < unknown", "remove"),
        ("CHECK", "all(x > 0)", "type", "all(x > 0)", "only `value`"),
        ("DTYPE", "int8 if x.rank > 1 else to", "type", "int8 if x.rank > 1 else to", "before shapes"),
        ("DTYPE", "y.dtype", "type", "y.dtype", "input dtypes"),
        ("VALUE", "np.sqrt(x)", "syntax", "np.sqrt", "without `np.`"),
        ("VALUE", "torch.abs(x)", "syntax", "torch.abs", "without `torch.`"),
        ("VALUE", "x.float()", "unknown-name", "x.float", "`.astype(float32)`"),
        ("VALUE", "x if x > 0 else w", "type", "x > 0", "`where(condition, a, b)`"),
        ("VALUE", "0 < x < 1", "type", "0 < x < 1", "&"),
        ("VALUE", "max(1, x)", "type", "max(1, x)", "`maximum(a, b)`"),
        ("VALUE", "sum(x, dim=0)", "type", "sum(x, dim=0)", "axis=None, keepdims=False"),
        ("VALUE", "y + 1", "type", "y", "`let`"),
        ("VALUE", "(x + 1).shape", "type", "(x + 1).shape", "computed tensor"),
        ("VALUE", "x / len(split(x, 2))", "type", "split(x, 2)", "attrs"),
    ],
)
def test_a_problem_has_its_place_and_a_hint(scope, want, text, kind, culprit, hint):
    [problem] = problems(scope, text, Want[want])

    assert (problem.kind, text[problem.start : problem.end]) == (kind, culprit)
    assert hint in problem.hint


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("broadcast(x.shape", "quote a rule"),
        ("x.shape) + (w.shape", "one Python expression"),
        ("n > 0 && n < 2", "`and`"),
        ("x.rank = 1", "`==`"),
        ("y = x * 2", "only the right side"),
        ("(1，2)", "ASCII"),
        ("x.shape if from else ()", "`from_`"),
        ("x.dtype == ge::DT_FLOAT", "bare names"),
        ("  # nothing", "`()`"),
        ("n\0", ""),
        ("'\ud800'", ""),
    ],
)
def test_text_that_does_not_parse(scope, text, hint):
    [problem] = problems(scope, text)

    assert problem.kind == "syntax"
    assert hint in problem.hint
    assert 0 <= problem.start <= problem.end <= len(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_all_problems_are_reported_at_their_characters(scope, line_end):
    text = f"(one if mode == '模式' else two,  # 注释{line_end}  three(four)){line_end}+ tuple(five + d for d in six)"

    found = [text[problem.start : problem.end] for problem in problems(scope, text)]

    assert found == ["one", "two", "three", "four", "five", "six"]


def test_a_broken_let_is_reported_once(scope):
    with pytest.raises(RuleError):
        scope.define("a", "x.shap")

    assert problems(scope, "a + (1,)") == []
    assert [problem.message for problem in problems(scope, "a + b")] == ["`b` is not a port, attr or let"]


@pytest.mark.parametrize(
    "text",
    [
        "1," * 2001,
        "(" * 300 + "1," + ")" * 300,
        "-" * 3000 + "n",
        "n+" * 1500 + "n",
        "(((1,),),)",
        "sum(sum(sum(sum(1 for a in dims) for b in dims) for c in dims) for d in dims)",
        "(True == " * 30 + "True" + " == True)" * 30,
    ],
    ids=lambda text: text[:12],
)
def test_limits(scope, text):
    assert [problem.kind for problem in problems(scope, text, Want.INT)] == ["limit"]


def test_a_chain_of_lets_counts_towards_the_depth_and_stays_cheap(scope):
    rule = scope.define("a0", "n")
    with pytest.raises(RuleError, match="nests deeper"):
        for index in range(1, MAX_DEPTH):
            rule = scope.define(f"a{index}", f"a{index - 1} + a{index - 1}")

    assert pickle.loads(pickle.dumps(rule)) == rule
    assert len(list(tree.walk(rule.tree))) < 3 * MAX_DEPTH


def test_a_rule_knows_what_it_reads_through_lets(scope):
    scope.define("sizes", "tuple(t.value[0] for t in ts) + axes.value")
    scope.define("unused", "w.shape")
    scope.define("padded", "sizes + (n if bias is None else unknown,)")

    rule = scope.compile("padded if x.dtype == y.dtype else ()", Want.SHAPE)

    assert rule.inputs == {"ts", "axes", "bias", "x"}
    assert rule.input_values == rule.input_shapes == {"ts", "axes"}
    assert (rule.attrs, rule.lets, rule.output_dtypes) == ({"n"}, {"sizes", "padded"}, {"y"})
    assert rule.uses_unknown


def calls_in(rule):
    return [
        (node.function, len(node.args), *(name for name, _ in node.keywords))
        for node in tree.walk(rule.tree)
        if isinstance(node, tree.ValueCall)
    ]


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("x", []),
        ("x * (1 - eps)", [("multiply", 2)]),
        ("mean(mean, -1, keepdims=true)", [("mean", 1, "axis", "keepdims")]),
        ("x.sum(axis=None).astype(y.dtype)", [("sum", 1), ("astype", 2)]),
        ("max(x, axis=max(n, 0))", [("max", 1, "axis")]),
        ("clip(x, None, 6)", [("minimum", 2)]),
        ("clip(x, min=0)", [("maximum", 2)]),
        ("x @ w + (0 if bias is None else bias)", [("matmul", 2), ("add", 2)]),
        ("concat(tuple(-t for t in ts), n)", [("negative", 1), ("concatenate", 1, "axis")]),
        ("reshape(x[..., None, :n], y.shape) / sqrt(x.size)", [("reshape", 2), ("divide", 2)]),
    ],
)
def test_values_compile_to_the_table_of_functions(scope, text, calls):
    assert calls_in(scope.compile(text, Want.VALUE)) == calls


def test_only_a_value_can_read_a_let_that_holds_a_tensor(scope):
    scope.define("square", "x * x")

    assert scope.compile("square + 1", Want.VALUE).inputs == {"x"}
    assert "only `value`" in problems(scope, "(square,)")[0].hint


def test_mangled_rules_compile_or_are_refused(scope):
    rng = random.Random(1)
    words = """
        x w bias ts axes y parts n dims eps mode to from_ unknown None True 0 1 -1 2.5 'a' float16 NCHW ... () (x,w)
        (ts,ts) x.shape axes.value ts[0] parts[0].dtype (x+1) split(x,2) ((),) [unknown]
    """.split()  # noqa: SIM905
    forms = """
        ({}+{}) ({}*{}) ({}/{}) ({}**{}) ({}=={}) ({}<{}<{}) ({}~in~{}) ({}~is~{}) (not~{}) (-{}) ({}~or~{}) {}[{}]
        {}[{}:{}] {}[{},{}] ({},{}) (*{},{}) ({}~if~from_~else~{}) ({}).shape ({}).value ({}~for~x~in~{})
        [x~for~x~in~{}~if~{}] len({}) min({}) max({},{}) max(*{}) sum({}) all({}) tuple({}) abs({}) range({})
        broadcast({},*{}) reduce({},{},{}) stack({}) clip({},{},{}) sum({},axis={}) astype({},{}) pad({},{})
        full({},{}) wrap(**{}) ({}).sum({}) {}({})
    """.split()  # noqa: SIM905

    def mangled(depth):
        if depth == 0 or rng.random() < 0.2:
            return rng.choice(words)
        return rng.choice(forms).replace("~", " ").format(*(mangled(depth - 1) for _ in range(3)))

    compiled = 0
    for _ in range(4000):
        text = mangled(rng.randint(1, 3))
        try:
            rule = scope.compile(text, rng.choice(list(Want)))
        except RuleError as error:
            assert error.problems and all(problem.hint for problem in error.problems), text
        else:
            compiled += 1
            data = [node for node in tree.walk(rule.tree) if node.type.holds_tensor]
            assert rule.type.holds_tensor or not data, text
    assert compiled > 100
