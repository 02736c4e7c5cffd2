/**
 * The legacy licence.
 */
#include "register/op_def_registry.h"

namespace ops {
class Legacy : public OpDef {
public:
    explicit Legacy(const char* name) : OpDef(name)
    {
        this->Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->AICore().AddConfig("ascend950");
    }
};
OP_ADD(Legacy);
}
