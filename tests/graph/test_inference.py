"""Nodes are checked against their specs, and shapes are inferred through a model."""

import itertools

import pytest

from tests.support.models import HEADER

SCALE = """\
op: Scale
types: {T: [float16, float32, int32]}
inputs:
  x: {dtype: T}
  bias: {dtype: T, kind: optional}
attrs:
  factor: {type: float, default: 1}
checks:
  - {rule: x.rank == 2, message: x must be a matrix}
outputs:
  y: {dtype: T, shape: x.shape, value: x * factor if bias is None else x * factor + bias}
socs:
  ascend910b: {rows: [{T: float32}]}
  ascend950: {rows: [{T: [float16, float32]}]}
"""


def scaled(tensor, call="custom.Scale(x)"):
    return f"({tensor} x) => ({tensor} y) {{ [scale] y = {call} }}"


@pytest.mark.parametrize(
    ("text", "options", "rule", "words"),
    [
        (scaled("double[2, 3]"), [], "refused-node", "has dtype double, but allows only"),
        (scaled("float[2]"), [], "refused-node", "x must be a matrix (x is float32[2])"),
        (scaled("float[2, 3]", "custom.Scale<size = 2>(x)"), [], "refused-node", "sets `size`"),
        (scaled("float[2, 3]", 'custom.Scale<factor = "a">(x)'), [], "refused-node", "must be a float"),
        (scaled("float[2, 3]", "custom.Scale<factor = float {1}>(x)"), [], "refused-node", "is a tensor or a graph"),
        (scaled("float[2, 3]", "custom.Scale(x, x, x)"), [], "refused-node", "has 3 inputs, and the spec 2"),
        (scaled("float[2, 3]", 'custom.Scale("", x)'), [], "refused-node", "`x` is required"),
        (scaled("int32[2, 3]"), [], "node-without-row", "its spec has no row with x: int32, y: int32"),
        (scaled("float16[2, 3]"), ["--soc", "Ascend910B"], "node-without-row", "ascend910b has no row"),
        (scaled("float[2, 3]"), ["--soc", "ascend310p"], "node-without-row", "no rows for ascend310p"),
        ("(float[2, 3] x) => (float[2, 4] y) { [scale] y = custom.Scale(x) }", [], "other-shape-in-model", "[2, 4]"),
    ],
)
def test_a_node_is_checked_against_its_spec(models, text, options, rule, words):
    models.spec("scale", SCALE)
    [(found, message)] = models.findings(text, *options)
    assert found == rule
    assert message.startswith("node `scale` (Scale): ")
    assert words in message


def test_a_call_that_a_soc_has_a_row_for_passes(models):
    models.spec("scale", SCALE)
    assert models.findings(scaled("float16[2, 3]"), "--soc", "ascend950") == []
    assert models.findings(scaled("float16[2, 3]")) == []


def test_every_fault_comes_in_one_run_and_repeated_ones_once(models):
    models.spec("scale", SCALE)
    models.use("add")
    text = """(float[2] x, float[3] w) => (float[2] c, float[2] d, float[2] e) <float[2] a, float[2] b> {
        a = custom.Scale(x) b = custom.Scale(a) c = custom.Scale(b) d = Add(x, w) e = Max(x, w) }"""
    result = models.run(text, "--run", "--save", "saved.onnx")
    assert result.status == 1
    assert result.out.count("error[refused-node]") == 3
    assert "so also for 2 later nodes" in result.out
    assert "node `e` (Max): ONNX refuses it: " in result.out
    assert "specs/scale.yaml:9:" in result.out
    assert not (models.tree / "saved.onnx").exists()


def test_json_keeps_findings_apart_from_the_nodes(models):
    models.spec("scale", SCALE)
    assert models.nodes(scaled("float[N, 3]")) == {
        "scale": {
            "name": "scale",
            "op": "Scale",
            "spec": "specs/scale.yaml",
            "outputs": [{"name": "y", "shape": ["N", 3], "dtype": "float32"}],
            "place": "device",
            "reason": "no input comes from the host",
            "group": None,
        }
    }
    refused = models.run(scaled("float[3]"), "--format", "json")
    assert (refused.status, refused.out[0], "error[refused-node]" in refused.err) == (1, "[", True)


def test_frameworks_come_before_the_op_type_and_rename_attrs(models):
    models.spec("elu", SCALE.replace("Scale", "Elu"))
    models.spec("scale", SCALE + "frameworks: {onnx: {op: Elu, opsets: [6, 22], attrs: {factor: alpha}}}")
    result = models.run(scaled("float[1, 2]", "Elu<alpha = 3.0>(x)"), "-d", "x=[[1,2]]", "--run")
    assert "Elu as Scale" in result.out
    assert "[[3., 6.]]" in result.out


def test_an_opset_that_the_spec_lacks_is_named(models):
    models.use("relu", "softmax")
    text = HEADER.replace("21", "{}") + "model (float[2, 3] x) => (float[2, 3] y) {{ y = {}(x) }}"
    assert models.column("spec", text.format(23, "Relu")) == {"y": "specs/relu.yaml"}
    assert [rule for rule, _ in models.findings(text.format(23, "Relu"))] == ["opset-without-plugin"]
    assert models.column("spec", text.format(11, "Softmax")) == {"y": None}


def test_two_specs_for_one_operator_are_named(models):
    models.use("relu")
    models.spec("second", models.tree.read("specs/relu.yaml").replace("op: Relu\n", "op: Second\n"))
    assert [rule for rule, _ in models.findings(scaled("float[2]", "Relu(x)"))] == ["two-specs-for-node"]


def test_only_a_faulty_spec_that_the_model_may_need_is_reported(models):
    models.spec("scale", SCALE.replace("int32", "int33"))
    assert models.findings(scaled("float[2]", "Relu(x)")) == []
    assert "unknown-dtype" in [rule for rule, _ in models.findings(scaled("float[2, 3]"))]


def test_a_host_only_operator_on_the_device_is_named(models):
    models.spec("scale", SCALE.partition("socs:")[0] + "host_cpu: {}")
    assert [rule for rule, _ in models.findings(scaled("float[2, 3]"))] == ["node-without-kernel"]


def test_what_nothing_defines_is_named_and_so_is_what_it_leaves_unchecked(models):
    models.use("relu")
    text = "(float[2] x) => (float[2] y) {} {{ t = custom.Other(x) y = Relu(t) }}"
    assert [message.split(":")[0] for _, message in models.findings(text.format(""))] == [
        "node `t` (Other)",
        "node `y` (Relu)",
    ]
    assert len(models.findings(text.format("<float[2] t>"))) == 1


CONV = """(float[N, 3, H, 8] x, float[4, 3, 3, 3] w) => (float[?, ?, ?, ?] y) {
    c = Conv<strides = [2, 2]>(x, w) a = Abs(c) y = Concat<axis = 0>(a, a) }"""


def test_dims_are_numbers_ranges_or_symbols(models):
    models.use("conv", "concat")
    assert models.shapes(CONV, "-i", "x=1x3x9x8")["y"] == [2, 4, 4, 3]
    assert models.shapes(CONV)["y"] == ["2 * N", 4, "(H - 1) // 2", 3]
    [output] = models.nodes(CONV, "-i", "x=1~4,3,5~9,8")["y"]["outputs"]
    assert (output["shape"], output["ranges"]) == ([-1, 4, -1, 3], [[2, 8], [4, 4], [2, 4], [3, 3]])
    assert "assuming H >= 3" in models.run(CONV).out


COMPUTED = """(float[B, T, 12] x) => (float[?, ?, ?] y, float[?, ?] ones, int64[?] steps, float[?, ?, ?] wide)
    <int64[1] zero = {0}, int64[1] one = {1}, int64[1] rest = {-1}, int64[1] four = {4}, int64 i0 = {0}, int64 i1 = {1},
     float[1, 1, 1] seed = {1}> {
    s = Shape(x) b = Slice(s, zero, one) t = Gather(s, i1) ts = Unsqueeze(t, zero) rows = Mul(b, ts)
    wanted = Concat<axis = 0>(rows, rest, four) y = Reshape(x, wanted)
    more = Add(ts, one) square = Concat<axis = 0>(ts, more) ones = ConstantOfShape(square)
    steps = Range(i0, t, i1) wide = Expand(seed, s) }"""


@pytest.mark.parametrize("specs", [(), ("gather", "concat", "reshape", "mul", "add")])
def test_the_values_of_shape_tensors_are_carried_along(models, specs):
    models.use(*specs)
    shapes = models.shapes(COMPUTED)
    found = [shapes[name] for name in ("y", "ones", "steps", "wide")]
    assert found == [["B * T", 3, 4], ["T", "T + 1"], ["T"], ["B", "T", 12]]
    assert models.shapes(COMPUTED, "-i", "x=2x5x12")["y"] == [10, 3, 4]
    assert models.nodes(COMPUTED, "-i", "x=2,1~5,12")["ones"]["outputs"][0]["ranges"] == [[1, 5], [2, 6]]
    assert "int64[3] = [B * T, -1, 4]" in models.run(COMPUTED).out


def test_a_quotient_that_may_be_negative_is_not_taken_for_a_floor(models):
    text = """(float[N] x) => (float[?] y) <int64[1] five = {5}, int64[1] two = {2}> {
        s = Shape(x) d = Sub(s, five) q = Div(d, two) r = Add(q, five) y = ConstantOfShape(r) }"""
    assert models.shapes(text)["y"] == [-1]
    assert models.shapes(text, "-i", "x=2")["y"] == [4]


def test_a_dims_name_may_be_any_text(models):
    text = '(float["batch size", "批", "in", "2d"] x) => (float[?, ?, ?, ?] y) { y = Abs(x) }'
    assert models.shapes(text, "--save", "saved.onnxtxt")["y"] == ["batch_size", "批", "in_", "dim_3"]
    assert models.tree.read("saved.onnxtxt").count('"batch size"') == 2


def test_pytorchs_expand_and_repeat_keep_their_names(models):
    text = """(float[N, 1, L] x) => (float[?, ?, ?] y, float[?, ?, ?] tiled, int64[?] steps)
        <int64[2] tail = {4, -1}, int64[3] ones = {1, 1, 1}, int64 kept = {-1}, int64 i0 = {0}, int64 i1 = {1}> {
        s = Shape(x) n = Shape<end = 1>(x) wanted = Concat<axis = 0>(n, tail) is_kept = Equal(wanted, kept)
        shape = Where(is_kept, ones, wanted) y = Expand(x, shape) tiled = Tile(x, shape)
        first = Gather(s, i0) steps = Range(i1, first, i1) }"""
    shapes = models.shapes(text)
    assert [shapes[name] for name in ("y", "tiled", "steps")] == [["N", 4, "L"], ["N * N", 4, "L"], ["max(N - 1, 0)"]]


def test_a_slice_has_the_size_that_python_gives_it(models):
    bounds = {"m": "M", "zero": 0, "two": 2, "back": -2, "last": 2**63 - 1}
    constants = ", ".join(f"int64[1] {name} = {{{value}}}" for name, value in bounds.items() if name != "m")
    nodes = " ".join(f"{start}_{end} = Slice(x, {start}, {end})" for start in bounds for end in bounds)
    shapes = models.shapes(f"(float[N] x, float[M] w) => (float[?] m_m) <{constants}> {{ m = Shape(w) {nodes} }}")
    assert (shapes["zero_m"], shapes["zero_back"], shapes["zero_last"]) == (["min(M, N)"], ["max(N - 2, 0)"], ["N"])
    for start, end, n, m in itertools.product(bounds, bounds, range(5), range(5)):
        first, last, size = (
            eval(str(each), {"N": n, "M": m}) for each in (bounds[start], bounds[end], *shapes[f"{start}_{end}"])
        )
        assert size == len(range(n)[first:last]), (start, end)


def test_an_integer_that_overflows_wraps_around(models):
    text = """() => (int64[1] y, int32[1] z) <int64[1] most = {9223372036854775807}> {
        y = Add(most, most) c = Cast<to = 6>(most) z = Abs(c) }"""
    table = models.run(text).out
    assert all(cell in table for cell in ("int64[1] = [-2]", "int32[1] = [-1]", "int32[1] = [1]"))


def test_an_expression_that_doubles_at_each_node_is_given_up(models):
    chain = " ".join(f"u{i} = Add(t{i}, m) t{i + 1} = Mul(u{i}, t{i})" for i in range(40))
    text = f"(float[N] x, float[M] w) => (float[?] y) {{ t0 = Shape(x) m = Shape(w) {chain} y = ConstantOfShape(t40) }}"
    assert models.shapes(text)["y"] == [-1]


def test_a_reshape_without_a_spec_must_keep_its_elements(models):
    text = "(float[N, 3] x) => (float[?] y) <int64[1] traced = {6}> { y = Reshape(x, traced) }"
    assert models.findings(text, "-i", "x=2x3") == []
    [(rule, message)] = models.findings(text, "-i", "x=4x3")
    assert (rule, "float32[4, 3] cannot be reshaped to float32[6]" in message) == ("refused-node", True)


@pytest.mark.parametrize(
    ("op", "call", "words", "result"),
    [
        ("LeakyRelu", "LeakyRelu<alpha = 3.0>(x)", "the node sets `alpha`", "[[-3.,  2.]]"),
        ("ReduceMax", "ReduceMax(x)", "the spec gives float32[1, 2], and ONNX float32[1, 1]", "[[2.]]"),
    ],
)
def test_a_spec_that_only_shares_the_name_of_onnxs_operator_is_passed_over(models, op, call, words, result):
    models.spec("scale", SCALE.replace("Scale", op))
    ran = models.run(f"(float[1, 2] x) => (float[?, ?] y) {{ y = {call} }}", "-d", "x=[[-1,2]]", "--run")
    assert ran.status == 0
    assert all(each in ran.out for each in ("warning[node-not-checked]", words, result))


@pytest.mark.parametrize("call", ["Add(two)", "Add(two, three)", "Add(one, two)"])
def test_a_spec_may_be_laxer_than_onnx_with_shape_tensors(models, call):
    spec = SCALE.replace("int32", "int64").replace("x.rank == 2", "x.rank == 1").partition("socs:")[0]
    models.spec("scale", spec + "frameworks: {onnx: {op: Add, opsets: [7, 22]}}")
    text = f"""(float[N] a, float[N, 2] b, float[N, 2, 3] c) => (int64[?] y) {{
        one = Shape(a) two = Shape(b) three = Shape(c) y = {call} }}"""
    assert models.shapes(text)["y"] == [1 if "one" in call else 2]
