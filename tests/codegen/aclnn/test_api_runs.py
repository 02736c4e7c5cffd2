"""Runs the generated L0 and L2 code on a mock of opbase, which prints what was queued."""

import math
from collections import defaultdict
from dataclasses import dataclass

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.cases.derive import all_cases
from opgen.native.toolchain import Program
from tests.support.aclnn import AWKWARD, HERE, SPECS, is_host_list, project_files
from tests.support.checkout import needs_gxx

pytestmark = needs_gxx

SAMPLED = ("add", "cast", "concat_d", "reduce_sum", "split_v")
SOCS = ("ascend310p", "ascend910b", "ascend910_93", "ascend950", "unknown")
OPDEV = ("common_types", "format_utils", "make_op_executor", "op_dfx", "op_executor", "op_log", "tensor_view_utils")
HEADERS = ("aclnn/aclnn_base", "aclnn_kernels/contiguous", "opdev/platform", *(f"opdev/{name}" for name in OPDEV))
NULLPTR, INVALID = 161001, 161002
OPBASE_LOG = "".join(
    f"#define OP_LOGE_FOR_INVALID_{sort}_WITH_REASON(function, names, given, reason) "
    f'std::puts(("mistake {sort}|" + function + "|" + names + "|" + given + "|" + reason).c_str())\n'
    for sort in ("SHAPES", "DTYPES", "FORMATS", "VALUES")
)


@dataclass
class T:
    label: str
    shape: tuple
    dtype: str = "float32"
    format: str = "ND"
    strided: bool = False

    def __str__(self):
        fields = (self.label, DTYPES[self.dtype].value, FORMATS[self.format], self.strided, *self.shape)
        return ",".join(map(str, fields))


def word(value):
    if isinstance(value, list | tuple):
        return "".join(f"{word(item)} " for item in value)
    return "null" if value is None else f"={value}" if isinstance(value, str) else str(value)


class Printed(defaultdict):
    """The lines that a run printed, by their first word."""

    @property
    def status(self):
        return int(self["status"][0])

    def is_refused(self, status, reason):
        return self.status == status and reason in self["error"][0] and not self["kernel"]


def built(load, render, toolchain, names, flags=()):
    files = project_files(render, names, "op_api")
    main = [f'#include "{path}"' for path in files if path.endswith(".cpp")]
    main += ['#include "api_driver.h"', "int main(int argc, char** argv) {"]
    for op in (load(SPECS[name]).op for name in names):
        main.append(
            f'if (argv[1] == std::string("{op}")) driver::Run(aclnn{op}GetWorkspaceSize, aclnn{op}, argc, argv);'
        )
    files["main.cpp"] = "\n".join([*main, "}"])
    files |= {f"{header}.h": '#include "opdev_mock.h"\n' for header in HEADERS}
    files["log/log.h"] = OPBASE_LOG
    program = Program(files, ["main.cpp"], flags=["-Wall", "-Wextra", "-Werror", *flags], include=[HERE], libraries=())

    executable = toolchain.build(program)

    def run(op, *arguments, soc="ascend950", failing=""):
        finished = toolchain.run(executable, [op, str(SOCS.index(soc)), failing, *map(word, arguments)])
        assert finished.ok, finished.output
        printed = Printed(list)
        for line in finished.output.splitlines():
            key, _, rest = line.partition(" ")
            printed[key].append(rest)
        return printed

    return run


@pytest.fixture(scope="module")
def api(load, render, toolchain):
    return built(load, render, toolchain, (*AWKWARD, *SAMPLED))


def every(dtype="float32", **changes):
    inputs = {
        "x": T("x", (2, 3), dtype),
        "bias": None,
        "from_": [T("f0", (4,), dtype), T("f1", (5,), dtype)],
        "axes": [0],
        "more": None,
        "state": T("state", (6,)),
    }
    attrs = {"call": 2, "eps": 0.25, "device": 1.5, "keep": False, "mode": None, "args": None, "to": 3}
    attrs |= {"pads": None, "scales": None, "flags": None, "count": 7, "kinds": None}
    outputs = {
        "y": T("y", (3,), dtype),
        "cast": T("cast", (1, 2, 2), "int32"),
        "parts": [T("p0", (4, 7), dtype), T("p1", (5, 7), dtype)],
        "open": None,
    }
    return ("Every", *(inputs | attrs | outputs | changes).values())


def test_a_call_queues_the_kernel_with_its_ports_in_order_then_copies_the_results(api):
    run = api(*every())
    assert (run.status, run["workspace"], run["kernel"]) == (0, ["512"], ["Every"])
    assert run["input"] == [
        "x DT_FLOAT[2, 3]",
        "null",
        "[f0 DT_FLOAT[4], f1 DT_FLOAT[5]]",
        "[0] DT_INT64[1]",
        "null",
        "state DT_FLOAT[6]",
    ]
    assert run["output"] == [
        "new0 DT_FLOAT[3]",
        "new1 DT_INT32[1, 2, 2]",
        "state DT_FLOAT[6]",
        "[new2 DT_FLOAT[4, 7], new3 DT_FLOAT[5, 7]]",
        "new4 DT_INT64[2]",
    ]
    assert run["copy"] == ["new0 to y", "new1 to cast", "new2 to p0", "new3 to p1"]


def test_null_attrs_get_their_defaults_and_floats_are_narrowed(api):
    scalars = ["2", "0.250000f", "1.500000f", "false"]
    assert api(*every())["attr"] == [
        *scalars,
        *("'a\"b\\'", "'same'", "3", "[1, 2]", "[0.500000f, inff]", "[true, false]", "7", "[1, 9]"),
    ]


def test_given_attrs_outlive_the_caller_s_lists(api):
    changes = {"mode": "same", "args": "", "to": 1, "pads": [], "scales": [1, 2], "flags": [True], "keep": True}
    run = api(*every(**changes, y=T("y", (1, 3)), cast=T("cast", (2,), "float16")))
    assert run["attr"][3:-1] == ["true", "'same'", "''", "1", "[]", "[1.000000f, 2.000000f]", "[true]", "7"]


def test_optional_ports_are_passed_where_given(api):
    run = api(*every(bias=T("bias", (3,)), more=[9], open=T("open", (2,), "int8")))
    assert (run["input"][1], run["input"][4]) == ("bias DT_FLOAT[3]", "[9] DT_INT64[1]")
    assert (run["output"][4], run["copy"][-1]) == ("new4 DT_INT8[2]", "new4 to open")


def test_a_dynamic_port_may_be_empty(api):
    run = api(*every(from_=[], parts=[]))
    assert (run.status, run["input"][2], run["output"][3]) == (0, "[]", "[]")


def test_strided_inputs_are_packed_and_one_in_place_is_copied_back(api):
    shapes = {"x": (2, 3), "bias": (3,), "state": (6,)}
    strided = {name: T(name, shape, strided=True) for name, shape in shapes.items()}
    run = api(*every(**strided, from_=[T("f0", (4,)), T("f1", (5,), strided=True)]))
    assert run["input"][:3] == [
        "packed(x) DT_FLOAT[2, 3]",
        "packed(bias) DT_FLOAT[3]",
        "[f0 DT_FLOAT[4], packed(f1) DT_FLOAT[5]]",
    ]
    assert run["input"][5] == run["output"][2] == "packed(state) DT_FLOAT[6]"
    assert "packed(state) to state" in run["copy"]


@pytest.mark.parametrize("name", ["x", "from_", "axes", "state", "y", "cast", "parts"])
def test_a_required_port_must_not_be_null(api, name):
    assert api(*every(**{name: None})).is_refused(NULLPTR, f"{name.rstrip('_')} must not be")


def test_a_list_must_not_hold_a_null(api):
    assert api(*every(from_=[T("f0", (4,)), None])).is_refused(NULLPTR, "from must not be or hold null")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"x": T("x", (2, 3), "int8")}, "(x: int8)"),
        ({"bias": T("bias", (3,), "float16")}, "with another tensor, which is float32 (bias: float16)"),
        ({"y": T("y", (3,), "float16")}, "float32 ND, float16 ND, int32 ND"),
        ({"cast": T("cast", (1, 2, 2), "float16")}, "no kernel on this SoC"),
        ({"open": T("open", (2,), "float32")}, "(open: float32)"),
        ({"state": T("state", (1,) * 9)}, "it has more than 8 dims (state: "),
        ({"x": T("x", (2, 3), format="FRACTAL_NZ")}, "it has a private format (x: FRACTAL_NZ)"),
        ({"bias": T("bias", (4,))}, "bias is None or bias.shape == x.shape[-1:]"),
        ({"more": [0]}, "more.value[0] > 0"),
        ({"mode": "other"}, "mode must be among"),
        ({"eps": 1e-60}, "eps > 0"),
        ({"to": DTYPES["bool"].value}, "cast.dtype != bool"),
        ({"count": 9}, "part.dtype == float16"),
        ({"axes": [2]}, "the shape of y"),
        ({"y": T("y", (1, 3))}, "the inputs make it [3] (y: [1, 3])"),
        ({"open": T("open", (1,), "int8")}, "the inputs make it [2] (open: [1])"),
        ({"parts": []}, "the inputs make it [4, 7], [5, 7] (parts: an empty list)"),
    ],
)
def test_a_bad_call_is_refused_with_its_reason(api, changes, reason):
    assert api(*every(**changes)).is_refused(INVALID, reason)


def test_eight_dims_are_allowed(api):
    assert api(*every(state=T("state", (1,) * 8))).status == 0


def test_each_soc_has_its_own_rows(api):
    statuses = {soc: api(*every("float16"), soc=soc).status for soc in ("ascend950", "ascend910b")}
    assert statuses == {"ascend950": 0, "ascend910b": INVALID}
    assert api(*every("float32"), soc="ascend910b").status == 0


def test_a_call_whose_outputs_are_all_empty_is_checked_but_queues_nothing(api):
    run = api("Add", T("a", (0, 2)), T("b", (0, 2)), T("y", (0, 2)))
    assert (run.status, run["workspace"], run["kernel"]) == (0, ["0"], [])
    assert api("Add", T("a", (0, 2)), T("b", (0, 3)), T("y", (0, 2))).status == INVALID


def test_an_empty_input_still_runs_where_an_output_has_elements(api):
    run = api(*every(x=T("x", (0, 3)), count=0, parts=[T("p0", (4, 0)), T("p1", (5, 0))]))
    assert (run["kernel"], run["copy"]) == (["Every"], ["new0 to y", "new1 to cast"])


@pytest.mark.parametrize("failing", ["Contiguous", "AllocTensor", "Queue", "ViewCopy"])
def test_a_failure_in_opbase_is_an_inner_error(api, failing):
    assert api(*every(), failing=failing).status // 1000 == 561


def test_a_plain_format_fits_a_port_that_is_nd(api):
    assert api("Add", T("a", (2,), format="NCL"), T("b", (2,)), T("y", (2,), format="NCL"))["copy"] == ["new0 to y"]


def test_nd_is_taken_for_the_first_row_s_format(api):
    run = api("Pool", T("x", (2, 3, 4, 5), "float16"), T("y", (2, 3, 1, 1), "float16"))
    assert run["input"] == ["view(x) DT_FLOAT16[2, 3, 4, 5]FORMAT_NCHW"]
    assert (run["output"], run["copy"]) == (["new0 DT_FLOAT16[2, 3, 1, 1]FORMAT_NCHW"], ["view(new0) to y"])


def test_a_named_format_picks_its_row_and_the_output_must_agree(api):
    x = T("x", (2, 3, 4, 5), "float16", "NHWC")
    runs = {each: api("Pool", x, T("y", (2, 1, 1, 5), "float16", each)) for each in ("ND", "NHWC", "NCHW")}
    assert runs["ND"]["output"] == runs["NHWC"]["output"] == ["new0 DT_FLOAT16[2, 1, 1, 5]FORMAT_NHWC"]
    assert runs["NCHW"].is_refused(INVALID, "no kernel on this SoC")


def test_a_kernel_that_takes_strides_writes_in_place_without_a_copy(api):
    run = api("Step", [T("w0", (2,)), T("w1", (3,), strided=True)], T("table", (4,), "int32", strided=True), [1])
    ports = ["[w0 DT_FLOAT[2], packed(w1) DT_FLOAT[3]]", "view(table) DT_INT32[4] strided"]
    assert (run["input"][:2], run["output"], run["copy"]) == (ports, ports, ["packed(w1) to w1"])


def test_a_list_of_integers_takes_the_dtype_that_it_shares_and_must_fit_it(api):
    for dtype in ("int32", "int64"):
        assert api("Step", [], T("table", (4,), dtype), [5])["input"][2] == f"[5] {DTYPES[dtype].enum}[1]"
    run = api("Step", [], T("table", (4,), "int32"), [-(2**31), 2**31])
    assert run.is_refused(INVALID, "does not fit its dtype (at: 2147483648)")


def test_the_caller_s_outputs_decide_what_the_spec_leaves_open(api):
    run = api("Told", T("y", (0, 2), "int8", "NHWC"), [T("z", (0,), "int8")])
    assert run["output"] == ["new0 DT_INT8[0, 2]FORMAT_NHWC", "[new1 DT_INT8[0]]"]


def test_an_operator_without_outputs_runs(api):
    assert api("Sink", T("x", (0,)))["input"] == ["x DT_FLOAT[0]"]
    assert api("Sink", T("x", (1,)), failing="Queue").status == 561000


def distinct(shape=(2, 3), **changes):
    size = math.prod(shape)
    outputs = {
        "values": T("values", (size,)),
        "inverse": T("inverse", shape, "int32"),
        "places": T("places", (size, len(shape)), "int64"),
    }
    return ("Distinct", T("x", shape), *(outputs | changes).values())


def test_a_kernel_that_decides_shapes_writes_the_caller_s_tensors_and_reports_in_one_more(api):
    run = api(*distinct())
    assert run["output"] == ["values DT_FLOAT[6]", "new0 DT_INT32[2, 3]", "places DT_INT64[6, 2]"]
    assert run["outshape"] == ["new1 DT_INT64[18] 0", "new1 DT_INT64[18] 2"]
    assert (run["stored"], run["copy"]) == (["values", "places"], ["new0 to inverse"])


@pytest.mark.parametrize(
    ("changes", "status", "reason"),
    [
        ({"values": T("values", (5,))}, INVALID, "it must have its max_shape, [6] (values: [5])"),
        ({"values": T("values", (6,), strided=True)}, INVALID, "must be contiguous (values: strided)"),
        ({"values": T("values", (6,), "int32")}, INVALID, "no kernel on this SoC"),
        ({"places": None}, NULLPTR, "places must not be null"),
    ],
)
def test_such_an_output_must_be_there_with_its_max_shape_and_contiguous(api, changes, status, reason):
    assert api(*distinct(**changes)).is_refused(status, reason)


def test_no_kernel_runs_where_the_bounds_leave_it_no_choice(api):
    run = api(*distinct((0, 3)))
    assert (run.status, run["kernel"]) == (0, [])


@pytest.mark.parametrize(("soc", "dim"), [("ascend950", 950), ("ascend910_93", 93), ("ascend310p", 0)])
def test_rules_see_the_soc_and_the_defaults_of_private_attrs(api, soc, dim):
    run = api("ByChip", T("x", (1,)), 4, T("y", (dim, 6, 5)), soc=soc)
    assert (run.status, run["attr"]) == (0, ["4"] if dim else [])
    assert api("ByChip", T("x", (1,)), 4, T("y", (dim, 6, 5)), soc="unknown").is_refused(INVALID, "the shape of y")


def test_the_repos_builds_report_a_mistake_with_opbase_s_error_codes(load, render, toolchain):
    api = built(load, render, toolchain, ["distinct"], ["-DOP_LOG_LIBOPAPI_ONLY"])
    runs = [api(*distinct(inverse=each)) for each in (T("i", (6,), "int32"), T("i", (2, 3), "int8"))]
    assert [(run.status, run["error"]) for run in runs] == [(INVALID, [])] * 2
    assert runs[0]["mistake"] == ["SHAPES|aclnnDistinct|inverse|[6]|the inputs make it [2, 3]"]
    assert runs[1]["mistake"][0].startswith("DTYPES|aclnnDistinct|x, values, inverse, places|")


def _tensors(port, entry):
    if isinstance(entry, tuple):
        return [_tensors(port, desc) for desc in entry]
    return entry and T(port.name, entry.shape, entry.dtype, entry.format)


@pytest.mark.parametrize("name", SAMPLED)
def test_each_row_of_a_shipped_spec_runs_on_its_soc(api, load, name):
    op = load(SPECS[name])
    cases = [case for case in all_cases(op) if case.purpose == "row" and case.soc in SOCS]
    assert cases
    for case in cases[:: len(cases) // 12 + 1]:
        given = case.call.inputs
        inputs = [
            given[port.name].value if is_host_list(op, port) else _tensors(port, given.get(port.name))
            for port in op.inputs
        ]
        values = {attr: case.call.attrs.get(attr.name, attr.when_absent) for attr in op.public_attrs}
        attrs = [DTYPES[value].value if attr.type == "dtype" else value for attr, value in values.items()]
        outputs = [_tensors(port, case.outputs[port.name]) for port in op.outputs]
        run = api(op.op, *inputs, *attrs, *outputs, soc=case.soc)
        assert (run.status, run["error"], run["kernel"]) == (0, [], [op.op]), case.name
