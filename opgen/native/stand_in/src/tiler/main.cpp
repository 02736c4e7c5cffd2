// Runs an operator's registered tiling on the file `call`, as GE would:  program TYPE DEPENDED [SECTION KEY VALUE]...
//
// DEPENDED has a bit for each input with ValueDepend in the def. aclnn shows tiling the data of those, registered or not.
// The other arguments describe the platform. The file `tiling` gets the tiling data, `structs` what the kernel is to see
// of each BEGIN_TILING_DATA_DEF, and `launch` the rest. A call that tiling refuses ends with status 3.
#include "standin/call_file.h"
#include "standin/platform.h"
#include "standin/registry.h"
#include "standin/tiling_def.h"

namespace {
constexpr int REFUSED = 3;
constexpr size_t MOST_DATA_BYTES = 1 << 20;
constexpr size_t MOST_WORKSPACES = 16;

void Describe(fe::PlatFormInfos& platform, char** words)
{
    std::map<std::string, fe::PlatFormInfos::Section> sections;
    for (; words[0] != nullptr; words += 3) {
        sections[words[0]][words[1]] = words[2];
    }
    for (auto& [label, section] : sections) {
        platform.SetPlatformRes(label, section);
    }
    platform.SetCoreNumByCoreType("VectorCore");
}

void Save(const char* path, const void* bytes, size_t size)
{
    std::FILE* file = std::fopen(path, "wb");
    if (file == nullptr || std::fwrite(bytes, 1, size, file) != size || std::fclose(file) != 0) {
        standin::Abort("cannot write %s", path);
    }
}

void SaveResults(gert::TilingContext& context)
{
    Save("tiling", context.GetRawTilingData()->GetData(), context.GetRawTilingData()->GetDataSize());
    std::string structs;
    std::ostringstream launch;
    launch << context.GetTilingKey() << ' ' << context.GetBlockDim() << ' ' << context.GetScheduleMode() << ' '
           << (context.GetWorkspaceNum() == 0 ? 0 : context.GetWorkspaceSizes(1)[0]) << ' '
           << context.GetLocalMemorySize() << '\n';
    for (const auto& [type, data] : standin::TilingClasses()) {
        structs += data->Declaration();
        launch << type << ' ' << data->GetTilingClassName() << '\n';
    }
    Save("structs", structs.data(), structs.size());
    Save("launch", launch.str().data(), launch.str().size());
}
} // namespace

int main(int, char** argv)
{
    const standin::Functions* functions = gert::OpImplSpaceRegistryV2().GetOpImpl(argv[1]);
    if (functions == nullptr || functions->tiling == nullptr) {
        std::fprintf(stderr, "no tiling function is registered for %s\n", argv[1]);
        return 1;
    }
    fe::PlatFormInfos& platform = standin::CurrentPlatform();
    Describe(platform, argv + 3);
    const std::shared_ptr<void> compileInfo = functions->parse ? functions->parse(platform) : nullptr;
    if (functions->parse && compileInfo == nullptr) {
        std::fputs("TilingParse fails\n", stderr);
        return 1;
    }

    const gert::Bytes data = gert::TilingData::CreateCap(MOST_DATA_BYTES);
    const gert::Bytes workspaces = gert::ContinuousVector::Create<size_t>(MOST_WORKSPACES);
    standin::Node node;
    standin::ReadCall(node, functions->dataInputs | functions->tilingDataInputs | std::stoull(argv[2]));
    node.platform = &platform;
    node.compileInfo = compileInfo.get();
    node.tilingData = reinterpret_cast<gert::TilingData*>(data.get());
    node.workspaces = reinterpret_cast<gert::ContinuousVector*>(workspaces.get());
    gert::TilingContext context(node);
    context.SetLocalMemorySize(UINT32_MAX); // all of UB, unless tiling says otherwise
    if (functions->tiling(&context) != ge::GRAPH_SUCCESS) {
        return REFUSED;
    }
    SaveResults(context);
}
