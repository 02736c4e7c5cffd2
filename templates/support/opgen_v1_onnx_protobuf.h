// Reads an ONNX node from its protobuf message. The operator repos generate that header from CANN's ge_onnx.proto.
#ifndef OPGEN_V1_ONNX_PROTOBUF_H
#define OPGEN_V1_ONNX_PROTOBUF_H

#include "onnx/proto/ge_onnx.pb.h"
#include "opgen_v1_onnx_node.h"

namespace opgen_v1 {
namespace {
template <void (*Convert)(OnnxNode&)>
domi::Status ParseProtobufBy(const google::protobuf::Message* source, ge::Operator& target)
{
    OnnxNode node(target);
    if (source == nullptr) {
        node.Refuse("the parser gave no node");
        return node.Result();
    }
    // GE's parser hands over nothing else, but its class may be another library's copy, which fails a dynamic_cast.
    const auto& given = *static_cast<const ge::onnx::NodeProto*>(source);
    node.inputs = static_cast<size_t>(given.input_size());
    node.outputs = static_cast<size_t>(given.output_size());
    for (const auto& each : given.attribute()) {
        OnnxAttr attr;
        attr.name = each.name();
        attr.type = each.type();
        attr.f = each.f();
        attr.i = each.i();
        attr.s = each.s();
        attr.floats.assign(each.floats().begin(), each.floats().end());
        attr.ints.assign(each.ints().begin(), each.ints().end());
        attr.strings.assign(each.strings().begin(), each.strings().end());
        node.attrs.push_back(attr);
    }
    Convert(node);
    return node.Result();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ONNX_PROTOBUF_H
