// opbase's facts about the chip, for kernels.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return standin::BLOCK_BYTES; }
constexpr uint32_t GetVRegSize() { return standin::REPEAT_BYTES; }
} // namespace Ops::Base
