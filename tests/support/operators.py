"""Hand-written files of a small operator, `Blend`, that agree with each other. Tests edit them to plant faults."""

import json
import textwrap
from pathlib import Path

from opgen.adopt.readers.opdef import read_def

DEF = """\
// Copyright (c) the authors of Blend.
#include "register/op_def_registry.h"

namespace ops {
static const std::vector<ge::DataType> TYPES = {ge::DT_FLOAT, ge::DT_FLOAT16};
static const std::vector<ge::Format> FORMATS(TYPES.size(), ge::FORMAT_ND);

class Blend : public OpDef {
public:
    explicit Blend(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType(TYPES).Format(FORMATS);
        this->Input("bias").ParamType(OPTIONAL).DataType(TYPES).Format(FORMATS);
        this->Output("y").ParamType(REQUIRED).DataType(TYPES).Format(FORMATS);
        this->Attr("alpha").AttrType(OPTIONAL).Float(0.5f);
        this->Attr("mode").AttrType(OPTIONAL).Int(1);
        this->AICore().AddConfig("ascend950");
    }
};

OP_ADD(Blend);
} // namespace ops
"""

PROTO = """\
#ifndef BLEND_PROTO_H
#define BLEND_PROTO_H
#include "graph/operator_reg.h"

namespace ge {
/**
 * @brief Blends a tensor
 * with a bias. \\n
 *
 * @par Inputs:
 * Two inputs, including:
 * @li x: The tensor.
 * @li bias: What is blended in,
 *     if given.
 * @par Attributes:
 * alpha: The weight.
 * @par Outputs:
 * y: 结果。
 * @attention Constraints:
 * Shapes are equal.
 */
REG_OP(Blend)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OPTIONAL_INPUT(bias, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16}))
    .ATTR(alpha, Float, 0.5)
    .ATTR(mode, Int, 1)
    .OP_END_FACTORY_REG(Blend)
} // namespace ge
#endif
"""

INI = "; The compiler's mode.\n[Blend]\ndefault=0\n"

CMAKE = """\
set(SOCS "ascend950")
add_all_modules_sources(OPTYPE blend ACLNNTYPE aclnn COMPUTE_UNIT ${SOCS} TILING_DIR arch35)
"""

README = """\
# Blend

| 参数名 | 输入/输出/属性 | 描述 | 数据类型 | 数据格式 |
|---|---|---|---|---|
| x | 输入 | 张量。 | FLOAT、FLOAT16 | ND |
| bias | 可选输入 | 偏置。 | 与x一致 | ND |
| alpha | 属性 | 权重。 | FLOAT | - |
| y | 输出 | 结果。 | FLOAT16、FLOAT32 | ND |
"""


def tensor(name, index, dtype, kind="required"):
    return {"name": name, "index": index, "dtype": dtype, "format": "ND", "paramType": kind, "shape": [-2]}


def entry(dtype):
    return {
        "bin_filename": f"Blend_{dtype}",
        "inputs": [tensor("x", 0, dtype), tensor("bias", 1, dtype, "optional")],
        "outputs": [tensor("y", 0, dtype)],
        "attrs": [{"name": "alpha", "dtype": "float", "value": None}, {"name": "mode", "dtype": "int", "value": None}],
    }


def binary(*entries):
    return json.dumps({"op_type": "Blend", "op_list": entries}, indent=2)


BINARY = binary(entry("float32"), entry("float16"))

PATHS = {
    "def": "op_host/blend_def.cpp",
    "proto": "op_graph/blend_proto.h",
    "binary": "op_host/config/ascend950/blend_binary.json",
    "ini": "op_host/config/ascend950/blend_simplified_key.ini",
    "cmake": "CMakeLists.txt",
    "readme": "README.md",
}
TEXTS = {"def": DEF, "proto": PROTO, "binary": BINARY, "ini": INI, "cmake": CMAKE, "readme": README}


def write_operator(folder, *edits):
    """An edit is (kind, old, new), or (kind or path, whole text), where None leaves the file out."""
    texts = dict(TEXTS)
    for kind, *change in edits:
        assert len(change) == 1 or change[0] in texts[kind], change[0]
        texts[kind] = texts[kind].replace(*change) if len(change) == 2 else change[0]
    for kind, text in texts.items():
        if text is not None:
            path = folder / PATHS.get(kind, kind)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    return folder


def def_text(body, before="", members=""):
    """A def of `Op`. With nothing before it, the constructor's body starts on line 6."""
    return (
        f'#include "register/op_def_registry.h"\nnamespace ops {{\n{textwrap.dedent(before)}\n'
        f"class Op : public OpDef {{ public:\nexplicit Op(const char* name) : OpDef(name) {{\n{body}\n}}\n"
        f"{members}\n}};\nOP_ADD(Op);\n}}\n"
    )


def read_body(body, before="", members=""):
    return read_def(Path("op_def.cpp"), def_text(body, before, members))
