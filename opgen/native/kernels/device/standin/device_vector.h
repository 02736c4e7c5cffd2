// The computing calls, one header for each family. The templates only describe their operands; src/vector does the work.
//
// Results follow the tables of edge values in Ascend C's reference, in the default mode, which passes infinities and NaN
// on and lets integers wrap.
#pragma once

#include "standin/vector/arithmetic.h"
#include "standin/vector/cast.h"
#include "standin/vector/compare.h"
#include "standin/vector/fill.h"
#include "standin/vector/gather.h"
#include "standin/vector/masks.h"
#include "standin/vector/math.h"
#include "standin/vector/reduce.h"
#include "standin/vector/sort.h"
#include "standin/vector/transpose.h"
