"""A domain of dims supplies arithmetic, comparison and join. The library's helpers and printed rules then run on it."""

from dataclasses import dataclass

from opgen.codegen import support
from opgen.codegen.rules import RuleBody
from tests.support.checkout import needs_gxx
from tests.support.library import run_program

pytestmark = needs_gxx

# Bounds of small integers that are not negative, which is enough for the rules below.
BOUNDS = """
struct Bounds : Integer<Bounds> {
    Bounds(int64_t least, int64_t most) : Integer(least, least == most ? KNOWN : UNKNOWN), low(least), high(most) {}
    Bounds(int64_t exactly) : Bounds(exactly, exactly) {}
    Bounds(Status missing) : Integer(missing), low(0), high(1000) {}
    int64_t low;
    int64_t high;
};
Bounds operator+(const Bounds& a, const Bounds& b) { return {a.low + b.low, a.high + b.high}; }
Bounds operator-(const Bounds& a, const Bounds& b) { return {a.low - b.high, a.high - b.low}; }
Bounds operator*(const Bounds& a, const Bounds& b) { return {a.low * b.low, a.high * b.high}; }
Bounds FloorDiv(const Bounds& a, const Bounds& b) { return {a.low / b.high, a.high / b.low}; }
Bool operator<(const Bounds& a, const Bounds& b)
{
    return a.high < b.low || a.low >= b.high ? Bool(a.high < b.low) : Bool(UNKNOWN);
}
Bool operator==(const Bounds& a, const Bounds& b) { return !(a < b) && !(b < a); }
Bounds Join(const Bounds& a, const Bounds& b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

void Print(const Tuple<Bounds>& shape)
{
    for (const Bounds& dim : shape) {
        std::printf("%ld~%ld ", dim.low, dim.high);
    }
    std::printf("%s\\n", shape.status.Failed() ? "error" : "");
}
"""

# x has the shape [8~16, 3].
EXPECTED = {
    "(window(x.shape[0], 3, 2, 1, 1, 1), x.size)": "4~8 24~48",
    "broadcast(x.shape, (5, 1, 1))": "5~5 8~16 3~3",
    "broadcast(x.shape, (10, 3))": "10~10 3~3",
    "broadcast(x.shape, (20, 3))": "error",
    "reduce(x.shape, -1, True) + x.shape[::-1]": "8~16 1~1 3~3 8~16",
    "tuple(d + 1 for d in x.shape if d > 4)": "9~17",
    "(2 if x.shape[0] > 10 else 4, max(x.shape), sum(x.shape) - x.rank)": "2~4 8~16 9~17",
}


@dataclass(frozen=True)
class Given:
    def port(self, port, reads_value):
        return "given"


def test_rules_run_on_a_domain_that_the_library_does_not_know(load, tmp_path):
    functions = []
    for index, rule in enumerate(EXPECTED):
        op = load(f'op: Probe\ninputs: {{x: {{dtype: float32}}}}\noutputs: {{y: {{dtype: x, shape: "{rule}"}}}}')
        body = RuleBody(op, Given())
        body.call("Print", body.expression(op.outputs[0].shape))
        functions.append(
            f"template <typename Int>\nvoid Rule{index}(const Tensor<Int>& given)\n{{\n{body.text()}\n}}\n"
        )
    calls = "".join(f"Rule{index}(x);" for index in range(len(functions)))
    main = f"int main() {{ Tensor<Bounds> x; x.shape = {{Bounds(8, 16), 3}}; {calls} }}\n"

    printed = run_program(tmp_path, f"using namespace {support.NAMESPACE};{BOUNDS}{''.join(functions)}{main}", ["call"])

    assert dict(zip(EXPECTED, map(str.strip, printed.splitlines()), strict=True)) == EXPECTED
