// Reads graphs as words, runs the passes on each, and prints it as a line of Python. It uses only GE's public classes.
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>

static std::string soc;

fe::PlatformInfoManager& fe::PlatformInfoManager::Instance() { return *reinterpret_cast<PlatformInfoManager*>(&soc); }

uint32_t fe::PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo&)
{
    platform.str_info.short_soc_version = soc;
    return soc == "-";
}

template <typename T = int64_t>
static T Next()
{
    T value{};
    std::cin >> value;
    return value;
}

static std::vector<int64_t> NextList()
{
    std::vector<int64_t> items(Next());
    std::generate(items.begin(), items.end(), Next<>);
    return items;
}

static ge::TensorDesc NextDesc()
{
    const auto dtype = static_cast<ge::DataType>(Next());
    const auto format = static_cast<ge::Format>(Next());
    ge::TensorDesc desc(ge::Shape(NextList()), format, dtype);
    desc.SetOriginFormat(format);
    return desc;
}

template <typename Items>
static void PrintList(const Items& items)
{
    std::cout << "(";
    for (const int64_t item : items) {
        std::cout << item << ",";
    }
    std::cout << "),";
}

static void PrintDesc(const ge::TensorDesc& desc)
{
    std::cout << "(" << desc.GetDataType() << "," << desc.GetOriginFormat() << ",";
    PrintList(desc.GetShape().GetDims());
    std::cout << "),";
}

// Calls `use` with a value of the attr type.
template <typename Use>
static void WithType(const std::string& type, const Use& use)
{
    const std::map<std::string, std::function<void()>> uses = {
        {"int", [&] { use(int64_t{}); }},
        {"float", [&] { use(0.0f); }},
        {"bool", [&] { use(false); }},
        {"dtype", [&] { use(ge::DT_FLOAT); }},
        {"string", [&] { use(ge::AscendString()); }},
        {"list_int", [&] { use(std::vector<int64_t>()); }},
        {"tensor", [&] { use(ge::Tensor()); }},
    };
    uses.at(type)();
}

template <typename T>
static void Read(T& number)
{
    number = static_cast<T>(Next<double>());
}

static void Read(ge::AscendString& text) { text = Next<std::string>().c_str(); }
static void Read(std::vector<int64_t>& items) { items = NextList(); }

static void Read(ge::Tensor& tensor)
{
    const ge::TensorDesc desc = NextDesc();
    const std::vector<int64_t> bytes = NextList();
    tensor = ge::Tensor(desc, std::vector<uint8_t>(bytes.begin(), bytes.end()));
}

static void ReadAttr(const ge::GNode& node)
{
    const std::string name = Next<std::string>();
    WithType(Next<std::string>(), [&](auto value) {
        Read(value);
        node.SetAttr(name.c_str(), value);
    });
}

static void Print(double number) { std::cout << std::setprecision(17) << number << ","; }
static void Print(const ge::AscendString& text) { std::cout << "'" << text.GetString() << "',"; }
static void Print(const std::vector<int64_t>& items) { PrintList(items); }

static void Print(const ge::Tensor& tensor)
{
    std::cout << "(";
    PrintDesc(tensor.GetTensorDesc());
    PrintList(std::vector<uint8_t>(tensor.GetData(), tensor.GetData() + tensor.GetSize()));
    std::cout << "),";
}

template <typename T>
static void PrintAttr(const ge::GNode& node, const std::string& name, T value)
{
    if (node.GetAttr(name.c_str(), value) == 0) {
        std::cout << "'" << name << "':";
        Print(value);
    }
}

int main()
{
    std::map<std::string, std::pair<int64_t, std::map<std::string, std::string>>> prototypes;
    for (int64_t count = Next(); count > 0; --count) {
        const std::string type = Next<std::string>();
        prototypes[type].first = Next();
        Register(type, prototypes[type].first, Next());
        for (int64_t attrs = Next(); attrs > 0; --attrs) {
            const std::string name = Next<std::string>();
            prototypes[type].second[name] = Next<std::string>();
        }
    }
    while (std::cin >> soc) {
        const auto graph = std::make_shared<ge::Graph>("graph");
        std::vector<ge::GNode> nodes;
        for (int64_t count = Next(); count > 0; --count) {
            const std::string name = Next<std::string>();
            ge::GNode node =
                graph->AddNodeByOp(ge::OperatorFactory::CreateOperator(name.c_str(), Next<std::string>().c_str()));
            const std::vector<int64_t> edges = NextList();
            for (size_t at = 0; at < edges.size(); at += 3) {
                ge::TensorDesc desc;
                nodes[edges[at + 1]].GetOutputDesc(edges[at + 2], desc);
                graph->AddDataEdge(nodes[edges[at + 1]], edges[at + 2], node, edges[at]);
                node.UpdateInputDesc(edges[at], desc);
            }
            for (const int64_t before : NextList()) {
                graph->AddControlEdge(nodes[before], node);
            }
            for (int64_t output = 0, outputs = Next(); output < outputs; ++output) {
                node.UpdateOutputDesc(output, NextDesc());
            }
            for (int64_t attrs = Next(); attrs > 0; --attrs) {
                ReadAttr(node);
            }
            nodes.push_back(node);
        }
        std::vector<std::pair<ge::GNode, int32_t>> outputs;
        for (int64_t count = Next(); count > 0; --count) {
            const ge::GNode node = nodes[Next()];
            outputs.emplace_back(node, Next());
        }
        graph->SetOutputs(outputs);
        RunPasses(graph);
        for (ge::GNode node : graph->GetDirectNode()) {
            ge::AscendString name, type;
            node.GetName(name);
            node.GetType(type);
            std::cout << "('" << name.GetString() << "','" << type.GetString() << "',[";
            const bool isLast = type == "NetOutput";
            for (int64_t input = 0; input < (isLast ? int64_t(outputs.size()) : prototypes[type.GetString()].first);
                 ++input) {
                const auto [producer, output] = node.GetInDataNodesAndPortIndexs(input);
                producer && producer->GetName(name) == 0
                    ? std::cout << "('" << name.GetString() << "'," << output << "),"
                    : std::cout << "None,";
            }
            std::cout << "],[";
            for (size_t output = 0; !isLast && output < node.GetOutputsSize(); ++output) {
                ge::TensorDesc desc;
                node.GetOutputDesc(output, desc);
                PrintDesc(desc);
            }
            std::cout << "],{";
            for (const auto& attr : prototypes[type.GetString()].second) {
                WithType(attr.second, [&](auto value) { PrintAttr(node, attr.first, value); });
            }
            std::cout << "}),";
        }
        std::cout << std::endl;
    }
}
