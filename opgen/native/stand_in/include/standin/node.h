// One call of an operator. Every context is a view of one.
#ifndef STANDIN_NODE_H
#define STANDIN_NODE_H

#include "standin/buffers.h"
#include "standin/tensor.h"

namespace fe {
class PlatFormInfos;
} // namespace fe

namespace gert {
// Where the tensors of one port lie among the node's.
struct AnchorInstanceInfo {
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

    size_t start_;
    size_t count_;
};
} // namespace gert

namespace standin {
struct Node {
    Node();
    ~Node();

    // Declares the next port, with its number of tensors: 0 for an optional one that is absent.
    void AddInput(size_t count);
    void AddOutput(size_t count);

    // These give null for a tensor that is not there.
    gert::Tensor* Input(size_t index);
    gert::Tensor* Output(size_t index);
    gert::Tensor* InputAt(size_t irIndex, size_t instance);

    std::string type;
    std::string name;
    std::vector<gert::AnchorInstanceInfo> inputPorts;
    std::vector<gert::AnchorInstanceInfo> outputPorts;
    std::vector<gert::Tensor> inputs;
    std::vector<gert::Tensor> outputs;
    gert::RuntimeAttrs attrs;

    // For ranges only: their upper ends. `inputs` has the lower ones.
    std::vector<gert::Tensor> largestInputs;

    // For tiling only.
    const void* compileInfo = nullptr;
    fe::PlatFormInfos* platform = nullptr;
    gert::TilingData* tilingData = nullptr;
    gert::ContinuousVector* workspaces = nullptr;
};
} // namespace standin

#endif
