"""Python and compiled C++ give the same result for every rule and call, with no undefined behaviour."""

import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.floats import to_float32
from opgen.cann.formats import FORMATS
from opgen.codegen import support
from opgen.codegen.cpp import fill
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.expressions import type_name
from opgen.codegen.rules.layout import call as cpp_call
from opgen.rules import EvaluationError, Want
from opgen.rules.operations import UNKNOWN
from opgen.rules.types import type_of_attr
from tests.support import plain_numbers
from tests.support.checkout import needs_gxx
from tests.support.library import run_program
from tests.support.random_rules import EXTREMES, SPEC, RuleCall, RuleWriter, hide, random_call, scope_of
from tests.support.shipped_rules import SPECS, calls_near_cases, inferred_shapes, operator_in

pytestmark = needs_gxx

SEED = 1
RANDOM_RULES = 160
CALLS_PER_RULE = 40
CALLS_PER_SPEC = 150

# Every pair of these meets every operator, since random rules seldom put two extremes together.
EDGES = (*EXTREMES, -7, -2, -1, 0, 1, 2, 3, 5, 42, 43)
ON_EDGES = (
    "(not n < m) == flag",
    *(f"n {operator} m" for operator in ("+", "-", "*", "//", "%", "/")),
    *("-n", "abs(n)", "ceil_div(n, m)", "wrap(n, m)", "window(n, 3, m, 2, 1, n)", "(1, 2, 3)[n]"),
    *("(1, 2, 3)[n:m]", "(1, 2, 3)[n::m]", "(1, 2, 3)[:n:m]", "len(range(n, m))", "range(n, 0, m)[-2:]"),
    *(
        "range(n, 9223372036854775807, m)[:3]",
        "len((1, 2) * n + (3,) * m)",
        "len(() * n)",
        "- -n",
        "min(n, m) - max(n, 2, m)",
        "tuple(range(40))[n:] * 2",
        "tuple((i, n) * 20 for i in range(40))[m][-2:]",
        "reduce((2, 3), (n, m), True)",
    ),
)
# Nor do they often put an operand that fails behind one that is unknown.
ON_UNKNOWNS = (
    "x.size > 2 and dims[1] > 0",
    "x.size > 2 or dims[1] > 0",
    "dims[1] if x.size > 2 else dims[2]",
    "all(6 // d > 1 for d in x.shape)",
    "tuple(dims[d] for d in x.shape if d != 1)",
    "reduce(x.shape, tuple(ts[0].shape[1:] + dims[:1]), x.size > 2)",
    "broadcast(x.shape, *(t.shape for t in ts))",
)


@dataclass(frozen=True)
class TextReader:
    op: object

    def port(self, port, reads_value):
        tensors = f"call.ports[{self.op.ports.index(port)}]"
        return tensors if port.kind == "dynamic" else f"Only({tensors})"

    def attr(self, attr):
        return f"Parsed<{type_name(type_of_attr(attr.type))}>(call.attrs[{attr.index}])"


@dataclass(frozen=True)
class Subject:
    """One C++ function, and the calls to make of it with what Python gives for them."""

    label: str
    op: object
    body: RuleBody
    results: list[tuple[RuleCall, str]]


def show(value):
    if value is UNKNOWN:
        return "?"
    if isinstance(value, tuple | list):
        return f"({''.join(f'{show(item)},' for item in value)})"
    if isinstance(value, str):
        return str(DTYPES[value].value)
    return f"{value:.17g}" if isinstance(value, float) else str(int(value))


def rule_subject(op, rule, calls):
    def result(call):
        try:
            return show(call.evaluator().result(rule))
        except EvaluationError:
            return "error"

    body = RuleBody(op, TextReader(op))
    shown = body.declare("std::string", "shown", cpp_call("Show", body.expression(rule)))
    body.add(f"return {shown};")
    return Subject(rule.text, op, body, [(call, result(call)) for call in calls])


def spec_subject(op, calls):
    body = RuleBody(op, TextReader(op), reserved=["all"])
    body.spec_checks()
    body.add("Tuple<Tuple<Int>> all;")
    for port in op.outputs:
        if port.shape is not None:
            body.call("Add", "call", "all", body.expression(port.shape))
    body.add('return call.Refused() ? "error" : Show(all);')
    shapes = [(call, inferred_shapes(op, call)) for call in calls]
    return Subject(op.op, op, body, [(call, "error" if found is None else show(found)) for call, found in shapes])


def encode(value, is_dtype=False):
    if isinstance(value, tuple | list):
        return " ".join([str(len(value)), *(encode(item, is_dtype) for item in value)])
    if hasattr(value, "shape"):
        return f"{encode(value.shape)} {encode(value.value or ())} {show(value.dtype)} {FORMATS[value.format]}"
    if isinstance(value, float):
        return repr(to_float32(value))
    return value if isinstance(value, str) and not is_dtype else show(value)


def request(index, op, call):
    ports = [(call.outputs if port.is_output else call.inputs).get(port.name, []) for port in op.ports]
    lines = [encode(port if isinstance(port, list) else [port]) for port in ports]
    lines += [encode(call.attrs[attr.name], attr.type.endswith("dtype")) for attr in op.attrs]
    return "\n".join([f"{index} {len(op.ports)} {len(op.attrs)}", *lines, ""])


def program(subjects):
    driver = (Path(__file__).parent / "driver.inc").read_text()
    includes = "".join(f"#include <{name}>\n" for name in ("iostream", "set", "sstream", "vector"))
    enums = {
        "DataType": [f"{dtype.enum} = {dtype.value}" for dtype in DTYPES.values()],
        "Format": [f"FORMAT_{name} = {value}" for name, value in FORMATS.items()],
    }
    ge = "".join(f"namespace ge {{\n{fill(f'enum {name} {{', items, '};')}\n}}\n" for name, items in enums.items())
    functions = "".join(
        f"std::string Rule{index}([[maybe_unused]] TextCall& call)\n{{\n{subject.body.text()}\n}}\n"
        for index, subject in enumerate(subjects)
    )
    table = ",\n".join(f"Rule{index}" for index in range(len(subjects)))
    main = f"int main() {{ Serve({{{table}}}); }}\n"
    return f"{includes}{ge}using namespace {support.NAMESPACE};\nnamespace {{\n{driver}{functions}}}\n{main}"


@pytest.fixture(scope="module")
def subjects(load):
    op = load(SPEC)
    scope = scope_of(op)
    rng = random.Random(SEED)
    writer = RuleWriter(SEED)
    writer.define_lets(scope, 8)

    def half_hidden(calls):
        return [hide(call, rng) if index % 2 else call for index, call in enumerate(calls)]

    found = []
    for index in range(RANDOM_RULES):
        text = writer.expression(rng.choice(("int", "bool", "ints", "ints", "shapes", "float", "dtype")), 1 + index % 3)
        calls = half_hidden(random_call(rng) for _ in range(CALLS_PER_RULE))
        found.append(rule_subject(op, scope.define("subject", text), calls))
    hidden = [hide(random_call(rng), rng) for _ in range(200)]
    found += [rule_subject(op, scope.define("subject", text), hidden) for text in ON_UNKNOWNS]
    base = random_call(rng)
    pairs = [RuleCall(base.inputs, {**base.attrs, "n": n, "m": m}) for n in EDGES for m in EDGES]
    found += [rule_subject(op, scope.define("subject", text), pairs) for text in ON_EDGES]
    found.append(rule_subject(op, scope.compile("n", Want.DTYPE), pairs))
    return found + [
        spec_subject(op, half_hidden(calls_near_cases(op, rng, CALLS_PER_SPEC))) for op in map(operator_in, SPECS)
    ]


def test_the_calls_reach_results_unknowns_and_errors(subjects):
    results = [result for subject in subjects[:RANDOM_RULES] for _, result in subject.results]
    errors = results.count("error")
    unknowns = sum("?" in result for result in results)

    assert len(results) >= 5000
    assert min(errors, unknowns) > len(results) // 20
    assert errors + unknowns < len(results) * 0.6


def test_printed_rules_fit_the_width(subjects):
    assert [line for line in program(subjects).splitlines() if len(line) > 120] == []


def test_compiled_rules_agree_with_python(subjects, tmp_path):
    cases = [(index, subject, *result) for index, subject in enumerate(subjects) for result in subject.results]
    requests = "".join(request(index, subject.op, call) for index, subject, call, _ in cases)

    printed = run_program(tmp_path, program(subjects), ["call"], requests)

    disagreements = [
        f"{subject.label}: Python gives {expected[:80]} and C++ {actual[:80]} for {call}"
        for (_, subject, call, expected), actual in zip(cases, printed.splitlines(), strict=True)
        if actual != expected
    ]
    assert disagreements[:5] == []


def test_value_functions_of_numbers_agree_with_python(load, tmp_path):
    op = load(plain_numbers.SPEC)
    rules = [scope_of(op).compile(text, Want.VALUE) for text in plain_numbers.texts_on_numbers()]
    found = [rule_subject(op, rule, [RuleCall({}, attrs) for attrs in plain_numbers.calls_of(rule)]) for rule in rules]
    cases = [(index, subject, *result) for index, subject in enumerate(found) for result in subject.results]
    requests = "".join(request(index, op, call) for index, _, call, _ in cases)

    printed = run_program(tmp_path, program(found), ["call"], requests).replace("-nan", "nan").splitlines()

    pairs = zip(cases, printed, strict=True)
    assert [(each.label, call.attrs, want, got) for (_, each, call, want), got in pairs if got != want][:10] == []
