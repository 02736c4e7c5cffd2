"""Building, substituting and printing trees. The checker's reading of rule text is the judge of each."""

import random

import pytest

from opgen.rules import Rule, Want, build, tree
from opgen.rules.printer import rule_text
from opgen.rules.substitute import substitute
from opgen.rules.types import BOOL, INT, INTS
from tests.support.random_rules import SPEC, RuleWriter, scope_of
from tests.support.shipped_rules import SPECS, operator_in

X = build.shape_of(build.port("input", "x"))
N = tree.AttrRef(INT, "n")
FLAG = tree.AttrRef(BOOL, "from")
DIMS = tree.AttrRef(INTS, "dims")


def tree_of(scope, text):
    return scope.define("subject", text).tree


def test_a_random_rule_compiles_from_its_print_to_the_same_tree(load):
    scope, writer, rng = scope_of(load(SPEC)), RuleWriter(11), random.Random(11)
    writer.define_lets(scope, 8)
    for index in range(800):
        text = writer.expression(rng.choice(("int", "bool", "ints", "shapes", "float", "dtype")), 1 + index % 4)
        root = tree_of(scope, text)
        printed = rule_text(root)
        again = tree_of(scope, printed)
        # The checker reads `-1` as one literal, so only a negated literal may come back as another tree.
        negated = (node.args[0] for node in tree.walk(root) if getattr(node, "function", "") == "negative")
        assert again == root or any(rule_text(node) in ("True", "False") for node in negated), (text, printed)


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.stem)
def test_a_shipped_value_compiles_from_its_print_to_the_same_tree(path):
    op = operator_in(path)
    scope = scope_of(op)
    for name, let in op.lets.items():
        assert scope.define(name, rule_text(let.tree)).tree == let.tree
    for port in op.outputs:
        want = Want.VALUES if port.kind == "dynamic" else Want.VALUE
        assert not port.value or scope.compile(rule_text(port.value.tree), want).tree == port.value.tree


@pytest.mark.parametrize(
    "text",
    [
        "x - (w - 1) * -x",
        "x[..., None, 1:, ::-1, n]",
        "x[()]",
        "x * divide(1.0, sqrt(eps)) + power(2, n)",
        "(x < w) == (w < 0.5)",
        "sum(x, axis=(0,), keepdims=from_) if bias is not None else power(x, 2)",
        "concatenate(tuple(t * 2 for t in ts if t.rank > 1), axis=-1)",
        'x * inf if mode == "it\'s" else astype(x, float16)',
    ],
)
def test_a_value_prints_as_it_is_written(scope, text):
    assert rule_text(scope.compile(text, Want.VALUE).tree) == text


@pytest.mark.parametrize(
    ("built", "text"),
    [
        (build.product(build.sliced(X, start=build.add(N, 1))), "prod(x.shape[n + 1:])"),
        (build.concat(build.sliced(X, stop=N), DIMS, build.backwards(X)), "x.shape[:n] + dims + x.shape[::-1]"),
        (build.index(X, build.wrap(N, build.length(X))), "x.shape[wrap(n, len(x.shape))]"),
        (build.equal(build.broadcast(X, DIMS), build.items_of()), "broadcast(x.shape, dims) == ()"),
        (build.reduced(X, N, FLAG), "reduce(x.shape, (n,), from_)"),
        (build.conditional(build.conjunction([FLAG, build.negated(FLAG)]), N, 0), "n if from_ and not from_ else 0"),
        (build.extreme("max", FLAG, -3), "max(from_, -3)"),
        (build.shape_of(build.port("input", "ts", is_dynamic=True)), "tuple(each.shape for each in ts)"),
        (
            build.for_all("d", X, lambda d: build.among(d, build.constant((1,), INTS))),
            "all(d in (1,) for d in x.shape)",
        ),
    ],
)
def test_a_built_tree_is_the_rule_that_its_text_gives(scope, built, text):
    assert Rule.of(built) == scope.define("subject", text)


def test_a_rule_on_one_line_has_no_comments(scope):
    rule = scope.compile("(mode == 'a#b'  # it's first\n # then\n or n > 1)  # last", Want.CHECK)
    assert rule.one_line == "(mode == 'a#b' or n > 1)"


def test_an_ill_typed_tree_is_not_made():
    with pytest.raises(TypeError, match="an int is given where a tuple of ints is needed"):
        build.product(N)
    with pytest.raises(TypeError, match="an int is replaced by a tuple of ints"):
        substitute(N, {N: X})


@pytest.mark.parametrize(
    ("text", "replacements", "expected"),
    [
        ("x.shape[:n] + w.shape", {"x.shape": "w.shape", "w.shape": "x.shape"}, "w.shape[:n] + x.shape"),
        ("x.rank * n", {"n": "n + 1"}, "x.rank * (n + 1)"),
        ("tuple(n for n in range(n))", {"n": "3"}, "tuple(n for n in range(3))"),
        ("tuple(n + x.rank for n in dims)", {"x.rank": "n"}, "tuple(n1 + n for n1 in dims)"),
        ("all(n > x.rank + n1 for n in dims)", {"x.rank": "n"}, "all(n2 > n + n1 for n2 in dims)"),
        ("doubled + n1", {"n": "5"}, "5 * 2 + n1"),
        ("tuple(t.rank for t in (x, mean))", {"x": "w"}, "tuple(t.rank for t in (w, mean))"),
    ],
)
def test_substitution_gives_the_rule_that_one_would_write(scope, text, replacements, expected):
    scope.define("doubled", "n * 2")
    scope.define("n1", "w.rank")
    trees = {tree_of(scope, old): tree_of(scope, new) for old, new in replacements.items()}
    assert Rule.of(substitute(tree_of(scope, text), trees)) == scope.define("subject", expected)


def test_an_inner_variable_hides_the_one_that_is_replaced(scope):
    outer = tree_of(scope, "tuple(d + sum(d for d in range(d)) for d in dims)")
    element = substitute(outer.element, {tree.ItemRef(INT, "d"): N})
    assert element == tree_of(scope, "n + sum(d for d in range(n))")
