// Runs an operator's registered inference on many calls, as GE would:  program TYPE STAGE COUNT [SOC]
//
// STAGE is `shapes`, `dtypes` or `ranges`, and the file `call` holds COUNT calls. For ranges it holds each twice: with the
// least shapes, then with the greatest. After what the code logs, each call ends with a line `@opgen ...`.
// Without arguments, it prints what is registered.
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "standin/call_file.h"
#include "standin/log.h"
#include "standin/platform.h"
#include "standin/registry.h"

namespace {
using standin::Functions;
using standin::Node;
using Nodes = std::vector<std::unique_ptr<Node>>;

// Inference takes microseconds. A loop up to `rank - 1` never ends for a scalar, and dozens of the calls have one.
constexpr int MOST_HANGS = 200;
constexpr itimerval CALL_TIME = {{0, 0}, {0, 50000}};
constexpr rlimit MOST_MEMORY = {1 << 30, 1 << 30};
constexpr rlimit NO_CORE = {0, 0};

void PrintRegistered()
{
    for (const auto& [type, functions] : standin::Registered()) {
        const auto print = [name = type.c_str()](bool isThere, const std::string& what) {
            if (isThere) {
                std::printf("\n@opgen %s %s\n", name, what.c_str());
            }
        };
        print(functions.infer_shape != nullptr, "InferShape");
        print(functions.infer_shape_range != nullptr, "InferShapeRange");
        print(functions.infer_symbol != nullptr, "InferSymbol");
        print(functions.infer_datatype != nullptr, "InferDataType");
        print(functions.tiling != nullptr, "Tiling");
        print(functions.parse != nullptr, "TilingParse");
        for (int bit = 0; bit < 64; ++bit) {
            print(functions.dataInputs >> bit & 1, "InputsDataDependency " + std::to_string(bit));
            print(functions.tilingDataInputs >> bit & 1, "TilingInputsDataDependency " + std::to_string(bit));
            print(functions.computedOutputs >> bit & 1, "OutputShapeDependOnCompute " + std::to_string(bit));
        }
        for (size_t place = 0; place < functions.privateAttrs.size(); ++place) {
            const auto stated = functions.privateDefaults.find(functions.privateAttrs[place]);
            const std::string rest = stated == functions.privateDefaults.end() ? "" : " " + stated->second;
            print(true, "PrivateAttr " + std::to_string(place) + " " + functions.privateAttrs[place] + rest);
        }
    }
}

// Each stage says whether the call is accepted, and adds an item of a JSON list for each output tensor.
using Items = std::vector<std::string>;

bool Shapes(const Functions& functions, Node& node, Items& items)
{
    gert::InferShapeContext context(node);
    const bool isAccepted = functions.infer_shape(&context) == ge::GRAPH_SUCCESS;
    for (const gert::Tensor& output : node.outputs) {
        items.push_back(Ops::Base::ToString(output.GetOriginShape()));
    }
    return isAccepted;
}

bool Dtypes(const Functions& functions, Node& node, Items& items)
{
    gert::InferDataTypeContext context(node);
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        context.SetOutputDataType(index, node.outputs[index].GetDataType());
    }
    const bool isAccepted = functions.infer_datatype(&context) == ge::GRAPH_SUCCESS;
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        items.push_back(std::to_string(context.GetOutputDataType(index)));
    }
    return isAccepted;
}

// Without a function for ranges, GE infers the shapes of the least inputs and of the greatest.
bool Ranges(const Functions& functions, Node& least, Node& most, Items& items)
{
    Items lower;
    Items upper;
    bool isAccepted = false;
    if (functions.infer_shape_range == nullptr) {
        isAccepted = Shapes(functions, least, lower) && Shapes(functions, most, upper);
    } else {
        least.largestInputs = most.inputs;
        gert::InferShapeRangeContext context(least);
        isAccepted = functions.infer_shape_range(&context) == ge::GRAPH_SUCCESS;
        for (size_t index = 0; isAccepted && index < least.outputs.size(); ++index) {
            lower.push_back(Ops::Base::ToString(*context.GetOutputShapeRange(index)->GetMin()));
            upper.push_back(Ops::Base::ToString(*context.GetOutputShapeRange(index)->GetMax()));
        }
    }
    for (size_t index = 0; index < upper.size(); ++index) {
        items.push_back("[" + lower[index] + ", " + upper[index] + "]");
    }
    return isAccepted;
}

void Probe(const Functions& functions, const std::string& stage, const Nodes& nodes, size_t index)
{
    Items items;
    standin::hasReadPastRank = false;
    const bool isAccepted = stage == "ranges"   ? Ranges(functions, *nodes[2 * index], *nodes[2 * index + 1], items)
                            : stage == "dtypes" ? Dtypes(functions, *nodes[index], items)
                                                : Shapes(functions, *nodes[index], items);
    std::string list;
    for (const std::string& item : items) {
        list += (list.empty() ? "" : ", ") + item;
    }
    std::printf("%s", standin::hasReadPastRank ? "\n@opgen reads past a rank" : "");
    std::printf("\n@opgen %s [%s]\n", isAccepted ? "accepts" : "refuses", isAccepted ? list.c_str() : "");
}

void SelectSoc(const char* shortName)
{
    fe::OptionalInfo options = {shortName};
    fe::PlatformInfoManager::Instance().platform_info_map_[shortName].str_info.short_soc_version = shortName;
    fe::PlatformInfoManager::Instance().SetOptionalCompilationInfo(options);
}
} // namespace

int main(int argc, char** argv)
{
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    if (argc == 1) {
        PrintRegistered();
        return 0;
    }
    const Functions& functions = standin::Registered().at(argv[1]);
    const std::string stage = argv[2];
    const size_t count = std::stoul(argv[3]);
    const Nodes nodes = standin::ReadCalls(stage == "ranges" ? 2 * count : count);
    if (argc > 4) {
        SelectSoc(argv[4]);
    }
    setrlimit(RLIMIT_AS, &MOST_MEMORY);
    setrlimit(RLIMIT_CORE, &NO_CORE);
    // The calls run in a child. Where one ends it, another child goes on with the next.
    void* shared = mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    size_t& next = *static_cast<size_t*>(shared);
    for (int hangs = 0; next < count && hangs < MOST_HANGS;) {
        const pid_t child = fork();
        if (child == 0) {
            for (; next < count; ++next) {
                setitimer(ITIMER_PROF, &CALL_TIME, nullptr);
                Probe(functions, stage, nodes, next);
            }
            _exit(0);
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) < 0) {
            standin::Abort("cannot start a process");
        }
        if (next < count) {
            const bool hasHung = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
            std::printf("\n@opgen %s []\n", hasHung ? "hangs" : "crashes");
            hangs += hasHung;
            ++next;
        }
    }
    return next < count ? 1 : 0;
}
