// The dtypes and formats as a tiling key's header names them, for the host and for the device.
#ifndef STANDIN_C_TYPES_H
#define STANDIN_C_TYPES_H

#include "standin/tables.h"

#define STANDIN_C_DTYPE(name, value, size) C_##name = value,
#define STANDIN_C_FORMAT(name, value) C_##name = value,

enum C_DataType { STANDIN_DTYPES(STANDIN_C_DTYPE) };
enum C_Format { STANDIN_FORMATS(STANDIN_C_FORMAT) };

#endif
