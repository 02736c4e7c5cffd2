// On the device, only the kernel build reads the declarations of a tiling key. See opgen/native/kernels/entry.py.
#pragma once

#include "standin/c_types.h"

#ifdef STANDIN_READ_DECLARATIONS
#define ASCENDC_TPL_INPUT(index)
#define ASCENDC_TPL_OUTPUT(index)

#define ASCENDC_TPL_ARGS_DECL(op, ...) __VA_ARGS__
#define ASCENDC_TPL_UINT_DECL(name, ...) @standin_argument uint, name, __VA_ARGS__@
#define ASCENDC_TPL_BOOL_DECL(name, ...) @standin_argument bool, name, 1, __VA_ARGS__@
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) @standin_argument datatype, name, 8, __VA_ARGS__@
#define ASCENDC_TPL_DTYPE_DECL(name, ...) @standin_argument number, name, 8, __VA_ARGS__@
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_SEL(...) __VA_ARGS__
#define ASCENDC_TPL_ARGS_SEL(...) @standin_selection@ __VA_ARGS__
#define ASCENDC_TPL_UINT_SEL(...) @standin_selected uint, __VA_ARGS__@
#define ASCENDC_TPL_DTYPE_SEL(...) @standin_selected number, __VA_ARGS__@
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_SEL
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) @standin_selected_struct __VA_ARGS__@
#else
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#endif
