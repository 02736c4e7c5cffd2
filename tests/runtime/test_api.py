import pickle
import subprocess
import sys

import numpy as np
import pytest

import opgen
from opgen import CallError, TensorDesc
from tests.support.arrays import shipped, write_spec
from tests.support.checkout import SPECS


def test_infer_gives_descs_with_canonical_names():
    inputs = {"x1": TensorDesc([3, -1], "fp16"), "x2": TensorDesc((1, 4), np.float16, "format_nd")}
    assert shipped("add_v2").infer(inputs, attrs={}) == {"y": TensorDesc((3, 4), "float16", "ND")}


def test_dynamic_ports_take_and_give_lists():
    inputs = {
        "x": TensorDesc((4, 9), "int8"),
        "size_splits": TensorDesc((2,), "int32", value=np.array([2, -1])),
        "split_dim": TensorDesc((), "int64", value=1),
    }
    parts = shipped("split_v").infer(inputs, {"num_split": np.int32(2)})["y"]
    assert parts == [TensorDesc((4, 2), "int8"), TensorDesc((4, 7), "int8")]
    assert shipped("concat_d").infer({"x": parts}, {"concat_dim": 1})["y"] == inputs["x"]


def test_a_bad_spec_raises_all_its_findings(tmp_path):
    path = write_spec(tmp_path, "op: A\ninputs:\n  x: {dtype: flaot16}\noutputs:\n  y: {dtype: int33}\n")
    with pytest.raises(opgen.SpecError, match=r"spec\.yaml:3:14.*float16") as raised:
        opgen.load(path)
    assert [(each.line, each.rule) for each in raised.value.findings] == [(3, "unknown-dtype"), (5, "unknown-dtype")]
    assert pickle.loads(pickle.dumps(raised.value)).findings == raised.value.findings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (((2, -3), "int8"), "not a shape"),
        (((-2, 1), "int8"), "not a shape"),
        (((2**63,), "int8"), "not a shape"),
        ((3, "int8"), "sequence of integers"),
        (((1.5,), "int8"), "sequence of integers"),
        (((1,), "flaot16"), "did you mean `float16`"),
        (((1,), "int8", "NCWH"), "not a format"),
        (((1,), "int8", "ND", [0.5]), "holds integers"),
    ],
)
def test_a_malformed_desc_is_refused(arguments, message):
    with pytest.raises(CallError, match=message):
        TensorDesc(*arguments)


def test_arguments_of_the_wrong_kind_are_refused():
    op = shipped("tensor_redirect")
    with pytest.raises(CallError, match="`x` is a ndarray, but `infer` takes a TensorDesc"):
        op.infer({"x": np.zeros(2)})
    with pytest.raises(CallError, match="inputs must be a dict"):
        op.run([np.zeros(2)])
    with pytest.raises(CallError, match="`x` has the NumPy dtype <U1"):
        op.run({"x": ["a"]})


def test_importing_is_light_and_inference_needs_no_numpy():
    script = f"""
import sys, opgen
assert not {{"yaml", "opgen.runtime"}} & sys.modules.keys()
opgen.load({str(SPECS / "cast.yaml")!r}).infer({{"x": opgen.TensorDesc((2,), "bfloat16")}}, {{"dst_type": 0}})
assert not {{"numpy", "ml_dtypes", "jinja2"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
