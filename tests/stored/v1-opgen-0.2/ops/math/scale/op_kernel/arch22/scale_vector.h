// Ejected by opgen from specs/scale.yaml. This file is yours: opgen will not write it again.

#ifndef SCALE_VECTOR_H_
#define SCALE_VECTOR_H_

#include "../opgen_v1_vector.h"
#include "../scale_tiling_data.h"

namespace opgen_v1::NsScale {
// y = x * factor
__aicore__ inline void RunVector(GM_ADDR xAddr, GM_ADDR yAddr, const ScaleTilingData& tiling)
{
    AscendC::TPipe pipe;
    Tiles tiles(pipe, tiling, BYTES<float>, BYTES<float>);
    while (tiles.CopyIn<float>(xAddr)) {
        const Lanes tile = tiles.Current();
        auto xLocal = tiles.Input<float>();
        auto yLocal = tiles.Output<float>();
        tile.Muls(yLocal, xLocal, tiling.factor);
        tiles.CopyOut<float>(yAddr);
    }
}
} // namespace opgen_v1::NsScale

#endif // SCALE_VECTOR_H_
