"""What a README says that the spec does not state outright: which SoCs have a kernel, and what may be empty."""

import pytest

from tests.support.projects import RECORD, SPEC

README = "generated/math/scale/README.md"
ENTRY = "generated/math/scale/op_kernel/scale.cpp"
A2, A5 = "Atlas A2 training products/Atlas A2 inference products", "Ascend 950PR/Ascend 950DT"
# Only SIMT, which ascend910b lacks, can broadcast.
FOR_ONE_SOC = SPEC.replace("outputs:", "  z: {dtype: T}\noutputs:").replace(
    "shape: x.shape", "shape: 'broadcast(x.shape, z.shape)', value: x + tan(z)"
)


def supported(tree):
    """By the README, and by the list of operators."""
    products = [product for product in (A2, A5) if f"{product}</term> | √" in tree.read(README)]
    return products, [soc for soc in ("ascend910b", "ascend950") if soc in tree.read("generated/OPERATORS.md")]


def test_a_soc_is_supported_once_its_starter_is_filled_in(generated):
    assert supported(generated) == ([], [])
    assert f"The kernel is yet to be written for {A2}, {A5}." in generated.read(README)
    generated.succeeds("generate", "--check")

    generated.replace(ENTRY, "AscendC::Trap();", "Compute();")
    stale = generated.run("generate", "--check")
    assert stale.status == 1 and README in stale.out
    generated.succeeds("generate")
    assert supported(generated) == ([A2, A5], ["ascend910b", "ascend950"])
    assert "yet to be written" not in generated.read(README)
    generated.succeeds("generate", "--check")

    (generated / ENTRY).unlink()
    generated.succeeds("generate")
    assert supported(generated) == ([], [])


def test_each_soc_goes_by_its_own_kernel_also_once_the_other_is_ejected(tree):
    tree.write("specs/scale.yaml", FOR_ONE_SOC)
    tree.succeeds("generate")
    assert supported(tree) == ([A5], ["ascend950"])
    tree.succeeds("eject", "kernel", "specs/scale.yaml")
    tree.succeeds("generate", "--check")
    tree.append("generated/math/scale/op_kernel/arch22/scale_kernel.h", "// Mine.\n")
    tree.succeeds("generate")
    assert supported(tree)[0] == [A2, A5]


def test_a_kernel_that_was_there_first_counts_in_the_first_run(tree):
    tree.write(ENTRY, "// Mine.\n")
    tree.succeeds("generate")
    assert supported(tree)[0] == [A2, A5]
    tree.succeeds("generate", "--check")


def test_a_lost_record_does_not_finish_a_starter(generated):
    (generated / RECORD).unlink()
    generated.succeeds("generate")
    assert supported(generated) == ([], [])


def test_a_kernel_that_is_left_out_is_taken_to_exist(tree):
    tree.append("specs/scale.yaml", "generate: {except: [kernel]}\n")
    tree.succeeds("generate")
    assert supported(tree)[0] == [A2, A5]


PAIR = """
op: Pair
inputs:
  x: {dtype: float32}
  w: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
socs: [ascend910b, ascend950]
"""
BOTH = "Empty tensors are supported for `x`, `w`, where the other constraints hold."
ONLY_X = "Empty tensors are supported for `x`, where the other constraints hold."


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", [BOTH]),
        ("checks: [x.shape == w.shape]", [BOTH]),
        ("checks: [w.size > 0]", [f"{ONLY_X} `w` must not be empty."]),
        (
            "checks: ['x.rank == 2 and w.shape == (x.shape[1],)', 'w.shape[0] >= 1']",
            [f"{ONLY_X} `w` must not be empty."],
        ),
        ("checks: ['all(d > 0 for d in x.shape)', w.size == 1]", ["Empty tensors are not supported."]),
        ("tiling: {key: {mode: {values: [1], value: w.size > 0}}}", [ONLY_X]),
        ("checks: [\"soc == 'ascend950' or w.size > 0\"]", [f"{A2}: {ONLY_X} `w` must not be empty.", f"{A5}: {BOTH}"]),
        ("generate: {except: [tiling]}", []),
    ],
)
def test_empty_tensors(render, more, expected):
    lines = render(PAIR + more)["README.md"].splitlines()
    assert [line.removeprefix("- ") for line in lines if "mpty" in line] == expected


def test_names_that_are_no_parameters_are_explained(render):
    more = "attrs: {_fe: {type: int, default: 0, private: true}, unread: {type: int, default: 0, private: true}}\n"
    text = render(f"{PAIR}{more}checks: [\"_fe == 0 or soc == 'ascend950'\"]")["README.md"]
    assert "- `_fe` is a private attribute, which is 0 unless a graph sets it.\n" in text
    assert f"- `soc` is `ascend910b` on {A2}, `ascend950` on {A5}.\n" in text
    assert "unread" not in text and "| \\_fe" not in text and "| _fe" not in text
