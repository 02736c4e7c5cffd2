// CANN's own builder has the methods of the test harnesses' one, but theirs do not chain in the same way.
#pragma once

#include "standin/builders.h"

namespace gert {
using OpTilingContextBuilder = TilingContextFaker;
}
