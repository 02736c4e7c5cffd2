#include "standin/call_file.h"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace standin {
namespace {
class CallReader {
public:
    CallReader() : file_(std::fopen("call", "r")) {}
    ~CallReader() { std::fclose(file_); }

    std::string Word()
    {
        char word[64] = "";
        if (file_ == nullptr || std::fscanf(file_, "%63s", word) != 1) {
            Abort("the file `call` is missing, or ends too soon");
        }
        return word;
    }
    int64_t Int() { return std::atoll(Word().c_str()); }
    float Float() { return static_cast<float>(std::atof(Word().c_str())); }
    bool Bool() { return Int() != 0; }
    std::vector<int64_t> Ints() { return List(&CallReader::Int); }
    std::string Text()
    {
        const std::vector<int64_t> bytes = Ints();
        return {bytes.begin(), bytes.end()};
    }

    template <typename T>
    std::vector<T> List(T (CallReader::*next)())
    {
        std::vector<T> items;
        for (int64_t count = Int(); count > 0; --count) {
            items.push_back((this->*next)());
        }
        return items;
    }

    gert::Tensor Tensor(bool withData)
    {
        const auto dtype = static_cast<ge::DataType>(Int());
        const auto format = static_cast<ge::Format>(Int());
        gert::StorageShape shape;
        for (const int64_t dim : Ints()) {
            shape.MutableOriginShape().AppendDim(dim);
            shape.MutableStorageShape().AppendDim(dim);
        }
        const std::string path = Word();
        const int64_t bytes = Int();
        void* data = withData && path != "-" ? Data(path, bytes) : nullptr;
        return {shape, gert::StorageFormat(format, format, {}), gert::kOnHost, dtype, data};
    }

    void AppendAttr(gert::RuntimeAttrs& attrs)
    {
        const std::string type = Word();
        if (type == "float") {
            attrs.Append(Float());
        } else if (type == "bool") {
            attrs.Append(Bool());
        } else if (type == "string") {
            attrs.Append(Text());
        } else if (type == "list_int" || type == "list_dtype") {
            attrs.Append(Ints());
        } else if (type == "list_float") {
            attrs.Append(List(&CallReader::Float));
        } else if (type == "list_bool") {
            attrs.Append(List(&CallReader::Bool));
        } else if (type == "list_string") {
            attrs.Append(List(&CallReader::Text));
        } else if (type == "list_list_int") {
            attrs.Append(List(&CallReader::Ints));
        } else {
            attrs.Append(Int());
        }
    }

private:
    // In memory of exactly its size, for AddressSanitizer to guard.
    static void* Data(const std::string& path, size_t bytes)
    {
        void* data = std::malloc(bytes);
        std::FILE* file = std::fopen(path.c_str(), "rb");
        if (file == nullptr || std::fread(data, 1, bytes, file) != bytes) {
            Abort("cannot read %s", path.c_str());
        }
        std::fclose(file);
        return data;
    }

    std::FILE* file_;
};

void Read(CallReader& call, Node& node, uint64_t withData)
{
    node.type = call.Text();
    for (int64_t ports = call.Int(); ports > 0; --ports, withData >>= 1) {
        node.AddInput(call.Int());
        for (size_t left = node.inputPorts.back().count_; left > 0; --left) {
            node.inputs.push_back(call.Tensor(withData & 1));
        }
    }
    for (int64_t ports = call.Int(); ports > 0; --ports) {
        node.AddOutput(call.Int());
        for (size_t left = node.outputPorts.back().count_; left > 0; --left) {
            node.outputs.push_back(call.Tensor(false));
        }
    }
    for (int64_t attrs = call.Int(); attrs > 0; --attrs) {
        call.AppendAttr(node.attrs);
    }
}
} // namespace

void ReadCall(Node& node, uint64_t withData)
{
    CallReader call;
    Read(call, node, withData);
}

std::vector<std::unique_ptr<Node>> ReadCalls(size_t count)
{
    CallReader calls;
    std::vector<std::unique_ptr<Node>> nodes;
    while (nodes.size() < count) {
        Read(calls, *nodes.emplace_back(std::make_unique<Node>()), UINT64_MAX);
    }
    return nodes;
}
} // namespace standin
