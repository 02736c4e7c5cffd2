"""Sources in the manner of msopgen: tiling, inference and one or more defs in one file."""

HEAD = """\
// Copyright (c) the authors of the kit.
#include "register/op_def_registry.h"

namespace optiling {
// One block is enough.
static ge::graphStatus Tile(gert::TilingContext* context) { return context->SetBlockDim(1); }
} // namespace optiling

namespace ge {
static graphStatus Infer(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0); // 形状不变
    return GRAPH_SUCCESS;
}
} // namespace ge

"""
CALLBACKS = """\
        this->SetInferShape(ge::Infer);
        this->AICore().SetTiling(optiling::Tile);
"""
_DEF = """\
namespace ops {{
class {op} : public OpDef {{
public:
    explicit {op}(const char* name) : OpDef(name)
    {{
        this->Input("x").ParamType(REQUIRED).DataType({{ge::DT_FLOAT}}).Format({{{formats}}});
        this->Output("y").ParamType(REQUIRED).DataType({{ge::DT_FLOAT}}).Format({{ge::FORMAT_ND}});
{body}        this->AICore().AddConfig("{soc}");
    }}
}};

OP_ADD({op});
}} // namespace ops
"""


def def_of(op, body="", soc="ascend910b", formats="ge::FORMAT_ND"):
    return _DEF.format(op=op, body=body, soc=soc, formats=formats)


def flat(*ops, body=CALLBACKS, **more):
    return HEAD + "\n".join(def_of(op, body, **more) for op in ops)


def misaligned(op):
    return def_of(op, formats="ge::FORMAT_ND, ge::FORMAT_NCHW")
