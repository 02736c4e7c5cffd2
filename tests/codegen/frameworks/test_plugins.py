"""The generated plugins, compiled against a model of GE's parsers and run on nodes."""

import json
import subprocess
from pathlib import Path

import pytest

from opgen.codegen.cpp import string_literal
from opgen.spec.onnx.operators import operator_names
from tests.support.checkout import needs_gxx

ODD = 'Odd"*/??/\\%s中'
UNARY = "inputs: {x: {dtype: float32}}\noutputs: {y: {dtype: float32}}\n"
SPECS = {
    "Leaky": UNARY + "attrs: {slope: {type: float, default: 0}, spare: {type: int, default: 1}}\n"
    "frameworks:\n  tensorflow: {op: [LeakyRelu, Leaky], attrs: {slope: alpha}}\n"
    "  onnx: {op: LeakyRelu, opsets: [6, 8], attrs: {slope: alpha}}",
    "Soft": UNARY + "attrs: {axes: {type: list_int, default: [-1]}}\n"
    "frameworks: {tensorflow: Softmax, onnx: {op: Softmax, opsets: [12, 13], attrs: {axes: axis}}}",
    "Convert": UNARY + "attrs: {dst: {type: dtype}, number: {type: int, default: 0}}\n"
    "frameworks:\n  tensorflow: {op: Cast, attrs: {dst: DstT, number: SrcT}}\n"
    "  onnx: {op: Cast, opsets: [19, 19], attrs: {dst: to}}",
    "Pool": UNARY + "attrs: {kernel_shape: {type: list_int}}\nframeworks: {onnx: {op: MaxPool, opsets: [10, 10]}}",
    "Own": UNARY + "attrs:\n  gain: {type: float, default: 1}\n  pads: {type: list_int}\n"
    "  mode: {type: string, default: a}\n  size: {type: int, default: 0}\n  to: {type: dtype}\n"
    "frameworks:\n  tensorflow: {op: Own, attrs: {pads: null, mode: null, to: null}, formats: {x: NHWC, y: NCHW},\n"
    "    defaults: {gain: .inf, pads: [0], size: null, to: int64}}\n"
    "  onnx: {op: Elu, opsets: [6, 6], attrs: {gain: alpha}, defaults: {gain: 3, pads: [], mode: b, to: int64}}",
    "Many": "inputs: {first: {dtype: int8}, x: {dtype: int8, kind: dynamic}}\n"
    "outputs: {y: {dtype: int8, kind: dynamic}}\n"
    "attrs:\n  on: {type: bool, default: false}\n  text: {type: string, default: a}\n"
    "  gains: {type: list_float, default: []}\n  flags: {type: list_bool, default: []}\n"
    "  kept: {type: int, default: 4}\n  words: {type: list_string, default: []}\n"
    f"frameworks:\n  tensorflow: {{op: {json.dumps(ODD)}, attrs: {{x: N, y: num}}}}\n"
    f"  onnx: {{op: {json.dumps(ODD)}, domain: my.ops, opsets: [1, 1], "
    f"attrs: {{kept: null, text: {json.dumps(ODD)}}}}}",
}
MANY = f"my.ops::1::{ODD}"
PORTS = "x=2 inputs;y=2 outputs;"
FORMATS = "x=in 1 from 1;y=out 0 from 0;"
REFUSED = "refused"
ONNX_NODES = [
    ("ai.onnx::5::LeakyRelu", {}, "unknown"),
    ("ai.onnx::6::LeakyRelu", {}, "Leaky slope=0.01f;"),
    ("ai.onnx::7::LeakyRelu", {"alpha": 0.0}, "Leaky slope=0f;"),
    ("ai.onnx::8::LeakyRelu", {"alpha": -2.5}, "Leaky slope=-2.5f;"),
    ("ai.onnx::8::LeakyRelu", {"alpha": float("-inf")}, "Leaky slope=-inff;"),
    ("ai.onnx::8::LeakyRelu", {"alpha": 2}, REFUSED),
    ("ai.onnx::9::LeakyRelu", {}, "unknown"),
    ("ai.onnx::12::Softmax", {}, "Soft axes=[1];"),
    ("ai.onnx::13::Softmax", {}, "Soft "),
    ("ai.onnx::13::Softmax", {"axis": 0}, "Soft axes=[0];"),
    ("ai.onnx::19::Cast", {"to": 7, "saturate": 1}, "Convert dst=DTYPE9;"),
    ("ai.onnx::19::Cast", {"to": 7, "saturate": 0}, REFUSED),
    ("ai.onnx::19::Cast", {"to": 18}, REFUSED),
    ("ai.onnx::19::Cast", {}, REFUSED),
    ("ai.onnx::10::MaxPool", {"kernel_shape": [2**40, -3], "auto_pad": "NOTSET"}, f"Pool kernel_shape=[{2**40},-3];"),
    ("ai.onnx::10::MaxPool", {"kernel_shape": [2], "auto_pad": "VALID"}, REFUSED),
    ("ai.onnx::10::MaxPool", {"kernel_shape": [2], "strides": [2]}, REFUSED),
    ("ai.onnx::6::Elu", {}, "Own gain=3f;mode='b';pads=[];to=DTYPE9;"),
    ("ai.onnx::6::Elu", {"alpha": 0.5}, "Own gain=0.5f;mode='b';pads=[];to=DTYPE9;"),
    (MANY, {"kept": 1, "other": {"t": {"dims": [1], "raw_data": "]}"}}, "on": 1}, f"Many on=true;{PORTS}"),
    (MANY, {ODD: 'é"\\\t', "words": ["a,", "]"]}, f"Many text='é\"\\\t';words=['a,',']'];{PORTS}"),
    (MANY, {"gains": [0.5, -1e-9], "flags": [0, 1]}, f"Many flags=[false,true];gains=[0.5f,-1e-09f];{PORTS}"),
]
TF_NODES = [
    ("LeakyRelu", {"alpha": "0.5f", "spare": "int64_t{3}"}, "Leaky alpha=0.5f;slope=0.5f;spare=3;"),
    ("Leaky", {}, "Leaky "),
    ("Softmax", {"T": "ge::DT_FLOAT16"}, "Soft T=dtype 1;"),
    (
        "Cast",
        {"DstT": "ge::DT_INT64", "SrcT": "ge::DT_FLOAT16"},
        "Convert DstT=dtype 9;SrcT=dtype 1;dst=DTYPE9;number=1;",
    ),
    ("Cast", {}, REFUSED),
    ("Own", {"size": "int64_t{2}"}, f"Own gain=inff;mode='a';pads=[0];size=2;to=DTYPE9;{FORMATS}"),
    (
        "Own",
        {"size": "int64_t{2}", "gain": "2.0f", "mode": 'ge::AscendString("c")'},
        f"Own gain=2f;mode='a';pads=[0];size=2;to=DTYPE9;{FORMATS}",
    ),
    ("Own", {}, REFUSED),
    (ODD, {}, "Many x=N inputs;y=num outputs;"),
]
MAIN = """
#include <iostream>
#include "onnx/proto/ge_onnx.pb.h"

static void Parse(const char* origin, const ge::Operator& source, std::vector<ge::onnx::AttributeProto> attrs)
{
    ge::Operator target;
    ge::onnx::NodeProto node;
    node.attrs = attrs;
    const auto found = domi::Registration::All().find(origin);
    if (found == domi::Registration::All().end()) {
        std::cout << "unknown";
    } else if (found->second.byMessage ? found->second.byMessage(&node, target)
                                       : found->second.byOperator(source, target)) {
        std::cout << "refused";
    } else {
        std::cout << found->second.op << " ";
        for (const auto& attr : target.shown) {
            std::cout << attr.first << "=" << attr.second << ";";
        }
    }
    std::cout << "\\n";
}

static ge::Operator Node()
{
    using Names = std::vector<ge::AscendString>;
    return ge::Operator().SetAttr("input", Names{"a", "b", "c"}).SetAttr("output", Names{"y", "z"});
}
"""
FIELDS = {float: ("f", "floats", 1), int: ("i", "ints", 2), str: ("s", "strings", 3)}


def fields(name, value):
    if isinstance(value, dict):
        return {"name": name, "type": 4} | value
    one, many, number = FIELDS[type(value[0] if isinstance(value, list) else value)]
    is_list = isinstance(value, list)
    return {"name": name, "type": number + 5 * is_list, many if is_list else one: value}


def as_json(attr):
    """As GE writes it: without zeros, a lone float as text, and a lone string with C's escapes."""
    attr = {key: value for key, value in attr.items() if value}
    if "f" in attr:
        attr["f"] = f"{attr['f']:g}"
    if "s" in attr:
        named = {34: '\\"', 92: "\\\\", 9: "\\t"}
        attr["s"] = "".join(named.get(byte, chr(byte) if byte < 128 else f"\\{byte:o}") for byte in attr["s"].encode())
    return attr


def cpp(value):
    if isinstance(value, list):
        return "{" + ", ".join(map(cpp, value)) + "}"
    if isinstance(value, float):
        return f"{value!r}f".replace("inff", "INFINITY")
    return string_literal(value) if isinstance(value, str) else str(value)


def onnx_call(origin, given):
    attrs = [fields(name, value) for name, value in given.items()]
    text = json.dumps({"attribute": list(map(as_json, attrs))}, indent=2, sort_keys=True, ensure_ascii=False)
    source = f'Node().SetAttr("attribute", ge::AscendString({cpp(text)}))' if attrs else "Node()"
    empty = {"name": "", "type": 0, "f": 0, "i": 0, "s": "", "floats": [], "ints": [], "strings": []}
    messages = [[attr.get(key, zero) for key, zero in empty.items()] for attr in attrs]
    return f"Parse({cpp(origin)}, {source}, {cpp(messages)});"


def tf_call(origin, given):
    setters = "".join(f".SetAttr({cpp(name)}, {value})" for name, value in given.items())
    return f"Parse({cpp(origin)}, ge::Operator(){setters}, {{}});"


@needs_gxx
@pytest.mark.parametrize(("layout", "dtype"), [("ops-math", "dtype "), ("msopgen", "")])
def test_nodes_become_operators(render, tmp_path, layout, dtype):
    includes = ["#include <cmath>"]
    for op, body in SPECS.items():
        spec = f"op: {op}\n{body}\ngenerate: {{only: [tf_plugin, onnx_plugin]}}"
        # Every operator is rendered into one folder, so that they share their support headers.
        for path, text in render(spec, layout, support="support").items():
            file = (tmp_path / ("ops/op" if layout == "msopgen" else "op") / path).resolve()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8")
            includes += [f'#include "{file}"'] * path.endswith(".cpp")
    calls = [*(onnx_call(*node[:2]) for node in ONNX_NODES), *(tf_call(*node[:2]) for node in TF_NODES)]
    (tmp_path / "main.cpp").write_text("\n".join([*includes, MAIN, "int main() {", *calls, "}"]), "utf-8")
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-trigraphs", f"-I{Path(__file__).parent / 'parser'}"]
    subprocess.run(["g++", *flags, "main.cpp", "-o", "main"], cwd=tmp_path, check=True)

    result = subprocess.run([tmp_path / "main"], capture_output=True, check=True, encoding="utf-8")

    assert result.stdout.splitlines() == [node[2].replace("DTYPE", dtype) for node in (*ONNX_NODES, *TF_NODES)]
    assert "[node] the attr auto_pad is supported only at its default" in result.stderr


def test_a_plain_tensorflow_plugin_needs_no_support(render):
    files = render(
        f"op: Soft\n{UNARY}frameworks: {{tensorflow: Softmax}}\ngenerate: {{only: [tf_plugin, onnx_plugin]}}"
    )

    assert list(files) == ["framework/soft_tf_plugin.cpp"]


def test_without_frameworks_there_is_no_plugin(render):
    assert not [path for path in render(f"op: Soft\n{UNARY}") if "framework" in path]


def test_every_operator_of_onnx_can_be_named(render):
    entries = "".join(
        f"    - {{op: {name}, opsets: [1, 30]}}  # opgen: ignore[unconvertible-node]\n" for name in operator_names()
    )
    spec = f"op: Any\n{UNARY}generate: {{only: [onnx_plugin]}}\nframeworks:\n  onnx:\n{entries}"

    text = render(spec)["framework/any_onnx_plugin.cpp"]

    assert text.count('"ai.onnx::') == 30 * len(operator_names())
    assert max(map(len, text.splitlines())) <= 120
