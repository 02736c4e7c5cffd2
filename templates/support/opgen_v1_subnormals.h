// By default, these calls on some NPU architectures take a subnormal number for zero. Here they keep it.
// On those architectures, a kernel defines OPGEN_FLUSHES_SUBNORMALS before it includes this file.
#ifndef OPGEN_V1_SUBNORMALS_H
#define OPGEN_V1_SUBNORMALS_H

#include "kernel_operator.h"

namespace opgen_v1 {
template <typename... Operands>
__aicore__ inline void PreciseDiv(const Operands&... operands)
{
#ifdef OPGEN_FLUSHES_SUBNORMALS
    static constexpr AscendC::DivConfig config = {AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
    AscendC::Div<float, config>(operands...);
#else
    AscendC::Div(operands...);
#endif
}

template <typename... Operands>
__aicore__ inline void PreciseExp(const Operands&... operands)
{
#ifdef OPGEN_FLUSHES_SUBNORMALS
    static constexpr AscendC::ExpConfig config = {AscendC::ExpAlgo::PRECISION_1ULP_FTZ_FALSE};
    AscendC::Exp<float, config>(operands...);
#else
    AscendC::Exp(operands...);
#endif
}

template <typename... Operands>
__aicore__ inline void PreciseLn(const Operands&... operands)
{
#ifdef OPGEN_FLUSHES_SUBNORMALS
    static constexpr AscendC::LnConfig config = {AscendC::LnAlgo::PRECISION_1ULP_FTZ_FALSE};
    AscendC::Ln<float, config>(operands...);
#else
    AscendC::Ln(operands...);
#endif
}

template <typename... Operands>
__aicore__ inline void PreciseSqrt(const Operands&... operands)
{
#ifdef OPGEN_FLUSHES_SUBNORMALS
    static constexpr AscendC::SqrtConfig config = {AscendC::SqrtAlgo::PRECISION_1ULP_FTZ_FALSE};
    AscendC::Sqrt<float, config>(operands...);
#else
    AscendC::Sqrt(operands...);
#endif
}
} // namespace opgen_v1

#endif // OPGEN_V1_SUBNORMALS_H
