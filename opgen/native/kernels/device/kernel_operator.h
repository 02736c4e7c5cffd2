// A stand-in for the part of Ascend C that vector kernels use. It runs on the CPU, and reports the line at which a
// kernel breaks a rule that the chip would let pass in silence. See docs/stand-in.md.
#pragma once

#include "standin/device_copies.h"
#include "standin/device_cores.h"
#include "standin/device_debug.h"
#include "standin/device_events.h"
#include "standin/device_keywords.h"
#include "standin/device_lists.h"
#include "standin/device_queues.h"
#include "standin/device_scalars.h"
#include "standin/device_tensors.h"
#include "standin/device_tiling.h"
#include "standin/device_types.h"
#include "standin/device_vector.h"
