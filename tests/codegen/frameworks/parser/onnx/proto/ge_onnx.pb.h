// The accessors that protobuf would generate for a node.
#pragma once

#include "register/register.h"

namespace ge {
namespace onnx {
struct AttributeProto {
    const std::string& name() const { return name_; }
    int type() const { return type_; }
    float f() const { return f_; }
    int64_t i() const { return i_; }
    const std::string& s() const { return s_; }
    const std::vector<float>& floats() const { return floats_; }
    const std::vector<int64_t>& ints() const { return ints_; }
    const std::vector<std::string>& strings() const { return strings_; }

    std::string name_;
    int type_;
    float f_;
    int64_t i_;
    std::string s_;
    std::vector<float> floats_;
    std::vector<int64_t> ints_;
    std::vector<std::string> strings_;
};

struct NodeProto : google::protobuf::Message {
    int input_size() const { return 3; }
    int output_size() const { return 2; }
    const std::vector<AttributeProto>& attribute() const { return attrs; }

    std::vector<AttributeProto> attrs;
};
} // namespace onnx
} // namespace ge
