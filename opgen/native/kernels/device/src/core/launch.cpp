// Reads the command line that standin/device_main.h describes, and writes the report.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "src/core/state.h"
#include "standin/tensor_files.h"

namespace standin {
namespace {
Forbid forbidBytes;

bool StartsWith(const std::string& text, const char* start)
{
    return text.rfind(start, 0) == 0;
}

std::vector<std::string> Split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    for (size_t start = 0, end; start < text.size(); start = end + 1) {
        end = std::min(text.find(separator, start), text.size());
        parts.push_back(text.substr(start, end - start));
    }
    return parts;
}

// A raw pointer that strays from the tensor must crash. So the rest of its last page is poisoned for the sanitizer, and
// no memory is mapped on either side.
Tensor& NewTensor(const std::string& file, size_t size)
{
    const size_t page = sysconf(_SC_PAGESIZE), mapped = (size / page + 1) * page;
    void* space = mmap(nullptr, mapped + 2 * TENSOR_SPACING, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint8_t* data = static_cast<uint8_t*>(space) + TENSOR_SPACING;
    if (space == MAP_FAILED || mprotect(data, mapped, PROT_READ | PROT_WRITE) != 0) {
        std::perror(file.c_str());
        std::exit(2);
    }
    forbidBytes(data + size, mapped - size);
    return launch.tensors.emplace_back(Tensor{file, file.substr(file.find('.') + 1), data, size});
}

uint8_t* FileArgument(const std::string& file)
{
    for (const Tensor& tensor : launch.tensors) {
        if (tensor.file == file) {
            return tensor.data;
        }
    }
    std::FILE* bytes = Open(file.c_str(), "rb");
    Tensor& tensor = NewTensor(file, SizeOf(bytes));
    tensor.startsUnwritten = StartsWith(file, "out");
    tensor.isSaved = tensor.startsUnwritten || StartsWith(file, "inout");
    if (!tensor.startsUnwritten) {
        tensor.size = std::fread(tensor.data, 1, tensor.size, bytes);
    }
    std::fclose(bytes);
    return tensor.data;
}

uint8_t* WorkspaceArgument(size_t bytes, size_t systemBytes)
{
    Tensor& tensor = NewTensor("workspace", bytes - std::min(bytes, systemBytes));
    tensor.startsUnwritten = true;
    launch.systemWorkspace = tensor.data - systemBytes;
    return launch.userWorkspace = tensor.data;
}

// In the layout that standin/device_lists.h describes.
uint8_t* ListArgument(const std::vector<std::string>& members)
{
    std::vector<uint64_t> words{0}, addresses;
    for (const std::string& member : members) {
        const size_t at = member.rfind('@');
        const std::vector<std::string> dims = Split(member.substr(at + 1), 'x');
        words.push_back(dims.size());
        for (const std::string& dim : dims) {
            words.push_back(std::stoull(dim));
        }
        addresses.push_back(reinterpret_cast<uintptr_t>(FileArgument(member.substr(0, at))));
    }
    words.resize(std::max<size_t>(words.size(), 2));
    words[0] = words.size() * sizeof(uint64_t);
    words[1] |= uint64_t{members.size()} << 32;
    words.insert(words.end(), addresses.begin(), addresses.end());
    Tensor& list = NewTensor("a list of tensors", words.size() * sizeof(uint64_t));
    return static_cast<uint8_t*>(std::memcpy(list.data, words.data(), list.size));
}

uint8_t* Argument(const std::string& text)
{
    if (StartsWith(text, "workspace:")) {
        const std::vector<std::string> parts = Split(text, ':');
        return WorkspaceArgument(std::stoull(parts.at(1)), std::stoull(parts.at(2)));
    }
    if (StartsWith(text, "list:")) {
        return ListArgument(Split(text.substr(text.find(':') + 1), ','));
    }
    return text == "-" ? nullptr : FileArgument(text);
}

void ReadOption(const std::string& option)
{
    const auto number = [&] { return std::stoull(option.substr(option.find('=') + 1)); };
    if (option == "--batch") {
        launch.isBatch = true;
    } else if (option == "--auto-sync") {
        launch.hasAutoSync = true;
    } else if (StartsWith(option, "--key=")) {
        launch.tilingKey = number();
    } else if (StartsWith(option, "--cores=")) {
        launch.cores = number();
    } else if (StartsWith(option, "--seconds=")) {
        launch.seconds = number();
    } else {
        std::fprintf(stderr, "unknown option %s\n", option.c_str());
        std::exit(2);
    }
}

void WriteReport(const Outcome& result)
{
    std::FILE* report = Open("report", "w");
    for (const Finding& each : result.faults) {
        const int block = static_cast<int>(each.block);
        std::fprintf(report, "fault\t%s\t%s\t%d\t%d\t%s\n", NameOf(each.fault), each.site.file, each.site.line, block,
                     each.message);
        if (each.site.line > 0) {
            std::fprintf(stderr, "%s:%d: ", each.site.file, each.site.line);
        }
        std::fprintf(stderr, "the kernel failed in block %d: %s\n", block, each.message);
    }
    const Counts& counts = result.counts;
    const std::pair<const char*, uint64_t> rows[] = {
        {"gm_read_bytes", counts.gmReadBytes}, {"gm_written_bytes", counts.gmWrittenBytes},
        {"vector_calls", counts.vectorCalls},  {"vector_elements", counts.vectorElements},
        {"cores", launch.blocks},              {"ub_bytes", counts.ubBytes},
    };
    for (const auto& [name, value] : rows) {
        if (result.hasEnded) {
            std::fprintf(report, "count\t%s\t%llu\n", name, static_cast<unsigned long long>(value));
        }
    }
    std::fclose(report);
}
} // namespace

int RunLaunch(int argc, char** argv, const Entry* entries, Forbid forbid)
{
    forbidBytes = forbid;
    char** word = argv + 1;
    for (; StartsWith(*word, "--"); ++word) {
        ReadOption(*word);
    }
    launch.entry = entries[std::stoi(word[0])];
    launch.blocks = std::stoll(word[1]);
    launch.ubSize = std::stoull(word[2]);
    std::transform(word + 3, argv + argc, std::back_inserter(launch.arguments), Argument);
    const Outcome& result = RunTrials();
    WriteReport(result);
    return result.faults.count == 0 ? 0 : 1;
}
} // namespace standin
