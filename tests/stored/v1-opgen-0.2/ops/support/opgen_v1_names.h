// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The names of GE's dtypes and formats, and the limits of rules. It needs no header of CANN's.
#ifndef OPGEN_V1_NAMES_H
#define OPGEN_V1_NAMES_H

#include <cstdint>

namespace opgen_v1 {
namespace {
constexpr int64_t MAX_RANK = 25;
constexpr int64_t MAX_TRIED_TENSORS = 8192;
constexpr int64_t MAX_TUPLE_LENGTH = 4096;
constexpr int64_t FLOAT32_DTYPE = 0;
constexpr int64_t ND_FORMAT = 2;

// Null for a number that is no value of ge::DataType.
inline const char* DtypeName(int64_t dtype)
{
    switch (dtype) {
        case 0: return "float32";
        case 1: return "float16";
        case 2: return "int8";
        case 3: return "int32";
        case 4: return "uint8";
        case 6: return "int16";
        case 7: return "uint16";
        case 8: return "uint32";
        case 9: return "int64";
        case 10: return "uint64";
        case 11: return "double";
        case 12: return "bool";
        case 13: return "string";
        case 14: return "dual_sub_int8";
        case 15: return "dual_sub_uint8";
        case 16: return "complex64";
        case 17: return "complex128";
        case 18: return "qint8";
        case 19: return "qint16";
        case 20: return "qint32";
        case 21: return "quint8";
        case 22: return "quint16";
        case 23: return "resource";
        case 24: return "string_ref";
        case 25: return "dual";
        case 26: return "variant";
        case 27: return "bfloat16";
        case 28: return "undefined";
        case 29: return "int4";
        case 30: return "uint1";
        case 31: return "int2";
        case 32: return "uint2";
        case 33: return "complex32";
        case 34: return "hifloat8";
        case 35: return "float8_e5m2";
        case 36: return "float8_e4m3fn";
        case 37: return "float8_e8m0";
        case 38: return "float6_e3m2";
        case 39: return "float6_e2m3";
        case 40: return "float4_e2m1";
        case 41: return "float4_e1m2";
        case 42: return "hifloat4";
        default: return nullptr;
    }
}

// Null for a number that is no value of ge::Format.
inline const char* FormatName(int64_t format)
{
    switch (format) {
        case 0: return "NCHW";
        case 1: return "NHWC";
        case 2: return "ND";
        case 3: return "NC1HWC0";
        case 4: return "FRACTAL_Z";
        case 5: return "NC1C0HWPAD";
        case 6: return "NHWC1C0";
        case 7: return "FSR_NCHW";
        case 8: return "FRACTAL_DECONV";
        case 9: return "C1HWNC0";
        case 10: return "FRACTAL_DECONV_TRANSPOSE";
        case 11: return "FRACTAL_DECONV_SP_STRIDE_TRANS";
        case 12: return "NC1HWC0_C04";
        case 13: return "FRACTAL_Z_C04";
        case 14: return "CHWN";
        case 15: return "FRACTAL_DECONV_SP_STRIDE8_TRANS";
        case 16: return "HWCN";
        case 17: return "NC1KHKWHWC0";
        case 18: return "BN_WEIGHT";
        case 19: return "FILTER_HWCK";
        case 20: return "HASHTABLE_LOOKUP_LOOKUPS";
        case 21: return "HASHTABLE_LOOKUP_KEYS";
        case 22: return "HASHTABLE_LOOKUP_VALUE";
        case 23: return "HASHTABLE_LOOKUP_OUTPUT";
        case 24: return "HASHTABLE_LOOKUP_HITS";
        case 25: return "C1HWNCoC0";
        case 26: return "MD";
        case 27: return "NDHWC";
        case 28: return "FRACTAL_ZZ";
        case 29: return "FRACTAL_NZ";
        case 30: return "NCDHW";
        case 31: return "DHWCN";
        case 32: return "NDC1HWC0";
        case 33: return "FRACTAL_Z_3D";
        case 34: return "CN";
        case 35: return "NC";
        case 36: return "DHWNC";
        case 37: return "FRACTAL_Z_3D_TRANSPOSE";
        case 38: return "FRACTAL_ZN_LSTM";
        case 39: return "FRACTAL_Z_G";
        case 40: return "RESERVED";
        case 41: return "ALL";
        case 42: return "NULL";
        case 43: return "ND_RNN_BIAS";
        case 44: return "FRACTAL_ZN_RNN";
        case 45: return "NYUV";
        case 46: return "NYUV_A";
        case 47: return "NCL";
        case 48: return "FRACTAL_Z_WINO";
        case 49: return "C1HWC0";
        case 50: return "FRACTAL_NZ_C0_16";
        case 51: return "FRACTAL_NZ_C0_32";
        case 52: return "FRACTAL_NZ_C0_2";
        case 53: return "FRACTAL_NZ_C0_4";
        case 54: return "FRACTAL_NZ_C0_8";
        default: return nullptr;
    }
}

// These formats only name the axes of a row-major tensor, and GE hands any of them to a port that declares ND.
inline bool IsPlainFormat(int64_t format)
{
    switch (format) {
        case 2: // ND
        case 0: // NCHW
        case 1: // NHWC
        case 16: // HWCN
        case 14: // CHWN
        case 30: // NCDHW
        case 27: // NDHWC
        case 31: // DHWCN
        case 36: // DHWNC
        case 47: // NCL
        case 35: // NC
        case 34: // CN
            return true;
        default: return false;
    }
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_NAMES_H
