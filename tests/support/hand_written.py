"""A small operator folder as a person would write it."""

import json

LICENCE = "/**\n * Copyright (c) The Scale authors.\n */"

DEF = (
    LICENCE
    + """
#include "register/op_def_registry.h"
namespace ops {
static const std::vector<ge::DataType> TYPES = {ge::DT_FLOAT16, ge::DT_FLOAT};
class Scale : public OpDef {
public:
    explicit Scale(const char* name) : OpDef(name)
    {
        this->Input("x").DataType(TYPES).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("y").DataType(TYPES).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Attr("factor").AttrType(OPTIONAL).Float(0.1);
        this->Attr("dst_type").AttrType(OPTIONAL).Int(1);
        this->AICore().AddConfig("ascend950");
    }
};
OP_ADD(Scale);
}
"""
)

PROTO = """#include "graph/operator_reg.h"
namespace ge {
/**
* @brief Scales a tensor.
* @par Inputs:
* x: 输入.
* @par Third-party framework compatibility
* None.
*/
REG_OP(Scale)
    .INPUT(x, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OUTPUT(y, TensorType({DT_FLOAT, DT_FLOAT16}))
    .ATTR(factor, Float, 0.1)
    .ATTR(dst_type, Type, DT_FLOAT16)
    .OP_END_FACTORY_REG(Scale)
}
"""


def _binary(name, dtype):
    tensor = {"index": 0, "dtype": dtype, "format": "ND", "paramType": "required", "shape": [-2]}
    attrs = [{"name": "factor", "dtype": "float", "value": None}, {"name": "dst_type", "dtype": "int64", "value": 1}]
    return {
        "bin_filename": name,
        "inputs": [{"name": "x", **tensor}],
        "outputs": [{"name": "y", **tensor}],
        "attrs": attrs,
    }


BINARY = json.dumps({"op_type": "Scale", "op_list": [_binary("Scale_b", "float32"), _binary("Scale_a", "float16")]})

DEF_PATH = "op_host/scale_def.cpp"
PROTO_PATH = "op_graph/scale_proto.h"
BINARY_PATH = "op_host/config/ascend950/scale_binary.json"
FILES = {DEF_PATH: DEF, PROTO_PATH: PROTO, BINARY_PATH: BINARY}


def write_folder(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return folder
