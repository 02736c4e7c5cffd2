"""Folding and host scheduling. A test that names some of GE's own tests has their graph and GE's decision."""

import numpy as np
import onnx
import pytest

from opgen.graph import folding
from tests.support.checkout import ROOT


def spec(op, value, inputs="a, b", host="host_cpu: {}", shape="broadcast(a.shape, b.shape)", extra=""):
    ports = ", ".join(f"{name.strip()}: {{dtype: T}}" for name in inputs.split(","))
    return f"""\
op: {op}
types: {{T: [float32, int64]}}
inputs: {{{ports}}}
outputs:
  y: {{dtype: T, shape: "{shape}", value: "{value}"}}
  {extra}
socs: [ascend910b]
{host}
"""


@pytest.fixture
def project(models):
    """`Yes` operators have host code, and `No` operators have none."""
    models.spec("add_yes", spec("AddYes", "a + b"))
    models.spec("add_no", spec("AddNo", "a + b", host=""))
    models.spec("sum_yes", spec("SumYes", "a + b + c", "a, b, c"))
    models.spec("copy_no", spec("CopyNo", "a", "a", host="", shape="a.shape"))
    models.spec("loss_yes", spec("LossYes", "a - b", "a, b, c", extra="z: {dtype: T, shape: c.shape, value: c * c}"))
    models.spec("pick_yes", spec("PickYes", "a[a > 1]", "a", shape="(unknown,)"))
    return models


CONSTANTS = "<float[2] one = {1, 2}, float[2] two = {10, 20}, float[2] three = {3, 4}, float[2] four = {5, 6}>"


def saved(models, text, *options):
    nodes = models.column("place", text, "--save", "saved.onnx", *options)
    model = onnx.load(models.tree / "saved.onnx")
    onnx.checker.check_model(model)
    constants = {each.name: onnx.numpy_helper.to_array(each).tolist() for each in model.graph.initializer}
    return nodes, constants, [node.op_type for node in model.graph.node]


class TestFolding:
    def test_constants_are_folded_and_a_node_without_host_code_stays(self, project):
        """GE: folding_addn, test_folding_free_attrs, ConstantFoldingAddNSuccess, ConstantFoldingNotchanged."""
        text = f"() => (float[2] y) {CONSTANTS} {{ s = custom.AddYes(one, two) y = custom.CopyNo(s) }}"
        assert saved(project, text) == ({"s": "folded", "y": "device"}, {"s": [11, 22]}, ["CopyNo"])

    def test_a_constant_that_another_node_reads_is_kept(self, project):
        """GE: folding_without_one_const."""
        body = "s = custom.AddYes(one, two) y = custom.CopyNo(s) z = custom.CopyNo(two)"
        _, constants, ops = saved(project, f"() => (float[2] y, float[2] z) {CONSTANTS} {{ {body} }}")
        assert (constants, ops) == ({"s": [11, 22], "two": [10, 20]}, ["CopyNo", "CopyNo"])

    def test_folding_goes_on(self, project):
        """GE: continues_fold."""
        body = "s = custom.SumYes(one, two, four) t = custom.AddYes(s, three) y = custom.CopyNo(t)"
        assert saved(project, f"() => (float[2] y) {CONSTANTS} {{ {body} }}")[1:] == ({"t": [19, 32]}, ["CopyNo"])

    def test_each_output_becomes_a_constant(self, project):
        """GE: multiple_output."""
        body = "p, q = custom.LossYes(one, two, three) y = custom.CopyNo(p) z = custom.CopyNo(q)"
        _, constants, _ = saved(project, f"() => (float[2] y, float[2] z) {CONSTANTS} {{ {body} }}")
        assert constants == {"p": [-9, -18], "q": [9, 16]}

    def test_nothing_is_folded_without_host_code(self, project):
        """GE: not_change1."""
        nodes = project.nodes(f"() => (float[2] y) {CONSTANTS} {{ s = custom.AddNo(one, two) y = custom.CopyNo(s) }}")
        assert [node["place"] for node in nodes.values()] == ["device", "device"]
        assert "its inputs are constants, but its spec has no `host_cpu`" in nodes["s"]["reason"]

    @pytest.mark.parametrize("first", ["one", "w"])
    def test_an_input_that_is_no_constant_stops_it(self, project, first):
        """GE: not_change2, not_constant_input_ignore_pass, test_folding_with_data_input_no_output."""
        text = f"(float[2] x, float[2] w) => (float[2] y) {CONSTANTS} {{ y = custom.AddYes({first}, x) }}"
        assert project.column("place", text) == {"y": "device"}

    def test_known_shapes_count_as_constants(self, project):
        """GE: test_run_mark_potential_const."""
        text = (
            "(float[1, 2, 3] x, float[4, 5, 6] w) => (int64[3] y) { a = Shape(x) b = Shape(w) y = custom.AddYes(a, b) }"
        )
        assert saved(project, text) == (dict.fromkeys("aby", "folded"), {"y": [5, 7, 9]}, [])

    def test_known_shapes_do_not_fold_a_node_without_host_code(self, project):
        """GE: test_run_unmark_potential_const."""
        text = "(float[1, 2, 3] x) => (int64[3] y) { a = Shape(x) y = custom.AddNo(a, a) }"
        assert project.column("place", text) == {"a": "folded", "y": "device"}

    def test_folding_finds_a_shape_that_inference_cannot(self, project):
        """GE: test_kernel_computed_shape_changed_on_potential."""
        text = "(float[1, 2, 3] x) => (int64[?] y) { a = Shape(x) p = custom.PickYes(a) y = custom.CopyNo(p) }"
        assert project.shapes(text) == {"a": [3], "p": [2], "y": [2]}

    def test_empty_outputs_are_not_folded(self, project):
        """GE: test_need_ignore_pass_empty_output."""
        nodes = project.nodes("() => (float[0] y) <float[0] none = {}> { y = custom.AddYes(none, none) }")
        assert (nodes["y"]["place"], "empty outputs" in nodes["y"]["reason"]) == ("device", True)

    def test_a_node_without_inputs_is_not_folded(self, project):
        project.spec("zero", "op: Zero\noutputs: {y: {dtype: float32, shape: '(2,)', value: zeros(2)}}\nhost_cpu: {}")
        assert project.column("place", "() => (float[2] y) { y = custom.Zero() }") == {"y": "device"}

    def test_an_operator_that_nothing_defines_is_left_as_it_is(self, project):
        """GE: unlikely1."""
        text = f"() => (float[2] y) {CONSTANTS} {{ y = custom.Other(one) }}"
        assert saved(project, text) == ({"y": "unknown"}, {"one": [1, 2]}, ["Other"])

    def test_what_the_toolkit_may_fold_is_unknown_and_so_is_what_follows(self, project):
        body = "s = Sin(one) t = custom.AddYes(s, two) u = custom.AddNo(s, two) y = custom.AddYes(t, x)"
        places = project.column("place", f"(float[2] x) => (float[2] y, float[2] u) {CONSTANTS} {{ {body} }}")
        assert places == {"s": "unknown", "t": "unknown", "u": "device", "y": "device"}

    def test_ge_folds_some_operators_itself(self, project):
        constants = "<float[2] one = {1, 2}, int64[2] column = {2, 1}>"
        text = f"() => (float[2, 2] y) {constants} {{ c = Reshape(one, column) y = Mul(c, one) }}"
        assert saved(project, text) == ({"c": "folded", "y": "folded"}, {"y": [[1, 2], [2, 4]]}, [])

    def test_one_of_canns_own_op_types_may_have_host_code_that_its_spec_lacks(self, project):
        project.use("sqrt")
        assert project.column("place", f"() => (float[2] y) {CONSTANTS} {{ y = Sqrt(one) }}") == {"y": "unknown"}

    def test_a_default_that_is_overridden_is_no_constant(self, project):
        text = "(float[2] one) => (float[2] y) <float[2] one = {1, 2}> { y = custom.AddYes(one, one) }"
        assert project.column("place", text) == {"y": "folded"}
        assert project.column("place", text, "-i", "one=2") == {"y": "device"}

    def test_a_random_result_is_never_taken_for_a_constant(self, project):
        body = "r = RandomUniformLike<high = 9.0>(one) n = Cast<to = 7>(r) y = ConstantOfShape(n)"
        assert project.shapes(f"() => (float[?, ?] y) {CONSTANTS} {{ {body} }}")["y"] == [-1, -1]

    def test_a_constant_beyond_the_limit_is_not_computed(self, project, monkeypatch):
        monkeypatch.setattr(folding, "MOST_BYTES", 7)
        text = f"() => (float[2] y) {CONSTANTS} {{ y = custom.AddYes(one, two) }}"
        assert [rule for rule, _ in project.findings(text)] == ["constant-not-computed"]
        assert saved(project, text)[::2] == ({"y": "unknown"}, ["AddYes"])

    def test_constants_for_which_a_node_has_no_result_are_an_error(self, project):
        project.spec("look", spec("Look", "take(a, astype(b, int64))", shape="b.shape"))
        [(rule, message)] = project.findings(f"() => (float[2] y) {CONSTANTS} {{ y = custom.Look(one, two) }}")
        assert (rule, "index 10" in message) == ("refused-node", True)


def with_host_code(models, *names, host="host_cpu: {builtin: true}"):
    models.use(*names)
    for name in names:
        models.tree.append(f"specs/{name}.yaml", f"\n{host}\n")


SHAPE_THEN_GATHER = "(float[N, 4] x) => (int64 g) <int64 first = {0}> { s = Shape(x) g = Gather(s, first) }"


class TestScheduling:
    def test_a_shape_is_computed_on_the_host_up_to_a_node_without_host_code(self, project):
        """GE: TestSucc."""
        with_host_code(project, "gather", "concat")
        project.spec("non_zero", spec("NonZeroNo", "a[a != 0]", "a", host="", shape="(unknown,)"))
        text = """(float[N, M] x) => (float[?, ?] y) <int64 i = {0}, int64 j = {1}, int64[1] axes = {0}> {
            s1 = Shape(x) g1 = Gather(s1, i) u1 = Unsqueeze(g1, axes)
            s2 = Shape(x) g2 = Gather(s2, j) u2 = Unsqueeze(g2, axes)
            c = Concat<axis = 0>(u1, u2) n = custom.NonZeroNo(c) y = Reshape(x, n) }"""
        on_host = dict.fromkeys(["s1", "g1", "u1", "s2", "g2", "u2", "c"], "host")
        assert project.column("place", text) == on_host | {"n": "device", "y": "device"}

    def test_a_node_whose_host_code_takes_it_moves(self, project):
        """GE: HostCpuSupportCheckSucceedsWithKernelStore."""
        with_host_code(project, "gather")
        assert project.column("place", SHAPE_THEN_GATHER, "--host-input", "x") == {"s": "host", "g": "host"}

    def test_a_node_whose_host_code_has_no_row_for_it_stays(self, project):
        """GE: HostCpuSupportCheckFailsWithKernelStore."""
        project.spec("add_yes", spec("AddYes", "a + b") + "rows: [{T: float32}]")
        result = project.run("(float[N] x) => (int64[1] y) { s = Shape(x) y = custom.AddYes(s, s) }")
        assert "device         its inputs are small and on the host, but its Host CPU form has no row" in result.out

    def test_a_host_input_starts_it_and_constants_count_as_on_the_host(self, project):
        """GE: IsExecOnHost, IsExecOnHost_ConstOp."""
        text = f"(float[2] x, float[N] other) => (float[2] y) {CONSTANTS} {{ y = custom.AddYes(x, one) }}"
        assert project.column("place", text, "--host-input", "x") == {"y": "host"}
        assert project.column("place", text) == {"y": "device"}

    def test_a_host_input_that_nothing_reads_moves_nothing(self, project):
        """GE: HostInputWithoutConsumerNotMarkedAsModelInput."""
        text = "(float[2] x, float[2] w, float[N] other) => (float[2] y) { y = custom.AddYes(w, w) }"
        assert project.column("place", text, "--host-input", "x") == {"y": "device"}

    def test_a_static_graph_is_left_alone(self, project):
        """GE: Run_WithStaticGraph."""
        nodes = project.nodes("(float[2] x) => (float[2] y) { y = custom.AddYes(x, x) }", "--host-input", "x")
        assert (nodes["y"]["place"], nodes["y"]["reason"]) == ("device", "the graph is static")

    @pytest.mark.parametrize(("shape", "place"), [("8", "host"), ("9", "device"), ("1~4", "device"), ("N", "device")])
    def test_an_input_must_be_known_to_be_small(self, project, shape, place):
        """GE: CheckInputForHostExec_NotSmallEnough."""
        text = "(float[N] x) => (float[?] y) { y = custom.AddYes(x, x) }"
        assert project.column("place", text, "--host-input", "x", "-i", f"x={shape}") == {"y": place}

    def test_every_input_must_be_on_the_host(self, project):
        """GE: CheckInputForHostExec_PeerNotHost."""
        text = "(float[2] x, float[2] w, float[N] other) => (float[2] y) { y = custom.AddYes(x, w) }"
        assert project.column("reason", text, "--host-input", "x") == {"y": "`w` is on the device"}

    def test_an_absent_input_keeps_a_node_on_the_device(self, project):
        """GE: CheckInputForHostExec_NullInputDesc."""
        text = spec("AddYes", "a if b is None else a + b", shape="a.shape")
        project.spec("add_yes", text.replace("b: {dtype: T", "b: {kind: optional, dtype: T"))
        text = "(float[N] x) => (int64[1] y, int64[1] z) { s = Shape(x) y = custom.AddYes(s) z = custom.AddYes(s, s) }"
        assert project.column("place", text) == {"s": "host", "y": "device", "z": "host"}

    def test_an_output_must_be_small_or_have_one_unknown_dim(self, project):
        text = """(float[3, 1] x, float[3] w, float[N] other) => (float[3, 3] y, float[?] q) {
            y = custom.AddYes(x, w) p = custom.PickYes(w) q = custom.AddYes(p, p) }"""
        places = project.column("place", text, "--host-input", "x", "--host-input", "w")
        assert places == {"y": "device", "p": "host", "q": "device"}

    def test_a_shape_that_depends_on_data_makes_a_graph_dynamic(self, project):
        text = "(float[2] x) => (int64[1] y) { p = custom.PickYes(x) s = Shape(p) y = custom.AddYes(s, s) }"
        assert project.column("place", text) == {"p": "device", "s": "host", "y": "host"}

    def test_without_a_spec_the_toolkit_decides_also_for_what_follows(self, project):
        text = SHAPE_THEN_GATHER.replace("first) }", "first) y = custom.AddYes(g, g) z = custom.AddNo(g, g) }")
        assert project.column("place", text) == {"s": "host", "g": "unknown", "y": "unknown", "z": "device"}


def test_the_examples_show_what_the_manual_says(tree):
    def ran(name, *options):
        result = tree.succeeds("graph", ROOT / f"examples/graphs/{name}.onnxtxt", "--out", "out", *options)
        return [line.split("  ")[0] for line in result.out.splitlines() if "  host  " in line or "  folded  " in line]

    on_host = ["--host-input", "x", "--host-input", "y", "-d", "factor=[2]"]
    assert ran("folding") == ["add"]
    assert np.load(tree / "out/sum.npy").tolist() == [3]
    assert ran("scheduling", *on_host, "-d", "x=[1,2,3,4]", "-d", "y=[5,6,7,8]") == ["add"]
    assert np.load(tree / "out/product.npy").tolist() == [12, 16, 20, 24]
    assert ran("scheduling", *on_host, "-i", "x=1024") == []
