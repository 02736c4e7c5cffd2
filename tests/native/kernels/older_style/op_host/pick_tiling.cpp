// A tiling in the older style: BEGIN_TILING_DATA_DEF, and keys that are plain numbers.
#include "op_host/tiling_util.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
#include "torch_extension/tiling_utils_math.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Lengths)
TILING_DATA_FIELD_DEF(uint8_t, count);
TILING_DATA_FIELD_DEF_ARR(int32_t, 15, each);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(PickTilingData)
TILING_DATA_FIELD_DEF(int16_t, isStrict);
TILING_DATA_FIELD_DEF_STRUCT(Lengths, lengths);
TILING_DATA_FIELD_DEF(float, floor);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Pick, PickTilingData)

static ge::graphStatus Tile(gert::TilingContext* context)
{
    PickTilingData data;
    int32_t lengths[15] = {};
    uint8_t count = 0;
    for (; const gert::StorageShape* shape = context->GetDynamicInputShape(0, count); ++count) {
        lengths[count] = 1;
        for (int64_t axis = 0; axis < TilingUtils::GetDimNum(shape->GetStorageShape()); ++axis) {
            lengths[count] *= static_cast<int32_t>(TilingUtils::GetDim(shape->GetStorageShape(), axis));
        }
    }
    OP_CHECK_IF(count > 15, OP_LOGE(context, "there are too many tensors"), return ge::GRAPH_FAILED);
    data.lengths.set_count(count);
    data.lengths.set_each(lengths);
    data.set_floor(*context->GetAttrs()->GetFloat(0));
    data.set_isStrict(std::string(context->GetAttrs()->GetStr(1)) == "above");
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    context->SetTilingKey(context->GetOptionalInputDesc(1) == nullptr ? 100 : 101);
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Pick).Tiling(Tile);
} // namespace optiling
