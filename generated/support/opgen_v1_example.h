// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Takes an example's calls through the operator's tiling, the device and the host's own computation.
#ifndef OPGEN_V1_EXAMPLE_H
#define OPGEN_V1_EXAMPLE_H

#include <cstdlib>
#include <list>

#include "acl/acl.h"
#include "base/context_builder/op_tiling_context_builder.h"

#include "opgen_v1_compute_call.h"
#include "opgen_v1_example_operands.h"
#include "opgen_v1_tiling.h"

namespace opgen_v1 {
namespace {
namespace example {
using Operands = std::vector<Operand>;

[[noreturn]] inline void Stop(const std::string& reason)
{
    std::printf("FAIL: %s\n", reason.c_str());
    std::exit(1);
}

inline void Must(aclError status, const char* what)
{
    if (status != ACL_SUCCESS) {
        const char* said = aclGetRecentErrMsg();
        std::printf("%s\n", said == nullptr ? "" : said);
        Stop(std::string(what) + " gives the error " + std::to_string(status));
    }
}

// The device's memory for one call.
struct Launch {
    uint32_t blocks;
    uint32_t ubBytes; // what a kernel with threads claims of UB. Any other kernel has all of it.
    aclrtStream stream;
    std::vector<uint8_t*> addresses = {}; // of the inputs, the outputs, the workspace and the tiling data
    std::vector<void*> allocated = {};

    ~Launch() { std::for_each(allocated.begin(), allocated.end(), aclrtFree); }

    void Add(size_t size, const void* data)
    {
        void* address = nullptr;
        Must(aclrtMalloc(&address, size, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
        allocated.push_back(address);
        addresses.push_back(static_cast<uint8_t*>(address));
        if (data != nullptr) {
            Must(aclrtMemcpy(address, size, data, size, ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy to the device");
        }
    }
};

// A call as the Host CPU form of a value sees it.
class HostCall : public ComputeCall<const gert::TilingContext> {
public:
    HostCall(const gert::TilingContext* context, Operands& inputs, Operands& outputs)
        : ComputeCall(context), inputs_(inputs), outputs_(outputs)
    {}

    template <typename T>
    const T* InputData(size_t index) const
    {
        return inputs_[index].Data<T>();
    }

    template <typename T>
    T* OutputData(size_t index) const
    {
        return outputs_[index].Data<T>();
    }

    int64_t OutputSize() const { return outputs_[0].Size(); }

private:
    Operands& inputs_;
    Operands& outputs_;
};

// What is particular to an operator.
struct Steps {
    const void* compileInfo;
    size_t tilingBytes;
    void (*appendAttrs)(gert::OpTilingContextBuilder&);
    ge::graphStatus (*tile)(gert::TilingContext*);
    void (*launch)(const Launch&);
    bool (*expect)(HostCall&);
};

// Opens the device, checks one call after another on it, and counts those that differ from the host's results.
class Runner {
public:
    Runner(int32_t device, uint32_t npuArch) : device_(device)
    {
        Must(aclInit(nullptr), "aclInit");
        Must(aclrtSetDevice(device), "aclrtSetDevice");
        Must(aclrtCreateStream(&stream_), "aclrtCreateStream");
        const char* name = aclrtGetSocName();
        chip_ = platform_ascendc::PlatformAscendCManager::GetInstance();
        if (name == nullptr || chip_ == nullptr) {
            Stop("CANN does not know the chip");
        }
        name_ = name;
        if (static_cast<uint32_t>(chip_->GetCurNpuArch()) != npuArch) {
            Stop("this build is for dav-" + std::to_string(npuArch) + ", which is not the architecture of " + name_);
        }
    }

    // The compile info that TilingParse would make. The name of a chip begins with that of its SoC.
    template <typename Row, size_t SOC_COUNT>
    PlatformOf<Row> Describe(const SocOf<Row> (&socs)[SOC_COUNT]) const
    {
        const SocOf<Row>* own = SOC_COUNT == 1 ? socs : nullptr;
        for (const SocOf<Row>& soc : socs) {
            const bool isCloser = own == nullptr || std::strlen(soc.name) > std::strlen(own->name);
            own = isCloser && name_.rfind(soc.name, 0) == 0 ? &soc : own;
        }
        if (own == nullptr) {
            Stop("the operator has no kernel for " + name_);
        }
        uint64_t ubSize = 0;
        chip_->GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubSize);
        const uint32_t cores = chip_->GetCoreNumAiv();
        std::printf("%s: %u vector cores, %s bytes of UB\n", name_.c_str(), cores, std::to_string(ubSize).c_str());
        HasParsed() = true;
        return {own, cores, static_cast<int64_t>(ubSize), chip_->GetLibApiWorkSpaceSize(), chip_->GetCoreNumAic()};
    }

    void Use(const Steps& steps) { steps_ = steps; }

    // Makes one call: tiles it, computes on the host what to expect, launches the kernel and compares.
    void Check(Operands inputs, Operands outputs)
    {
        const auto data = gert::TilingData::CreateCap(steps_.tilingBytes);
        const auto workspaces = gert::ContinuousVector::Create<size_t>(1);
        std::list<gert::Tensor> tensors;
        gert::OpTilingContextBuilder builder;
        builder.OpType("Example");
        builder.OpName("tiling");
        builder.IOInstanceNum(CountsOf(inputs), CountsOf(outputs));
        builder.InputTensors(TensorsOf(inputs, tensors));
        builder.OutputTensors(TensorsOf(outputs, tensors));
        steps_.appendAttrs(builder);
        builder.CompileInfo(steps_.compileInfo);
        // The builder insists on one. Tiling does not read it, as it has the compile info.
        builder.PlatformInfo(steps_.compileInfo);
        builder.TilingData(reinterpret_cast<gert::TilingData*>(data.get()));
        builder.Workspace(reinterpret_cast<gert::ContinuousVector*>(workspaces.get()));
        auto holder = builder.Build();
        gert::TilingContext* context = holder.GetContext();
        if (context == nullptr || context->SetLocalMemorySize(0) != ge::GRAPH_SUCCESS) {
            Stop("CANN makes no context for tiling");
        }
        if (steps_.tile(context) != ge::GRAPH_SUCCESS) {
            Stop("tiling refuses the call with" + InWords(inputs));
        }
        HostCall call(context, inputs, outputs);
        if (!steps_.expect(call)) {
            Stop("the host cannot compute what to expect: " + (call.Refused() ? call.Why().Sentence() : "a bad index"));
        }
        std::printf("call %d:%s, on %u cores\n", ++calls_, InWords(inputs).c_str(), context->GetBlockDim());
        // So that the line is seen even if the kernel hangs.
        std::fflush(stdout);
        failures_ += RunOnDevice(context, inputs, outputs) ? 0 : 1;
    }

    // Gives the exit status.
    int Finish()
    {
        Must(aclrtDestroyStream(stream_), "aclrtDestroyStream");
        Must(aclrtResetDevice(device_), "aclrtResetDevice");
        Must(aclFinalize(), "aclFinalize");
        std::printf("%s: %d of %d calls match\n", failures_ == 0 ? "PASS" : "FAIL", calls_ - failures_, calls_);
        return failures_ == 0 ? 0 : 1;
    }

private:
    bool RunOnDevice(gert::TilingContext* context, const Operands& inputs, const Operands& outputs) const
    {
        Launch launch{context->GetBlockDim(), context->GetLocalMemorySize(), stream_};
        for (const Operand& input : inputs) {
            if (input.name == nullptr) {
                launch.addresses.push_back(nullptr);
            } else {
                launch.Add(input.bytes.size(), input.bytes.data());
            }
        }
        for (const Operand& output : outputs) {
            if (output.inPlaceOf >= 0) {
                launch.addresses.push_back(launch.addresses[output.inPlaceOf]);
                continue;
            }
            // Every bit starts wrong, which shows the elements that the kernel does not write.
            Bytes wrong(output.bytes.size());
            std::transform(output.bytes.begin(), output.bytes.end(), wrong.begin(), std::bit_not<uint8_t>());
            launch.Add(wrong.size(), wrong.data());
        }
        launch.Add(context->GetWorkspaceSizes(1)[0], nullptr);
        launch.Add(steps_.tilingBytes, context->GetRawTilingData()->GetData());
        steps_.launch(launch);
        Must(aclrtGetLastError(ACL_RT_THREAD_LEVEL), "the launch");
        Must(aclrtSynchronizeStream(stream_), "the kernel");
        bool isRight = true;
        for (size_t index = 0; index < outputs.size(); ++index) {
            Bytes actual(outputs[index].bytes.size());
            const uint8_t* address = launch.addresses[inputs.size() + index];
            Must(aclrtMemcpy(actual.data(), actual.size(), address, actual.size(), ACL_MEMCPY_DEVICE_TO_HOST),
                 "aclrtMemcpy to the host");
            isRight = outputs[index].matches(outputs[index], actual) && isRight;
        }
        return isRight;
    }

    // CANN's builder refuses an operator without inputs, but not a port without tensors.
    static std::vector<uint32_t> CountsOf(const Operands& operands)
    {
        std::vector<uint32_t> counts(std::max<size_t>(operands.size(), 1));
        std::transform(operands.begin(), operands.end(), counts.begin(),
                       [](const Operand& each) { return each.name == nullptr ? 0 : 1; });
        return counts;
    }

    static std::vector<gert::Tensor*> TensorsOf(Operands& operands, std::list<gert::Tensor>& owner)
    {
        std::vector<gert::Tensor*> made;
        for (Operand& each : operands) {
            if (each.name != nullptr) {
                const gert::StorageFormat format(each.format, each.format, gert::ExpandDimsType());
                made.push_back(&owner.emplace_back(each.shape, format, gert::kOnHost, each.dtype, each.bytes.data()));
            }
        }
        return made;
    }

    static std::string InWords(const Operands& operands)
    {
        std::string words;
        for (const Operand& each : operands) {
            if (each.name != nullptr) {
                const gert::Shape& shape = each.shape.GetOriginShape();
                std::string dims;
                for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
                    AddToList(dims, std::to_string(shape[axis]));
                }
                words += std::string(" ") + each.name + "=" + DtypeText(each.dtype) + "[" + dims + "]";
            }
        }
        return words;
    }

    int32_t device_;
    aclrtStream stream_ = nullptr;
    std::string name_;
    const platform_ascendc::PlatformAscendC* chip_ = nullptr;
    Steps steps_ = {};
    int calls_ = 0;
    int failures_ = 0;
};
} // namespace example
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_EXAMPLE_H
