import ml_dtypes
import numpy as np
import pytest

from tests.support.arrays import assert_same_bits, write_spec
from tests.support.checkout import SPECS
from tests.support.cli import opgen

ADD = SPECS / "add_v2.yaml"


def test_a_file_and_random_data_are_saved_with_their_dtype(tmp_path):
    x1 = np.array([[1], [2.5]], ml_dtypes.bfloat16)
    np.save(tmp_path / "a b.npy", x1)
    result = opgen("run", ADD, "-i", "x1=a b.npy", "-i", "x2=1x40", "--out", "结果", cwd=tmp_path)
    assert result.status == 0
    assert "output y: bfloat16[2, 40]" in result.out and "mean" in result.out
    assert_same_bits(np.load(tmp_path / "结果/y.npy"), x1 + np.load(tmp_path / "结果/inputs/x2.npy"))


def test_the_seed_decides_the_data():
    first, again, other = (opgen("run", ADD, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("shape", ["3x4", "3,4", "[3, 4]", "(3,4)", "3X4", "3，4", "3*4", " 3 x 4 ", "3×4:"])
def test_spellings_of_a_shape(shape):
    assert "y: float16[3, 4]" in opgen("run", ADD, "-i", f"x1={shape}:FP16", "-i", "x2=[]").out


def test_written_data_attrs_and_dynamic_ports(tmp_path):
    split = ["-d", "x=[1,2,3]", "-d", "size_splits=1,-1", "-d", "split_dim=0:int64", "-a", "num_split=2"]
    assert opgen("run", SPECS / "split_v.yaml", *split, "--out", tmp_path, "--raw").status == 0
    assert (tmp_path / "y.1.bin").read_bytes() == np.int32([2, 3]).tobytes()
    join = ["-i", "x=y.1.bin:2:int32", "-i", "x=y.0.bin:1", "-a", "concat_dim=0"]
    assert opgen("run", SPECS / "concat_d.yaml", *join, cwd=tmp_path).out.endswith("int32[3]\n    [2, 3, 1]\n")


def test_data_is_read_exactly_or_not_at_all():
    mixed = opgen("run", ADD, "-d", "x1=9007199254740993，1.0：int64", "-d", "x2=0")
    assert mixed.out.endswith("[9007199254740993,                1]\n")
    assert "[1.+2.j]" in opgen("run", ADD, "-d", "x1=[1 + 2j]:complex64", "-d", "x2=0").out
    without_commas = opgen("run", ADD, "-d", "x1=[1 2 3]", "-d", "x2=0")
    assert without_commas.status == 2 and "commas" in without_commas.err


def test_bfloat16_may_be_saved_as_its_bits(tmp_path):
    np.save(tmp_path / "one.npy", np.int16([0x3F80]))
    np.save(tmp_path / "three.npy", np.uint16([0x4040]))
    call = ["-i", "x1=one.npy:bfloat16", "-d", "x2=2", "--compare", "three.npy"]
    assert "three.npy matches" in opgen("run", ADD, *call, cwd=tmp_path).out
    assert opgen("run", ADD, "-i", "x1=one.npy", "-d", "x2=2", cwd=tmp_path).out.endswith("int16[1]\n    [16258]\n")


def test_a_case_with_an_argument_laid_over_it():
    result = opgen("run", ADD, "--case", "integers_wrap", "-d", "x2=2")
    assert result.out.endswith("output y: int8[2]\n    [   3, -127]\n")


def test_inference_and_tiling_need_no_data():
    assert "y: bfloat16[-1, 4]" in opgen("run", ADD, "-i", "x1=-1x1", "-i", "x2=4", "--infer").out
    result = opgen("run", SPECS / "tensor_redirect.yaml", "-i", "x=1000000x1000000", "--infer", "--soc", "Ascend950")
    assert "tiling on ascend950" in result.out and "1000000000000" in result.out


def test_compare_judges_npy_and_bin_files(tmp_path):
    call = ["run", ADD, "-d", "x1=[[1,2],[3,4]]:float32", "-d", "x2=10"]
    np.save(tmp_path / "good.npy", np.float32([[11, 12], [13, 14.00001]]))
    np.float32([[11, 12.5], [13, 16]]).tofile(tmp_path / "bad.bin")
    assert opgen(*call, "--compare", "good.npy", cwd=tmp_path).status == 0
    result = opgen(*call, "--compare", "y=bad.bin", cwd=tmp_path)
    assert result.status == 1
    assert result.out.splitlines()[-3:] == [
        "y: bad.bin differs in 2 of 4 elements (rtol 1e-05, atol 1e-05); the worst:",
        "  at [1, 1]: got 16, expected 14, off by 2",
        "  at [0, 1]: got 12.5, expected 12, off by 0.5",
    ]
    assert opgen(*call, "--compare", "bad.bin", "--atol", "2", cwd=tmp_path).status == 0


@pytest.mark.parametrize(
    ("spec", "arguments", "status", "message"),
    [
        ("add_v2", "-i x1=3", 1, "input `x2` is required"),
        ("add_v2", "-i x3=3", 1, "no input `x3`"),
        ("add_v2", "-i x1=3 -i x1=3", 1, "given 2 times"),
        ("add_v2", "-i x1=3:bool -i x2=3", 1, "`x1` has dtype bool, but allows only"),
        ("add_v2", "-i x1=-1 -i x2=3", 1, "data needs every dim"),
        ("add_v2", "-i x1=3:flaot16", 2, "did you mean `float16`"),
        ("add_v2", "-i x1=three", 2, "neither a shape nor"),
        ("add_v2", "-i 3x4", 2, "the name is missing"),
        ("add_v2", "-i x1=missing.npy", 2, "cannot read missing.npy"),
        ("add_v2", "-i x1=text.npy", 2, "text.npy: it is not a .npy file"),
        ("add_v2", "-i x1=short.npy", 2, "short.npy: NumPy cannot read it"),
        ("add_v2", "-i x1=objects.npy", 2, "objects.npy: NumPy cannot read it"),
        ("add_v2", "-i x1=x.npy:float16", 1, "holds double[3], but the argument says otherwise"),
        ("add_v2", "-i x1=x.bin", 2, "needs its shape"),
        ("add_v2", "--compare x.bin", 1, "it has 3 bytes, but bfloat16[3, 4] takes 24"),
        ("add_v2", "-d x1=[[1],[2,3]]", 2, "lists of equal length"),
        ("add_v2", "-d x1=[300]:int8", 1, "does not fit int8"),
        ("add_v2", "-d x1=[0.5]:int8", 1, "input `x1`: the data has 0.5, which does not fit int8"),
        ("add_v2", "-d x1=[300.0]:int8", 1, "300.0, which does not fit int8"),
        ("add_v2", "-d x1=[9]:int4", 1, "9, which does not fit int4"),
        ("add_v2", "-d x1=[1+2j]:float32", 1, "(1+2j), which does not fit float32"),
        ("add_v2", "-d x1=", 2, "`x1` has no data"),
        ("add_v2", "-i x1=3:fp16:fp32", 2, "has a dtype already"),
        ("add_v2", "-i x1=x.bin:-1", 1, "needs every dim"),
        ("add_v2", "-i x1=archive.npy", 2, "it is an archive"),
        ("add_v2", "-i x1=3:fp32 -i x2=3 --compare nameless.npy", 2, "which cannot be float32"),
        ("add_v2", "--compare x.bin:3x4", 2, "leave out `:3x4`"),
        ("add_v2", "--compare x.npy --rtol nan", 2, "would let every element pass"),
        ("add_v2", "--atol 1", 2, "add --compare"),
        ("add_v2", "-i x1=9999999x9999999 -i x2=1", 2, "the random inputs are too large"),
        ("add_v2", "-i x1=1:double -i x2=1 --soc ascend950", 1, "ascend950 has no kernel for"),
        ("add_v2", "--soc ascend910b", 1, "no kernel for the SoC"),
        ("add_v2", "--case integer_wrap", 2, "did you mean `integers_wrap`"),
        ("add_v2", "--infer --out there", 2, "--infer computes no data"),
        ("rms_norm", "--compare x.npy", 2, "the output's name is missing"),
        ("rms_norm", "-a epsilon=small", 1, "`epsilon` is 'small', but must be a float"),
        ("gather", "-i x=3x2 -d indices=[3]", 1, "index 3 is out of range"),
        ("reduce_sum", "-i x=3x2 -i axes=1", 1, "give --data axes=[...]"),
    ],
)
def test_bad_input_is_explained(tmp_path, spec, arguments, status, message):
    np.save(tmp_path / "x.npy", np.zeros(3))
    np.save(tmp_path / "objects.npy", np.array([{}]))
    (tmp_path / "short.npy").write_bytes((tmp_path / "x.npy").read_bytes()[:-1])
    np.save(tmp_path / "nameless.npy", np.zeros(3, ml_dtypes.bfloat16))
    with (tmp_path / "archive.npy").open("wb") as archive:
        np.savez(archive, x=np.zeros(3))
    (tmp_path / "text.npy").write_text("1 2 3")
    (tmp_path / "x.bin").write_bytes(b"abc")
    result = opgen("run", SPECS / f"{spec}.yaml", *arguments.split(), cwd=tmp_path)
    assert result.status == status
    assert message in result.err


def test_a_failing_reference_shows_its_line(tmp_path):
    spec = "{op: A, inputs: {x: {dtype: int8}}, outputs: {y: {dtype: int8, shape: x.shape}}, reference: 'ref.py:f'}"
    write_spec(tmp_path, spec, "def f(x):\n    return 1 // 0\n")
    result = opgen("run", "spec.yaml", cwd=tmp_path)
    assert result.status == 1
    assert result.err.startswith("ref.py:2:") and "return 1 // 0" in result.err


def test_an_input_that_only_declares_value_depend_may_be_random(tmp_path):
    inputs = "{n: {dtype: int64, value_depend: optional}}"
    path = write_spec(
        tmp_path, f"{{op: A, inputs: {inputs}, outputs: {{y: {{dtype: int8, shape: n.shape, value: n}}}}}}"
    )
    assert "output y: int8[3]" in opgen("run", path, "-i", "n=3").out
