"""Generated inference gives what Python does for unknown dims, unknown ranks and ranges."""

import ast
import random
import struct
from dataclasses import replace

import pytest

from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.codegen import infershape
from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.range_inference import needs_range_function
from opgen.infer.binding import bind
from opgen.infer.calls import Call, TensorDesc, map_tensors, tensors_of
from opgen.infer.inference import infer
from opgen.native.toolchain import Program
from opgen.spec.model.settings import Settings
from tests.support import dynamic_calls
from tests.support.checkout import ROOT, needs_gxx
from tests.support.dynamic_calls import outputs_of, random_ranges, with_dims, with_ranges
from tests.support.library import library_files

BOUNDED = """
op: Bounded
inputs: {x: {dtype: float32}}
outputs:
  y: {dtype: x, shape: "(unknown, x.rank, x.shape[0])", max_shape: "(x.size, 2, x.shape[-1])"}
  z: {dtype: x, max_shape: x.shape}
"""


def listed(items):
    return " ".join([str(len(items)), *(listed(item) if isinstance(item, tuple) else str(item) for item in items)])


def tensor_text(desc):
    data = desc.value or ()
    if desc.dtype == "int32":
        # Two to a word.
        padded = (*data, 0)[: len(data) + len(data) % 2]
        data = struct.unpack(f"{len(padded) // 2}q", struct.pack(f"{len(padded)}i", *padded))
    ends = zip(*desc.ranges, strict=True) if desc.ranges else (desc.shape, desc.shape)
    return " ".join([f"{DTYPES[desc.dtype].value} {FORMATS[desc.format]}", *map(listed, (data, desc.shape, *ends))])


def attr_text(attr, value):
    value = DTYPES[value].value if attr.type == "dtype" else int(value) if attr.type == "bool" else value
    return f"{attr.type} {listed(value) if isinstance(value, tuple) else value}"


def request(op, call, outputs):
    inputs = [tensors_of(call.inputs.get(port.name)) for port in op.inputs]
    outputs = [tensors_of(outputs[port.name]) for port in op.outputs]
    attrs = bind(op, call).attrs
    parts = [op.op, listed([len(each) for each in inputs]), *(tensor_text(desc) for each in inputs for desc in each)]
    parts += [listed([len(each) for each in outputs]), *(str(DTYPES[each[0].dtype].value) for each in outputs)]
    return " ".join([*parts, str(len(op.attrs)), *(attr_text(attr, attrs[attr.name]) for attr in op.attrs)])


def in_python(op, call):
    bare = {name: map_tensors(lambda desc: replace(desc, ranges=None), entry) for name, entry in call.inputs.items()}
    plain, ranged = outputs_of(op, replace(call, inputs=bare)), outputs_of(op, call)
    no_ranges = () if needs_range_function(op) else ((-2, -2),)
    ranges = [no_ranges if desc.ranges is None else desc.ranges for desc in ranged or ()]
    ends = [ranged and [[pair[end] for pair in each] for each in ranges] for end in (0, 1)]
    return plain and [list(desc.shape) for desc in plain], *ends


def hidden(call, rng):
    """It has ranges. Now and then the call is not among them, or a rank is unknown."""
    ranges = random_ranges(call, rng)
    if rng.random() < 0.2:
        ranges = {place: (low + 3, high + 3 * (high >= 0)) for place, (low, high) in ranges.items()}
    without_rank = rng.randint(1, 8)
    unranked = {"shape": (-2,), "ranges": None}
    return with_dims(with_ranges(call, ranges), lambda _, number: unranked if number + 1 == without_rank else {})


def fits_the_harness(op, call):
    descs = [desc for entry in call.inputs.values() for desc in tensors_of(entry)]
    is_stored = all(abs(item) < 2**31 for desc in descs if desc.dtype == "int32" for item in desc.value or ())
    return is_stored and outputs_of(op, call) is not None


@needs_gxx
@pytest.mark.slow
def test_compiled_inference_agrees_with_python(load, toolchain, tmp_path):
    rng = random.Random(3)
    bounded = [Call({"x": TensorDesc(shape, "float32")}) for shape in ((3,), (2, 5), (1, 1), (0, 4))]
    subjects = [
        *dynamic_calls.random_operators(24, 8),
        *dynamic_calls.shipped_operators(12),
        (load(BOUNDED), bounded * 3),
    ]
    files, requests, expected = {}, [], []
    for op, calls in subjects:
        job = Job(op, replace(LAYOUTS["ops-math"], has_opbase=False), Settings(), "spec.yaml")
        files |= {file.path: file.text for file in infershape.render(job)}
        for concrete in (call for call in calls * 2 if fits_the_harness(op, call)):
            call = hidden(concrete, rng)
            if any(desc.ranges is not None for entry in call.inputs.values() for desc in tensors_of(entry)):
                requests.append(request(op, call, infer(op, concrete)))
                expected.append(in_python(op, call))
    # One unit compiles far sooner than one for each operator.
    units = "".join(f'#include "{path}"\n' for path in files)
    files["main.cpp"] = units + (ROOT / "tests/codegen/range_driver.inc").read_text()
    files |= library_files("infer_ranges", folder="support/")
    (tmp_path / "requests").write_text("\n".join(requests))

    program = toolchain.build(Program(files, ["main.cpp"], flags=["-Wall", "-Wextra", "-Werror"], sanitize=False))
    done = toolchain.run(program, [str(tmp_path / "requests")], toolchain.folder())

    assert done.ok, done.output[-2000:]
    found = [ast.literal_eval(line[7:]) for line in done.output.splitlines() if line.startswith("result ")]
    compared = zip(requests, expected, found, strict=True)
    assert [(text, wanted, got) for text, wanted, got in compared if wanted != got][:5] == []
    assert len(expected) > 400
    assert 10 < sum(minima is None for _, minima, _ in expected) < 100


@pytest.mark.parametrize(
    ("shape", "check", "is_needed"),
    [
        ("x.shape", "x.rank == 2 and len(x.shape[1:]) == 1", False),
        ("tuple(d for d in x.shape[::-1]) + (x.rank + 1,) * 2", "x.dtype == float32", False),
        ("reduce(x.shape, 0, x.rank > 2)", "all(i >= 0 for i in range(x.rank))", False),
        ("x.shape", "x.shape[0] > 2", True),
        ("x.shape", "all(d != 3 for d in x.shape)", True),
        ("(x.shape[0] + 1,)", "True", True),
        ("(x.size,)", "True", True),
        ("x.shape[:x.shape[0]]", "True", True),
        ("x.value", "True", True),
        ("(unknown,)", "True", True),
    ],
)
def test_a_range_function_is_registered_unless_rules_only_move_dims(render, shape, check, is_needed):
    ports = f'inputs: {{x: {{dtype: [float32, int64]}}}}\noutputs: {{y: {{dtype: x, shape: "{shape}"}}}}'
    text = render(f'op: Probe\n{ports}\nchecks: ["{check}"]')["op_host/probe_infershape.cpp"]
    assert (".InferShapeRange(" in text) == is_needed
