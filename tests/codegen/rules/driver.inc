// Reads calls from standard input and prints what a printed rule gives for each. It needs nothing of CANN.

struct TextCall : Call {
    std::vector<Tuple<Tensor<Int>>> ports;
    std::vector<std::string> attrs;
};

template <typename T>
T Next(std::istream& in)
{
    T value{};
    in >> value;
    return value;
}

template <typename T>
void Parse(std::istream& in, Scalar<T>& scalar)
{
    scalar = Next<T>(in);
}

// A stream reads neither inf nor nan.
inline void Parse(std::istream& in, Float& number) { number = std::stod(Next<std::string>(in)); }

inline void Parse(std::istream& in, String& text)
{
    static std::set<std::string> kept;
    text = String(kept.insert(Next<std::string>(in)).first->c_str());
}

inline std::vector<int64_t> ParseIntegers(std::istream& in)
{
    std::vector<int64_t> integers(Next<size_t>(in));
    for (int64_t& integer : integers) {
        in >> integer;
    }
    return integers;
}

inline void Parse(std::istream& in, Tensor<Int>& tensor)
{
    const std::vector<int64_t> dims = ParseIntegers(in);
    const std::vector<int64_t> data = ParseIntegers(in);
    tensor.dtype = Next<int64_t>(in);
    tensor.format = Next<int64_t>(in);
    tensor.SetShape(dims, dims.size());
    tensor.SetValue(data.empty() ? nullptr : data.data());
}

template <typename T>
void Parse(std::istream& in, Tuple<T>& tuple)
{
    tuple.Reset(KNOWN);
    for (size_t count = Next<size_t>(in); count > 0; --count) {
        T item = UNKNOWN;
        Parse(in, item);
        tuple.Append(item);
    }
}

template <typename T>
T Parsed(const std::string& line)
{
    std::istringstream in(line);
    T value = UNKNOWN;
    Parse(in, value);
    return value;
}

inline Tensor<Int> Only(const Tuple<Tensor<Int>>& tensors)
{
    Tensor<Int> absent;
    absent.SetMissing(true);
    return tensors.Size() == 0 ? absent : tensors[0];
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
    return scalar.status.Failed() ? "error" : (scalar.Known() ? Show(scalar.value) : "?");
}

template <typename T>
std::string Show(const Tuple<T>& tuple)
{
    std::string text = "(";
    for (const T& item : tuple) {
        text += Show(item) + ",";
    }
    return tuple.status.Failed() ? "error" : (tuple.Known() ? text + ")" : "?");
}

struct Encoded : std::vector<int64_t> {
    void SetDimNum(size_t rank) { resize(rank); }
};

// Adds a shape as GE would get it.
inline void Add(Call& call, Tuple<Tuple<Int>>& all, const Tuple<Int>& shape)
{
    Encoded dims;
    if (call.Succeeded(StatusAsShape(shape), "", "")) {
        EncodeShape(shape, dims);
    }
    all.Append(TupleOf<Int>(dims.data(), dims.size()));
}

inline void Add(Call& call, Tuple<Tuple<Int>>& all, const Tuple<Tuple<Int>>& shapes)
{
    call.Concrete(Len<Int>(shapes), "", "");
    for (const Tuple<Int>& shape : shapes) {
        Add(call, all, shape);
    }
}

inline void Serve(const std::vector<std::string (*)(TextCall&)>& functions)
{
    for (std::string line; std::getline(std::cin, line);) {
        size_t function = 0;
        size_t ports = 0;
        size_t attrs = 0;
        std::istringstream(line) >> function >> ports >> attrs;
        TextCall call;
        while (call.ports.size() < ports && std::getline(std::cin, line)) {
            call.ports.push_back(Parsed<Tuple<Tensor<Int>>>(line));
        }
        while (call.attrs.size() < attrs && std::getline(std::cin, line)) {
            call.attrs.push_back(line);
        }
        std::cout << functions[function](call) << "\n";
    }
}
