// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Dtypes and formats in a PyTorch plugin. Rules and aclnn know them by their values in GE, whose headers it lacks.
#ifndef OPGEN_V1_TORCH_DTYPES_H
#define OPGEN_V1_TORCH_DTYPES_H

#include <cstdint>

#include <c10/core/ScalarType.h>

namespace opgen_v1 {
namespace {
// A plugin gives this namespace the name `ge`.
namespace ge_values {
constexpr int64_t DT_FLOAT = 0;
constexpr int64_t DT_FLOAT16 = 1;
constexpr int64_t DT_INT8 = 2;
constexpr int64_t DT_INT32 = 3;
constexpr int64_t DT_UINT8 = 4;
constexpr int64_t DT_INT16 = 6;
constexpr int64_t DT_UINT16 = 7;
constexpr int64_t DT_UINT32 = 8;
constexpr int64_t DT_INT64 = 9;
constexpr int64_t DT_UINT64 = 10;
constexpr int64_t DT_DOUBLE = 11;
constexpr int64_t DT_BOOL = 12;
constexpr int64_t DT_STRING = 13;
constexpr int64_t DT_DUAL_SUB_INT8 = 14;
constexpr int64_t DT_DUAL_SUB_UINT8 = 15;
constexpr int64_t DT_COMPLEX64 = 16;
constexpr int64_t DT_COMPLEX128 = 17;
constexpr int64_t DT_QINT8 = 18;
constexpr int64_t DT_QINT16 = 19;
constexpr int64_t DT_QINT32 = 20;
constexpr int64_t DT_QUINT8 = 21;
constexpr int64_t DT_QUINT16 = 22;
constexpr int64_t DT_RESOURCE = 23;
constexpr int64_t DT_STRING_REF = 24;
constexpr int64_t DT_DUAL = 25;
constexpr int64_t DT_VARIANT = 26;
constexpr int64_t DT_BF16 = 27;
constexpr int64_t DT_UNDEFINED = 28;
constexpr int64_t DT_INT4 = 29;
constexpr int64_t DT_UINT1 = 30;
constexpr int64_t DT_INT2 = 31;
constexpr int64_t DT_UINT2 = 32;
constexpr int64_t DT_COMPLEX32 = 33;
constexpr int64_t DT_HIFLOAT8 = 34;
constexpr int64_t DT_FLOAT8_E5M2 = 35;
constexpr int64_t DT_FLOAT8_E4M3FN = 36;
constexpr int64_t DT_FLOAT8_E8M0 = 37;
constexpr int64_t DT_FLOAT6_E3M2 = 38;
constexpr int64_t DT_FLOAT6_E2M3 = 39;
constexpr int64_t DT_FLOAT4_E2M1 = 40;
constexpr int64_t DT_FLOAT4_E1M2 = 41;
constexpr int64_t DT_HIFLOAT4 = 42;

constexpr int64_t FORMAT_NCHW = 0;
constexpr int64_t FORMAT_NHWC = 1;
constexpr int64_t FORMAT_ND = 2;
constexpr int64_t FORMAT_NC1HWC0 = 3;
constexpr int64_t FORMAT_FRACTAL_Z = 4;
constexpr int64_t FORMAT_NC1C0HWPAD = 5;
constexpr int64_t FORMAT_NHWC1C0 = 6;
constexpr int64_t FORMAT_FSR_NCHW = 7;
constexpr int64_t FORMAT_FRACTAL_DECONV = 8;
constexpr int64_t FORMAT_C1HWNC0 = 9;
constexpr int64_t FORMAT_FRACTAL_DECONV_TRANSPOSE = 10;
constexpr int64_t FORMAT_FRACTAL_DECONV_SP_STRIDE_TRANS = 11;
constexpr int64_t FORMAT_NC1HWC0_C04 = 12;
constexpr int64_t FORMAT_FRACTAL_Z_C04 = 13;
constexpr int64_t FORMAT_CHWN = 14;
constexpr int64_t FORMAT_FRACTAL_DECONV_SP_STRIDE8_TRANS = 15;
constexpr int64_t FORMAT_HWCN = 16;
constexpr int64_t FORMAT_NC1KHKWHWC0 = 17;
constexpr int64_t FORMAT_BN_WEIGHT = 18;
constexpr int64_t FORMAT_FILTER_HWCK = 19;
constexpr int64_t FORMAT_HASHTABLE_LOOKUP_LOOKUPS = 20;
constexpr int64_t FORMAT_HASHTABLE_LOOKUP_KEYS = 21;
constexpr int64_t FORMAT_HASHTABLE_LOOKUP_VALUE = 22;
constexpr int64_t FORMAT_HASHTABLE_LOOKUP_OUTPUT = 23;
constexpr int64_t FORMAT_HASHTABLE_LOOKUP_HITS = 24;
constexpr int64_t FORMAT_C1HWNCoC0 = 25;
constexpr int64_t FORMAT_MD = 26;
constexpr int64_t FORMAT_NDHWC = 27;
constexpr int64_t FORMAT_FRACTAL_ZZ = 28;
constexpr int64_t FORMAT_FRACTAL_NZ = 29;
constexpr int64_t FORMAT_NCDHW = 30;
constexpr int64_t FORMAT_DHWCN = 31;
constexpr int64_t FORMAT_NDC1HWC0 = 32;
constexpr int64_t FORMAT_FRACTAL_Z_3D = 33;
constexpr int64_t FORMAT_CN = 34;
constexpr int64_t FORMAT_NC = 35;
constexpr int64_t FORMAT_DHWNC = 36;
constexpr int64_t FORMAT_FRACTAL_Z_3D_TRANSPOSE = 37;
constexpr int64_t FORMAT_FRACTAL_ZN_LSTM = 38;
constexpr int64_t FORMAT_FRACTAL_Z_G = 39;
constexpr int64_t FORMAT_RESERVED = 40;
constexpr int64_t FORMAT_ALL = 41;
constexpr int64_t FORMAT_NULL = 42;
constexpr int64_t FORMAT_ND_RNN_BIAS = 43;
constexpr int64_t FORMAT_FRACTAL_ZN_RNN = 44;
constexpr int64_t FORMAT_NYUV = 45;
constexpr int64_t FORMAT_NYUV_A = 46;
constexpr int64_t FORMAT_NCL = 47;
constexpr int64_t FORMAT_FRACTAL_Z_WINO = 48;
constexpr int64_t FORMAT_C1HWC0 = 49;
constexpr int64_t FORMAT_FRACTAL_NZ_C0_16 = 50;
constexpr int64_t FORMAT_FRACTAL_NZ_C0_32 = 51;
constexpr int64_t FORMAT_FRACTAL_NZ_C0_2 = 52;
constexpr int64_t FORMAT_FRACTAL_NZ_C0_4 = 53;
constexpr int64_t FORMAT_FRACTAL_NZ_C0_8 = 54;
} // namespace ge_values

struct TorchDtype {
    c10::ScalarType type;
    int64_t dtype;
};

// Those that ACLNN_CMD can pass. Older releases of PyTorch lack the later ones, so only a plugin with one names it.
constexpr TorchDtype PASSABLE_DTYPES[] = {
    {c10::ScalarType::Float, ge_values::DT_FLOAT},
    {c10::ScalarType::Half, ge_values::DT_FLOAT16},
    {c10::ScalarType::Char, ge_values::DT_INT8},
    {c10::ScalarType::Int, ge_values::DT_INT32},
    {c10::ScalarType::Byte, ge_values::DT_UINT8},
    {c10::ScalarType::Short, ge_values::DT_INT16},
    {c10::ScalarType::Long, ge_values::DT_INT64},
    {c10::ScalarType::Double, ge_values::DT_DOUBLE},
    {c10::ScalarType::Bool, ge_values::DT_BOOL},
    {c10::ScalarType::ComplexFloat, ge_values::DT_COMPLEX64},
    {c10::ScalarType::ComplexDouble, ge_values::DT_COMPLEX128},
    {c10::ScalarType::BFloat16, ge_values::DT_BF16},
    {c10::ScalarType::ComplexHalf, ge_values::DT_COMPLEX32},
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_DTYPES_H
