// The constants that a tiling key's header may name, for the host and for the device.
#ifndef STANDIN_C_TYPES_H
#define STANDIN_C_TYPES_H

#include "standin/tables.h"

#define STANDIN_C_DTYPE(name, value, size) C_##name = value,
#define STANDIN_C_FORMAT(name, value) C_##name = value,

enum C_DataType { STANDIN_DTYPES(STANDIN_C_DTYPE) };
enum C_Format { STANDIN_FORMATS(STANDIN_C_FORMAT) };

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#endif
