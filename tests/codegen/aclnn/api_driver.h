// Calls both phases of an aclnn API with arguments from the command line: OP SOC FAILING ARGUMENT...
// A null is `null`, a string is `=text`, a list has its items each followed by a space, and a tensor is
// `label,dtype,format,has gaps,dim,...`.
#include <sstream>

namespace driver {
using Words = std::vector<std::string>;

inline Words Split(const std::string& text, char separator)
{
    Words words;
    std::istringstream stream(text);
    for (std::string word; std::getline(stream, word, separator);) {
        words.push_back(word);
    }
    return words;
}

// The caller's lists and strings end with the first phase. Its tensors last through the second.
struct Reader {
    void Read(const std::string& word, int64_t& value) { value = std::stoll(word); }
    void Read(const std::string& word, double& value) { value = std::stod(word); }
    void Read(const std::string& word, float& value) { value = std::stof(word); }
    void Read(const std::string& word, bool& value) { value = word == "True"; }
    void Read(const std::string& word, const char*& value)
    {
        value = word == "null" ? nullptr : attrs.Own(word.substr(1))->c_str();
    }
    void Read(const std::string& word, const aclTensor*& value)
    {
        value = nullptr;
        if (word != "null") {
            const Words parts = Split(word, ',');
            const auto dtype = static_cast<op::DataType>(std::stoi(parts[1]));
            aclTensor tensor{parts[0], {}, dtype, static_cast<op::Format>(std::stoi(parts[2])), parts[3] == "True"};
            for (size_t i = 4; i < parts.size(); ++i) {
                tensor.shape.AppendDim(std::stoll(parts[i]));
            }
            value = tensors.Own(tensor);
        }
    }
    void Read(const std::string& word, aclTensor*& value) { Read(word, const_cast<const aclTensor*&>(value)); }
    template <typename T>
    void Read(const std::string& word, const MockArray<T>*& value)
    {
        value = nullptr;
        if (word != "null") {
            const Words parts = Split(word, ' ');
            const std::unique_ptr<T[]> items(new T[parts.size()]);
            for (size_t i = 0; i < parts.size(); ++i) {
                Read(parts[i], items[i]);
            }
            value = (std::is_pointer_v<T> ? tensors : attrs).Own(MockArray<T>(items.get(), parts.size()));
        }
    }
    void Read(const std::string&, uint64_t*& value) { value = &workspaceSize; }
    void Read(const std::string&, aclOpExecutor**& value) { value = &executor; }

    mock::Owner tensors;
    mock::Owner attrs;
    uint64_t workspaceSize = 1;
    aclOpExecutor* executor = nullptr;
};

template <typename... Parameters, typename Second>
void Run(aclnnStatus (*first)(Parameters...), Second second, int argc, char** argv)
{
    op::GetCurrentPlatformInfo().soc = static_cast<op::SocVersion>(std::stoi(argv[2]));
    mock::failing = argv[3];
    Words words(argv + 4, argv + argc);
    words.resize(words.size() + 2);
    if (words.size() != sizeof...(Parameters)) {
        std::abort();
    }
    Reader reader;
    std::tuple<Parameters...> arguments;
    size_t next = 0;
    std::apply([&](auto&... each) { (reader.Read(words[next++], each), ...); }, arguments);
    const aclnnStatus status = std::apply(first, arguments);
    reader.attrs = {};
    std::printf("status %d\n", status);
    if (status == ACLNN_SUCCESS) {
        std::printf("workspace %d\n", static_cast<int>(reader.workspaceSize));
        second(nullptr, reader.workspaceSize, reader.executor, nullptr);
    }
}
} // namespace driver
