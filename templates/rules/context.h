// Reading and writing GE's contexts. values.h describes the format of this file.

//# CountInputs
inline size_t CountInputs(const gert::ExtendedKernelContext* context, size_t irIndex)
{
    const auto* instances = context->GetIrInputInstanceInfo(irIndex);
    return instances == nullptr ? 0 : instances->GetInstanceNum();
}

//# CountOutputs
inline size_t CountOutputs(const gert::ExtendedKernelContext* context, size_t irIndex)
{
    const auto* instances = context->GetIrOutputInstanceInfo(irIndex);
    return instances == nullptr ? 0 : instances->GetInstanceNum();
}

//# FirstOutput
inline size_t FirstOutput(const gert::ExtendedKernelContext* context, size_t irIndex)
{
    const auto* instances = context->GetIrOutputInstanceInfo(irIndex);
    return instances == nullptr ? context->GetComputeNodeOutputNum() : instances->GetInstanceStart();
}

//# OutputsBeyond
inline size_t OutputsBeyond(const gert::ExtendedKernelContext* context, size_t others)
{
    return std::max(context->GetComputeNodeOutputNum(), others) - others;
}

//# ReadShape
inline Ints ReadShape(const gert::Shape& shape)
{
    std::vector<int64_t> dims(shape.GetDimNum());
    for (size_t i = 0; i < dims.size(); ++i) {
        dims[i] = shape.GetDim(i);
    }
    return DecodeShape(dims);
}

//# ReadFormat
inline Int ReadFormat(const gert::CompileTimeTensorDesc& desc)
{
    return ge::GetPrimaryFormat(desc.GetOriginFormat());
}

//# ReadInput@infershape
// Optional and dynamic inputs shift the places of later ones, so inputs are read by IR index.
inline Tensor ReadInput(const gert::InferShapeContext* context, size_t irIndex, size_t instance = 0)
{
    const gert::Shape* shape = context->GetDynamicInputShape(irIndex, instance);
    const auto* desc = context->GetDynamicInputDesc(irIndex, instance);
    if (shape == nullptr || desc == nullptr) {
        return Missing{"an input is missing"};
    }
    return Tensor(ReadShape(*shape), desc->GetDataType(), ReadFormat(*desc));
}

//# ReadInput@tiling
// Optional and dynamic inputs shift the places of later ones, so inputs are read by IR index.
inline Tensor ReadInput(const gert::TilingContext* context, size_t irIndex, size_t instance = 0)
{
    const gert::StorageShape* shape = context->GetDynamicInputShape(irIndex, instance);
    const auto* desc = context->GetDynamicInputDesc(irIndex, instance);
    if (shape == nullptr || desc == nullptr) {
        return Missing{"an input is missing"};
    }
    return Tensor(ReadShape(shape->GetOriginShape()), desc->GetDataType(), ReadFormat(*desc));
}

//# ReadInput@dtype
// Shapes are not known yet when dtypes are inferred.
inline Tensor ReadInput(const gert::InferDataTypeContext* context, size_t irIndex, size_t instance = 0)
{
    const ge::DataType dtype = context->GetDynamicInputDataType(irIndex, instance);
    if (dtype == ge::DT_UNDEFINED) {
        return Missing{"an input is missing"};
    }
    const auto* desc = context->GetDynamicInputDesc(irIndex, instance);
    return Tensor(Missing{}, dtype, desc == nullptr ? Int(Missing{}) : ReadFormat(*desc));
}

//# ReadIntegers
inline Ints ReadIntegers(const Ints& shape, const gert::Tensor* tensor)
{
    switch (tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType()) {
        case ge::DT_INT8: return ReadData(shape, tensor->GetData<int8_t>());
        case ge::DT_INT16: return ReadData(shape, tensor->GetData<int16_t>());
        case ge::DT_INT32: return ReadData(shape, tensor->GetData<int32_t>());
        case ge::DT_INT64: return ReadData(shape, tensor->GetData<int64_t>());
        case ge::DT_UINT8: return ReadData(shape, tensor->GetData<uint8_t>());
        case ge::DT_UINT16: return ReadData(shape, tensor->GetData<uint16_t>());
        case ge::DT_UINT32: return ReadData(shape, tensor->GetData<uint32_t>());
        case ge::DT_UINT64: return ReadData(shape, tensor->GetData<uint64_t>());
        default: return ReadData<int64_t>(shape, nullptr);
    }
}

//# ReadDataInput
// Only an input that is declared as a data dependency holds a whole gert::Tensor.
template <typename Context>
Tensor ReadDataInput(const Context* context, size_t irIndex, size_t instance = 0)
{
    Tensor input = ReadInput(context, irIndex, instance);
    if (input.error == nullptr) {
        input.value = ReadIntegers(input.shape, context->GetDynamicInputTensor(irIndex, instance));
    }
    return input;
}

//# Optional
inline Tensor Optional(const Tensor& input)
{
    return input.error == nullptr ? input : Absent();
}

//# ReadEach
template <typename Read>
Tuple<Tensor> ReadEach(size_t count, Read read)
{
    Tuple<Tensor> tensors;
    for (size_t i = 0; i < count; ++i) {
        tensors.Append(read(i));
    }
    return tensors;
}

//# ReadOutput@infershape
// GE infers dtypes before shapes.
inline Tensor ReadOutput(const gert::InferShapeContext* context, size_t index)
{
    const auto* desc = context->GetOutputDesc(index);
    if (desc == nullptr || desc->GetDataType() == ge::DT_UNDEFINED) {
        return Missing{};
    }
    return Tensor(Missing{}, desc->GetDataType(), Missing{});
}

//# ReadOutput@tiling
inline Tensor ReadOutput(const gert::TilingContext* context, size_t index)
{
    const gert::StorageShape* shape = context->GetOutputShape(index);
    const auto* desc = context->GetOutputDesc(index);
    if (shape == nullptr || desc == nullptr) {
        return Missing{};
    }
    return Tensor(ReadShape(shape->GetOriginShape()), desc->GetDataType(), ReadFormat(*desc));
}

//# FindAttr
template <typename Stored>
const Stored* FindAttr(const gert::ExtendedKernelContext* context, size_t index)
{
    const gert::RuntimeAttrs* attrs = context->GetAttrs();
    return attrs == nullptr || index >= attrs->GetAttrNum() ? nullptr : attrs->GetAttrPointer<Stored>(index);
}

//# NO_ATTR
constexpr Missing NO_ATTR{"a required attr is missing"};

//# ReadAttr
template <typename T, typename Stored>
T ReadAttr(const gert::ExtendedKernelContext* context, size_t index, const T& fallback = NO_ATTR)
{
    const Stored* attr = FindAttr<Stored>(context, index);
    return attr == nullptr ? fallback : T(*attr);
}

//# ReadStringAttr
inline String ReadStringAttr(const gert::ExtendedKernelContext* context, size_t index, const String& fallback = NO_ATTR)
{
    const char* attr = FindAttr<char>(context, index);
    return attr == nullptr ? fallback : String(attr);
}

//# ReadListAttr
template <typename T, typename Stored>
Tuple<T> ReadListAttr(const gert::ExtendedKernelContext* context, size_t index, const Tuple<T>& fallback = NO_ATTR)
{
    const auto* attr = FindAttr<gert::ContinuousVector>(context, index);
    return attr == nullptr ? fallback : ToTuple<T>(static_cast<const Stored*>(attr->GetData()), attr->GetSize());
}

//# ReadListsAttr
inline Shapes ReadListsAttr(const gert::ExtendedKernelContext* context, size_t index, const Shapes& fallback = NO_ATTR)
{
    const auto* attr = FindAttr<gert::ContinuousVectorVector>(context, index);
    if (attr == nullptr) {
        return fallback;
    }
    Shapes lists;
    for (size_t i = 0; i < attr->GetSize(); ++i) {
        lists.Append(ToTuple<Int>(static_cast<const int64_t*>(attr->Get(i)->GetData()), attr->Get(i)->GetSize()));
    }
    return lists;
}

//# ReadStringsAttr
// GE stores the strings one after the other, each with its terminator.
inline Tuple<String> ReadStringsAttr(const gert::ExtendedKernelContext* context, size_t index,
                                     const Tuple<String>& fallback = NO_ATTR)
{
    const auto* attr = FindAttr<gert::ContinuousVector>(context, index);
    if (attr == nullptr) {
        return fallback;
    }
    Tuple<String> strings;
    const char* next = static_cast<const char*>(attr->GetData());
    for (size_t i = 0; i < attr->GetSize(); ++i) {
        strings.Append(String(next));
        next += strings.items.back().value.size() + 1;
    }
    return strings;
}

//# WriteShape
inline void WriteShape(std::string& problem, gert::Shape* output, const Ints& shape, const char* what)
{
    const std::vector<int64_t> dims = EncodeShape(problem, shape, what);
    if (output == nullptr) {
        Refuse(problem, what, "the output is missing");
        return;
    }
    output->SetDimNum(dims.size());
    for (size_t i = 0; i < dims.size(); ++i) {
        output->SetDim(i, dims[i]);
    }
}

//# WriteOptionalShape
inline void WriteOptionalShape(std::string& problem, gert::Shape* output, const Ints& shape, const char* what)
{
    gert::Shape unused;
    WriteShape(problem, output == nullptr ? &unused : output, shape, what);
}

//# WriteShapes
inline void WriteShapes(std::string& problem, gert::InferShapeContext* context, size_t first, const Shapes& shapes,
                        const char* what)
{
    if (shapes.error != nullptr) {
        Refuse(problem, what, shapes.error);
    }
    for (size_t i = 0; i < shapes.items.size(); ++i) {
        WriteShape(problem, context->GetOutputShape(first + i), shapes.items[i], what);
    }
}

//# DescribeInputs
inline std::string DescribeInputs(const gert::InferShapeContext* context)
{
    std::string text;
    for (size_t i = 0; i < context->GetComputeNodeInputNum(); ++i) {
        const gert::Shape* shape = context->GetInputShape(i);
        text += i == 0 ? "[" : ", [";
        for (size_t axis = 0; shape != nullptr && axis < shape->GetDimNum(); ++axis) {
            text += (axis == 0 ? "" : ", ") + std::to_string(shape->GetDim(axis));
        }
        text += "]";
    }
    return text;
}
