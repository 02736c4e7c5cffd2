/**
 * An example licence.
 */

// Started by opgen from specs/tiled.yaml. This file is yours: opgen will not write it again.

#include "kernel_operator.h"
#include "tiled_tiling_data.h"
#include "tiled_tiling_key.h"

template <bool isLarge>
__global__ __aicore__ void tiled(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(TiledTilingData);
    GET_TILING_DATA_WITH_STRUCT(TiledTilingData, tilingData, tiling);
    const int64_t core = AscendC::GetBlockIdx();
    const int64_t count = core + 1 == tilingData.usedCoreNum ? tilingData.tailBlockFactor : tilingData.blockFactor;
    const auto* from = reinterpret_cast<__gm__ float*>(x) + core * tilingData.blockFactor;
    auto* to = reinterpret_cast<__gm__ float*>(y) + core * tilingData.blockFactor;
    for (int64_t i = 0; i < count; ++i) {
        to[i] = from[i] * 2;
    }
}
