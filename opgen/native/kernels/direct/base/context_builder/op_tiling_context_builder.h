// CANN's builder of tiling contexts. The test harnesses' builder has the same methods, so it serves for both, although
// the real ones do not chain in the same way.
#pragma once

#include "standin/builders.h"

namespace gert {
using OpTilingContextBuilder = TilingContextFaker;
}
