"""Symbolic inference gives the shapes that shape inference does, for all numbers that meet its guards.

One program holds every rule and shipped spec here. The stand-in substitutes, and prints a line for each trial.
"""

import random
import re
from dataclasses import replace
from posixpath import normpath

import pytest

from opgen.codegen.cpp import ge_dtype, ge_format, int_literal
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render
from opgen.native.symbols import with_symbols
from opgen.native.toolchain import Program
from opgen.rules import Want
from opgen.rules.evaluate import TensorInfo
from opgen.spec.model import Selection
from opgen.spec.model.settings import Settings
from tests.support.checkout import needs_gxx
from tests.support.random_rules import EXTREMES, SPEC, RuleCall, RuleWriter, random_call, scope_of
from tests.support.shipped_rules import SPECS, operator_in

pytestmark = [needs_gxx, pytest.mark.slow]

SEED = 3
RANDOM_RULES = 60
RANDOM_CALLS = 24

# For x of the shape [s0, s1, s2] with the hints [6, 4, 1]: the shape, and the guards that it needs.
GUARDS = {
    "x.shape[::-1]": ("s2, s1, s0", ""),
    "(max(x.shape[0], 0), min(x.shape[:2]), abs(x.size))": ("s0, Min(s0, s1), ((s0 * s1) * s2)", ""),
    "(x.shape[0] // 2, ceil_div(x.shape[1], 3), x.shape[2] % 4)": ("Floor(s0 / 2), Ceiling(s1 / 3), Mod(s2, 4)", ""),
    "(x.shape[0] - 2,)": ("(s0 - 2)", "!((s0 - 2) < 0)"),
    "(x.shape[0] // x.shape[1],)": ("Floor(s0 / s1)", "(0 < s1)"),
    "(1 if x.shape[0] > 5 else (2 if x.shape[1] > 3 else 3),)": ("1", "(5 < s0)"),
    "(x.shape[0] if flag else (2 if x.shape[1] > 3 else 3),)": ("s0", ""),
    "(x.shape[0] if x.shape[1] > 3 else x.shape[0],)": ("s0", ""),
    "(1 if x.shape[1] in (2, 3, 4) else 0,)": ("1", "(4 == s1)"),
    "broadcast(x.shape, (x.shape[0], 4, 7))": ("s0, 4, 7", "(4 == s1), (1 == s2)"),
    "(x.shape[x.shape[0] % 3],)": ("s0", "(0 == Mod(s0, 3))"),
}
DECLINED = (
    "(1 if x.shape[0] / 2 > 1.5 else 2,)",
    "(x.shape[0], unknown)",
    "(x.shape[0] - 7,)",
    "(1 if x.shape[0] > 5 else 2,) if soc == 'ascend950' else (3,)",
)
# Each sign of each operand, since GE's own division and remainder differ from Python's below zero.
SIGNED = tuple(
    f"({form.format(a, b)} + 50,)"
    for form in ("({}) // ({})", "({}) % ({})", "ceil_div({}, {})")
    for a, b in (("x.size - 9", "4"), ("x.size - 9", "-4"), ("x.size - 9", "x.shape[0] - 3"), ("x.size", "x.shape[0]"))
)
AS_SHAPE = {"int": "({} + 9,)", "bool": "(1 if {} else 2,)", "ints": "tuple(d + 9 for d in {})"}

DRIVER = """
void Try(const char* type, const char* label, gert::InfershapeContextPara call)
{
    std::printf("\\n@opgen begin %s\\n", label);
    call.node.type = type;
    standin::afterInferShape(call.node, *gert::OpImplSpaceRegistryV2().GetOpImpl(type));
}
using Ints = std::vector<int64_t>;
template <typename T>
gert::InfershapeContextPara::OpAttr Attr(const T& value) { return {"", standin::AnyValue::CreateFrom(value)}; }
"""


def braced(items):
    return "{" + ", ".join(items) + "}"


def ints(items):
    return braced(map(int_literal, items))


def context_of(call):
    """C++ for a call of the random rules' operator."""

    def tensor(info):
        data = "" if info.value is None else f", true, new int64_t[4]{ints(info.value)}"
        return f"{{{{{ints(info.shape)}, {ints(info.shape)}}}, {ge_dtype(info.dtype)}, {ge_format(info.format)}{data}}}"

    given = (call.inputs.get(name, []) for name in ("x", "bias", "ts", "axes"))
    ports = [port if isinstance(port, list) else [port] for port in given]
    attrs = call.attrs
    values = [
        *(f"int64_t{{{int_literal(attrs[name])}}}" for name in ("n", "m")),
        str(attrs["flag"]).lower(),
        f"Ints{ints(attrs['dims'])}",
        f"std::vector<Ints>{braced(f'Ints{ints(each)}' for each in attrs['pads'])}",
        f"{attrs['eps']}f",
        f'std::string("{attrs["mode"]}")',
        f"int64_t{{{ge_dtype(attrs['kind'])}}}",
    ]
    inputs = braced(tensor(info) for port in ports for info in port)
    output, counts = tensor(TensorInfo((), "float32")), ints(map(len, ports))
    return f'{{"", {inputs}, {{{output}}}, {braced(f"Attr({value})" for value in values)}, {counts}, {{1}}}}'


def files_of(op, *kinds):
    settings = Settings(support="support")
    job = Job(replace(op, generate=Selection(only=kinds)), LAYOUTS["ops-math"], settings, "spec.yaml")
    return {normpath(f"{job.layout.folder(op)}/{file.path}"): file.text for file in render(job).files}


def is_small(value):
    return not any(str(number)[:9] in repr(value) for each in EXTREMES for number in (abs(each), abs(each // 2)))


def random_texts(rng):
    writer = RuleWriter(SEED, floats=False)
    while True:
        kind = rng.choice(("int", "int", "bool", "ints", "ints"))
        text = writer.expression(kind, rng.randint(1, 3))
        if is_small(text) and re.search(r"\.(shape|size|value)", text):
            yield AS_SHAPE[kind].format(text)


@pytest.fixture(scope="module")
def texts():
    return [text for text, _ in zip(random_texts(random.Random(SEED)), range(RANDOM_RULES), strict=False)]


@pytest.fixture(scope="module")
def trials(load, toolchain, texts):
    """The lines of the trials, by the text of the rule or the name of the shipped operator."""
    rng = random.Random(SEED)
    calls = [call for call in (random_call(rng) for _ in range(RANDOM_CALLS * 10)) if is_small(call)][:RANDOM_CALLS]
    fixed = RuleCall({**calls[0].inputs, "x": TensorInfo((6, 4, 1), "float32")}, {**calls[0].attrs, "flag": True})
    probe, files, tests = load(SPEC), {}, []
    rules = [*GUARDS, *DECLINED, *SIGNED, *texts]
    for index, text in enumerate(rules):
        output = replace(probe.outputs[0], shape=scope_of(probe).compile(text, Want.SHAPE))
        op = replace(probe, op=f"Probe{index}", name=f"probe{index}", outputs=(output,))
        files |= files_of(op, "infershape", "symbolic")
        numbers = "0" if text in (*GUARDS, *DECLINED) else ", ".join(map(str, range(1, len(calls) + 1)))
        tests.append(f'for (int i : {{{numbers}}}) {{ Try("Probe{index}", "{index}", CallNumber(i)); }}')
    shipped = [operator_in(path) for path in SPECS]
    for op in shipped:
        files |= files_of(op, "infershape", "symbolic", "ut")
    cases = "".join(f"case {number}: return {context_of(call)};\n" for number, call in enumerate([fixed, *calls]))
    main = "".join(f'#include "{path}"\n' for path in files if path.endswith(".cpp")) + (
        f"{DRIVER}gert::InfershapeContextPara CallNumber(int i) {{ switch (i) {{ {cases} }} std::abort(); }}\n"
        f"TEST(Rules, all) {{ {' '.join(tests)} }}\n"
    )
    program = Program({**files, "main.cpp": main}, ["main.cpp"], libraries=("cann", "harness"), sanitize=False)

    finished = toolchain.run(toolchain.build(with_symbols(program)), ["0", "60"])

    assert finished.ok, finished.output[-2000:]
    found = {}
    parts = re.split(r"^@opgen begin (\w+)$", finished.output, flags=re.MULTILINE)
    for name, output in zip(parts[1::2], parts[2::2], strict=True):
        key = rules[int(name)] if name.isdigit() else "shipped"
        found.setdefault(key, []).extend(re.findall(r"^@(?:symbols|opgen reason) (.*)", output, re.MULTILINE))
    return found


def totals(lines):
    """How many calls were compared, and how many that met the guards were refused."""
    counts = [tuple(map(int, line.split()[1:3])) for line in lines if line.startswith("agrees")]
    return sum(compared for compared, _ in counts), sum(refused for _, refused in counts)


def test_no_trial_finds_a_difference(trials):
    faults = [
        (key, line) for key, lines in trials.items() for line in lines if not line.startswith(("agrees", "declined"))
    ]

    assert faults[:5] == []


@pytest.mark.parametrize("text", GUARDS)
def test_a_rule_has_the_guards_that_it_needs_and_no_others(trials, text):
    shape, guards = GUARDS[text]

    assert trials[text][0].split(" ", 3)[3] == f"[[{shape}]] if [{guards}]"


@pytest.mark.parametrize("text", DECLINED)
def test_it_declines_what_it_cannot_tell_or_the_hints_break(trials, text):
    assert trials[text][0] == "declined"


@pytest.mark.parametrize("text", SIGNED)
def test_division_is_tried_on_many_numbers(trials, text):
    compared, refused = totals(trials[text])

    assert compared > 500
    assert refused == 0


def test_random_rules_are_tried_on_many_numbers_and_their_guards_admit_only_valid_calls(trials, texts):
    counts = {text: totals(trials[text]) for text in texts}

    assert sum(compared for compared, _ in counts.values()) > 50_000
    assert sum(compared > 0 for compared, _ in counts.values()) > 0.75 * len(counts)
    assert [text for text, (_, refused) in counts.items() if refused] == []


def test_shipped_specs_are_tried_on_many_numbers_and_their_guards_admit_only_valid_calls(trials):
    compared, refused = totals(trials["shipped"])

    assert compared > 10_000
    assert refused == 0
