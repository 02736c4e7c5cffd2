// Reads calls from standard input and prints what a printed rule gives for each. It needs nothing of CANN.

struct Call {
    std::vector<Tuple<Tensor>> ports;
    std::vector<std::string> attrs;
};

template <typename T>
void Parse(std::istream& in, Scalar<T>& scalar)
{
    T value{};
    in >> value;
    scalar = value;
}

template <typename T>
void Parse(std::istream& in, Tuple<T>& tuple)
{
    size_t count = 0;
    in >> count;
    tuple = Tuple<T>();
    for (size_t i = 0; i < count; ++i) {
        T item = Missing{};
        Parse(in, item);
        tuple.Append(item);
    }
}

inline std::vector<int64_t> ParseIntegers(std::istream& in)
{
    size_t count = 0;
    in >> count;
    std::vector<int64_t> integers(count);
    for (int64_t& integer : integers) {
        in >> integer;
    }
    return integers;
}

inline void Parse(std::istream& in, Tensor& tensor)
{
    const Ints shape = DecodeShape(ParseIntegers(in));
    const std::vector<int64_t> data = ParseIntegers(in);
    int64_t dtype = 0;
    int64_t format = 0;
    in >> dtype >> format;
    tensor = Tensor(shape, dtype, format);
    tensor.value = ReadData(shape, data.empty() ? nullptr : data.data());
}

template <typename T>
T Parsed(const std::string& line)
{
    std::istringstream in(line);
    T value = Missing{};
    Parse(in, value);
    return value;
}

inline Tensor Only(const Tuple<Tensor>& tensors)
{
    return tensors.items.empty() ? Absent() : tensors.items[0];
}

inline std::string Show(int64_t value) { return std::to_string(value); }
inline std::string Show(bool value) { return value ? "1" : "0"; }

inline std::string Show(double value)
{
    std::ostringstream out;
    out.precision(17);
    out << value;
    return value != value ? "nan" : out.str();
}

template <typename T>
std::string Show(const Scalar<T>& scalar)
{
    return scalar.error != nullptr ? "error" : (scalar.known ? Show(scalar.value) : "?");
}

template <typename T>
std::string Show(const std::vector<T>& items);

template <typename T>
std::string Show(const Tuple<T>& tuple)
{
    return tuple.error != nullptr ? "error" : (tuple.known ? Show(tuple.items) : "?");
}

template <typename T>
std::string Show(const std::vector<T>& items)
{
    std::string text = "(";
    for (const T& item : items) {
        text += Show(item) + ",";
    }
    return text + ")";
}

inline void Serve(const std::vector<std::string (*)(const Call&)>& functions)
{
    for (std::string line; std::getline(std::cin, line);) {
        size_t function = 0;
        size_t ports = 0;
        size_t attrs = 0;
        std::istringstream(line) >> function >> ports >> attrs;
        Call call;
        while (call.ports.size() < ports && std::getline(std::cin, line)) {
            call.ports.push_back(Parsed<Tuple<Tensor>>(line));
        }
        while (call.attrs.size() < attrs && std::getline(std::cin, line)) {
            call.attrs.push_back(line);
        }
        std::cout << functions[function](call) << "\n";
    }
}
