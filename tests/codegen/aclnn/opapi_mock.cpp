// Stands for libnnopbase.so, or with PACKAGE for an operator package's libcust_opapi.so. Its tensors are on the host.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <sstream>
#include <vector>

extern int liveHandles;

struct Handle {
    Handle() { ++liveHandles; }
    ~Handle() { --liveHandles; }
};

struct Tensor : Handle {
    std::vector<int64_t> dims;
    std::vector<int64_t> strides;
    int dtype;
    int64_t offset;
    int64_t stored;
    void* data;
};

template <typename T>
struct List : Handle {
    List(const T* first, uint64_t count) : items(first, first + count) {}
    std::vector<T> items;
};

using Ints = List<int64_t>;
using Tensors = List<const Tensor*>;

#ifndef PACKAGE
int liveHandles = 0;

extern "C" {
Tensor* aclCreateTensor(const int64_t* dims, uint64_t rank, int dtype, const int64_t* strides, int64_t offset, int,
                        const int64_t* stored, uint64_t, void* data)
{
    return new Tensor{{}, {dims, dims + rank}, {strides, strides + rank}, dtype, offset, *stored, data};
}

Ints* aclCreateIntArray(const int64_t* items, uint64_t count) { return new Ints(items, count); }
List<float>* aclCreateFloatArray(const float* items, uint64_t count) { return new List<float>(items, count); }
List<bool>* aclCreateBoolArray(const bool* items, uint64_t count) { return new List<bool>(items, count); }
Tensors* aclCreateTensorList(const Tensor* const* items, uint64_t count) { return new Tensors(items, count); }

int aclDestroyTensor(const Tensor* tensor) { return delete tensor, 0; }
int aclDestroyIntArray(const Ints* list) { return delete list, 0; }
int aclDestroyFloatArray(const List<float>* list) { return delete list, 0; }
int aclDestroyBoolArray(const List<bool>* list) { return delete list, 0; }

int aclDestroyTensorList(const Tensors* list)
{
    std::for_each(list->items.begin(), list->items.end(), aclDestroyTensor);
    return delete list, 0;
}

int aclGetViewShape(const Tensor* tensor, int64_t** dims, uint64_t* rank)
{
    *rank = tensor->dims.size();
    *dims = new int64_t[*rank];
    std::copy(tensor->dims.begin(), tensor->dims.end(), *dims);
    return 0;
}

// An operator of CANN's own, which the package lacks.
int aclnnSinkGetWorkspaceSize() { return 0; }
int aclnnSink() { return 0; }
}
#else
namespace {
using Executor = std::function<void()>;

std::ostream& operator<<(std::ostream& out, const Tensor* tensor)
{
    if (tensor == nullptr) {
        return out << "null";
    }
    out << "dtype " << tensor->dtype;
    for (size_t axis = 0; axis < tensor->dims.size(); ++axis) {
        out << " " << tensor->dims[axis] << "/" << tensor->strides[axis];
    }
    return out << " at " << tensor->offset << " of " << tensor->stored;
}

template <typename T>
std::ostream& operator<<(std::ostream& out, const List<T>* list)
{
    for (size_t i = 0; list != nullptr && i < list->items.size(); ++i) {
        out << list->items[i] << ";";
    }
    return out << (list == nullptr ? "null" : "");
}

std::string shown;

template <typename... T>
void Show(const T&... arguments)
{
    std::ostringstream out;
    ((out << arguments << "\n"), ...);
    shown = out.str();
}

float* Floats(const Tensor* vector) { return static_cast<float*>(vector->data) + vector->offset; }

int Plan(uint64_t* bytes, Executor** executor, Executor kernel)
{
    *bytes = 64;
    *executor = new Executor(kernel);
    return 0;
}

int Run(char* workspace, uint64_t bytes, Executor* executor, intptr_t stream)
{
    std::fill_n(workspace, bytes, 1);
    (*executor)();
    delete executor;
    return bytes == 64 && stream == 77 ? 0 : 1;
}
} // namespace

#define SECOND_PHASE(name) \
    int name(char* memory, uint64_t bytes, Executor* plan, intptr_t stream) { return Run(memory, bytes, plan, stream); }

extern "C" {
const char* Shown() { return shown.c_str(); }
int LiveHandles() { return liveHandles; }

int aclnnSquareGetWorkspaceSize(const Tensor* x, const Tensor* y, uint64_t* bytes, Executor** executor)
{
    const auto square = [](float item) { return item * item; };
    return Plan(bytes, executor, [=] { std::transform(Floats(x), Floats(x) + x->dims[0], Floats(y), square); });
}

int aclnnSquareGradGetWorkspaceSize(const Tensor* dy, const Tensor* x, const Tensor* dx, uint64_t* bytes,
                                    Executor** executor)
{
    const auto slope = [](float gradient, float item) { return 2 * item * gradient; };
    const int64_t count = x->dims[0];
    return Plan(bytes, executor, [=] { std::transform(Floats(dy), Floats(dy) + count, Floats(x), Floats(dx), slope); });
}

int aclnnDistinctGetWorkspaceSize(const Tensor*, Tensor* values, const Tensor*, Tensor* places, uint64_t* bytes,
                                  Executor** executor)
{
    return Plan(bytes, executor, [=] { values->dims[0] = places->dims[0] = 2; });
}

int aclnnEveryGetWorkspaceSize(const Tensor* x, const Tensor* bias, const Tensors* from, const Ints* axes,
                               const Ints* more, const Tensor* state, int64_t call, double eps, double device,
                               bool keep, const char* mode, const char* args, int64_t to, const Ints* pads,
                               const List<float>* scales, const List<bool>* flags, int64_t count, const Ints* kinds,
                               const Tensor* y, const Tensor* cast, const Tensors* parts, const Tensor* open,
                               uint64_t* bytes, Executor** executor)
{
    Show(x, bias, from, axes, more, state, call, eps, device, keep, mode, args, to, pads, scales, flags, count, kinds, y,
         cast, parts, open);
    return count == 13 ? 161002 : Plan(bytes, executor, [] {});
}

SECOND_PHASE(aclnnSquare)
SECOND_PHASE(aclnnSquareGrad)
SECOND_PHASE(aclnnDistinct)
SECOND_PHASE(aclnnEvery)
}
#endif
