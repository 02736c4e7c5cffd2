// What inference and tiling functions are given.
// `index` counts the node's tensors, and `irIndex` the operator's ports. They differ after an optional or dynamic port.
#ifndef STANDIN_CONTEXTS_H
#define STANDIN_CONTEXTS_H

#include <vector>

#include "standin/node.h"

namespace gert {
class ComputeNodeInfo {
public:
    explicit ComputeNodeInfo(const standin::Node& node) : node_(node) {}
    size_t GetInputsNum() const;
    size_t GetOutputsNum() const;
    size_t GetIrInputsNum() const;
    size_t GetIrOutputsNum() const;
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t irIndex) const;
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t irIndex) const;

private:
    const standin::Node& node_;
};

class ExtendedKernelContext {
public:
    explicit ExtendedKernelContext(standin::Node& node) : node_(node), info_(node) {}

    const char* GetNodeType() const;
    const char* GetNodeName() const;
    const RuntimeAttrs* GetAttrs() const { return &node_.attrs; }
    const ComputeNodeInfo* GetComputeNodeInfo() const { return &info_; }
    size_t GetComputeNodeInputNum() const { return info_.GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return info_.GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t irIndex) const;
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t irIndex) const;

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const;
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const;
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t irIndex, size_t instance) const;
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t irIndex) const { return GetDynamicInputDesc(irIndex, 0); }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t irIndex) const { return GetDynamicInputDesc(irIndex, 0); }

protected:
    standin::Node& node_;

private:
    ComputeNodeInfo info_;
};

// The contexts that show their inputs as tensors.
class TensorContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;
    const Tensor* GetInputTensor(size_t index) const { return node_.Input(index); }
    const Tensor* GetDynamicInputTensor(size_t irIndex, size_t instance) const;
    const Tensor* GetRequiredInputTensor(size_t irIndex) const { return GetDynamicInputTensor(irIndex, 0); }
    const Tensor* GetOptionalInputTensor(size_t irIndex) const { return GetDynamicInputTensor(irIndex, 0); }
};

// It shows origin shapes.
class InferShapeContext : public TensorContext {
public:
    using TensorContext::TensorContext;
    const Shape* GetInputShape(size_t index) const;
    const Shape* GetDynamicInputShape(size_t irIndex, size_t instance) const;
    const Shape* GetRequiredInputShape(size_t irIndex) const { return GetDynamicInputShape(irIndex, 0); }
    const Shape* GetOptionalInputShape(size_t irIndex) const { return GetDynamicInputShape(irIndex, 0); }
    Shape* GetOutputShape(size_t index);
};

// A tensor that is not there has DT_UNDEFINED, and an output that nobody has set DT_MAX.
class InferDataTypeContext : public ExtendedKernelContext {
public:
    explicit InferDataTypeContext(standin::Node& node);
    ge::DataType GetInputDataType(size_t index) const;
    ge::DataType GetDynamicInputDataType(size_t irIndex, size_t instance) const;
    ge::DataType GetRequiredInputDataType(size_t irIndex) const { return GetDynamicInputDataType(irIndex, 0); }
    ge::DataType GetOptionalInputDataType(size_t irIndex) const { return GetDynamicInputDataType(irIndex, 0); }
    ge::DataType GetOutputDataType(size_t index) const;
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype);

private:
    std::vector<ge::DataType> outputDtypes_;
};

class TilingContext : public TensorContext {
public:
    using TensorContext::TensorContext;
    const StorageShape* GetInputShape(size_t index) const;
    const StorageShape* GetDynamicInputShape(size_t irIndex, size_t instance) const;
    const StorageShape* GetRequiredInputShape(size_t irIndex) const { return GetDynamicInputShape(irIndex, 0); }
    const StorageShape* GetOptionalInputShape(size_t irIndex) const { return GetDynamicInputShape(irIndex, 0); }
    const StorageShape* GetOutputShape(size_t index) const;

    fe::PlatFormInfos* GetPlatformInfo() const { return node_.platform; }
    const void* GetCompileInfo() const { return node_.compileInfo; }
    template <typename T>
    const T* GetCompileInfo() const
    {
        return static_cast<const T*>(node_.compileInfo);
    }
    int32_t GetDeterministic() const { return 0; }

    TilingData* GetRawTilingData() { return node_.tilingData; }
    // Also sets the data's size. Null where a T does not fit.
    template <typename T>
    T* GetTilingData()
    {
        return static_cast<T*>(ClaimTilingData(sizeof(T)));
    }
    // Also sets their number. Null where there is no room for that many.
    size_t* GetWorkspaceSizes(size_t count);
    size_t GetWorkspaceNum() const;

    ge::graphStatus SetTilingKey(uint64_t key)
    {
        keysSet.push_back(key);
        return Set(key_, key);
    }
    ge::graphStatus SetBlockDim(uint32_t blocks)
    {
        blockDimsSet.push_back(blocks);
        return Set(blocks_, blocks);
    }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(localMemory_, bytes); }
    ge::graphStatus SetDynUBufSize(uint32_t bytes) { return Set(localMemory_, bytes); }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(scheduleMode_, mode); }
    ge::graphStatus SetNeedAtomic(bool needed) { return Set(needsAtomic_, needed); }
    uint64_t GetTilingKey() const { return key_; }
    uint32_t GetBlockDim() const { return blocks_; }
    uint32_t GetSimdNumBlocks() const { return blocks_; }
    uint32_t GetLocalMemorySize() const { return localMemory_; }
    uint32_t GetDynUBufSize() const { return localMemory_; }
    uint32_t GetScheduleMode() const { return scheduleMode_; }
    bool NeedAtomic() const { return needsAtomic_; }

    // CANN's context has neither. They show the generated tests a value that a later call has replaced.
    std::vector<uint64_t> keysSet;
    std::vector<uint32_t> blockDimsSet;

private:
    void* ClaimTilingData(size_t bytes);

    template <typename T>
    static ge::graphStatus Set(T& result, T value)
    {
        result = value;
        return ge::GRAPH_SUCCESS;
    }

    uint64_t key_ = UINT64_MAX; // CANN leaves it arbitrary, so a key that is not set must not pass for 0
    uint32_t blocks_ = 0;
    uint32_t localMemory_ = 0;
    uint32_t scheduleMode_ = 0;
    bool needsAtomic_ = false;
};

class TilingParseContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;
    fe::PlatFormInfos* GetPlatformInfo() const { return node_.platform; }
    template <typename T>
    T* GetCompiledInfo()
    {
        return static_cast<T*>(const_cast<void*>(node_.compileInfo));
    }
};
} // namespace gert

#endif
