// Computes the reductions. The order in which a sum adds its elements decides how it rounds.
#include "standin/vector/reduce.h"

#include <numeric>
#include <vector>

#include "sweep.h"

namespace standin {
namespace {
thread_local double latestSum;

struct Reduced {
    double value;
    Whole index;
};

// The value for a lane that the mask leaves out, which changes no result.
double Neutral(ReduceType type)
{
    return type == ReduceType::SUM ? -0.0 : type == ReduceType::MAX ? -INFINITY : INFINITY;
}

// A sum adds neighbours, level by level, rounds each step, and overwrites `values`. A maximum or minimum comes with the
// first index that has it.
Reduced Reduce(ReduceType type, Dtype dtype, double* values, size_t count)
{
    if (type == ReduceType::SUM) {
        for (; count > 1; count = (count + 1) / 2) {
            for (size_t i = 0; i < count; i += 2) {
                values[i / 2] = i + 1 < count ? RoundedTo(dtype, values[i] + values[i + 1]) : values[i];
            }
        }
        return {values[0], 0};
    }
    const double best = std::accumulate(values, values + count, values[0], type == ReduceType::MAX ? Larger : Smaller);
    return {best, std::find_if(values, values + count, [&](double x) { return x == best || x != x; }) - values};
}

Repeat<double> LoadForReduction(const Sweep& sweep, const Placed& src, size_t repeat, ReduceType type)
{
    Repeat<double> values;
    values.fill(Neutral(type));
    sweep.Load(src, repeat, values);
    return values;
}

size_t ResultBytes(Dtype dtype, ReduceOrder order)
{
    const size_t size = BytesOf(dtype);
    return order == ReduceOrder::ORDER_ONLY_VALUE ? size : order == ReduceOrder::ORDER_ONLY_INDEX ? sizeof(uint32_t) : 2 * size;
}

// An index beside a value is an unsigned integer of the value's size.
void PutResult(uint8_t* out, Dtype dtype, ReduceOrder order, Reduced result)
{
    const size_t size = BytesOf(dtype);
    if (order == ReduceOrder::ORDER_ONLY_INDEX) {
        return Encode(Dtype::UINT32, &result.index, 1, out);
    }
    const bool indexLeads = order == ReduceOrder::ORDER_INDEX_VALUE;
    Encode(dtype, &result.value, 1, out + (indexLeads ? size : 0));
    if (order != ReduceOrder::ORDER_ONLY_VALUE) {
        Encode(size == 2 ? Dtype::UINT16 : Dtype::UINT32, &result.index, 1, out + (indexLeads ? 0 : size));
    }
}
} // namespace

double LatestSum()
{
    return latestSum;
}

void ReduceGroups(const char* name, Site site, ReduceType type, Group group, const Lanes& lanes, View dst, size_t dstStride,
                  const Operand& src, ReduceOrder order)
{
    const Call call(name, site);
    RequireDtype(name, src.dtype);
    Require(lanes.repeats <= UINT8_MAX || IsCounterMode(), "%s is given %d repeats, but takes at most 255", name,
            static_cast<int>(lanes.repeats));
    order = type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : order;
    const Sweep sweep(call, lanes, BitsOf(src.dtype));
    const size_t length = group == Group::PAIR ? 2 : group == Group::BLOCK ? BLOCK_BYTES / BytesOf(src.dtype) : sweep.width;
    const size_t groups = sweep.width / length, size = ResultBytes(src.dtype, order);
    const Placed in = sweep.Read(src);
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        Repeat<double> values = LoadForReduction(sweep, in, repeat, type);
        for (size_t i = 0; i < groups; ++i) {
            // A group with no chosen lane writes nothing.
            if ((sweep.Chosen(repeat) >> i * length << (MOST_LANES - length)).any()) {
                const size_t alignment = i == 0 ? std::min(groups * size, BLOCK_BYTES) : size;
                uint8_t* out = call.Write(dst + (repeat * dstStride * groups + i) * size, size, alignment);
                PutResult(out, src.dtype, order, Reduce(type, src.dtype, &values[i * length], length));
            }
        }
    }
}

void ReduceAll(const char* name, Site site, ReduceType type, const Lanes& lanes, View dst, const Operand& src, View work,
               bool withIndex)
{
    const Call call(name, site);
    RequireDtype(name, src.dtype);
    const Sweep sweep(call, lanes, BitsOf(src.dtype));
    if (sweep.repeats == 0) {
        return;
    }
    const Placed in = sweep.Read(src);
    std::vector<double> partial;
    std::vector<Whole> indices;
    for (size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
        const Reduced each = Reduce(type, src.dtype, LoadForReduction(sweep, in, repeat, type).data(), sweep.width);
        partial.push_back(each.value);
        indices.push_back(repeat * sweep.width + each.index);
    }
    const size_t size = BytesOf(src.dtype);
    Reduced result{};
    if (type == ReduceType::SUM && lanes.isCount) {
        // This form adds the repeats in turn, and needs no temporary buffer.
        const auto add = [&](double a, double b) { return RoundedTo(src.dtype, a + b); };
        result.value = latestSum = std::accumulate(partial.begin(), partial.end(), -0.0, add);
    } else {
        const size_t wholeRepeats = lanes.isCount ? std::max<size_t>(sweep.elements / sweep.width, 1) : sweep.repeats;
        call.Spoil(work, wholeRepeats * size * (type == ReduceType::SUM ? 1 : 2), size);
        result = Reduce(type, src.dtype, partial.data(), partial.size());
        result.index = indices[result.index];
    }
    const auto order = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
    PutResult(call.Write(dst, ResultBytes(src.dtype, order), size), src.dtype, order, result);
    if (!STANDIN_IS_REGBASE) {
        // The scalar unit finishes the work, and sets events on either side of it.
        Order(Pipe::V, Pipe::S);
        Order(Pipe::S, Pipe::V);
        Order(Pipe::S, Pipe::MTE3);
    }
}

void ReduceMatrix(const char* name, Site site, ReduceType type, View dst, const Operand& src, Matrix shape, bool keepsRows,
                  bool averages)
{
    const Call call(name, site);
    RequireDtype(name, src.dtype);
    const size_t size = BytesOf(src.dtype);
    const size_t kept = keepsRows ? shape.rows : shape.columns, length = keepsRows ? shape.columns : shape.rows;
    Require(length > 0, "%s reduces no elements", name);
    Require(shape.rows == 1 || shape.rowLength * size % BLOCK_BYTES == 0, "%s's rows are not padded to 32 bytes", name);
    std::vector<const uint8_t*> rows;
    for (size_t row = 0; row < shape.rows; ++row) {
        rows.push_back(call.Read(src.view + row * shape.rowLength * size, shape.columns * size));
    }
    std::vector<double> results(kept), line(length);
    for (size_t i = 0; i < kept; ++i) {
        for (size_t j = 0; j < length; ++j) {
            Decode(src.dtype, keepsRows ? rows[i] + j * size : rows[j] + i * size, 1, &line[j]);
        }
        results[i] = Reduce(type, averages ? Dtype::FLOAT : src.dtype, line.data(), length).value / (averages ? length : 1);
    }
    Encode(src.dtype, results.data(), kept, call.Write(dst, kept * size, size));
    call.Count(kept * length);
}
} // namespace standin
