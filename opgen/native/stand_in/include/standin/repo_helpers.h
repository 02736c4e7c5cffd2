// What ops-nn and ops-math keep under `common/inc` for their tilings.
#ifndef STANDIN_REPO_HELPERS_H
#define STANDIN_REPO_HELPERS_H

#include "standin/helpers.h"
#include "standin/tiling_def.h"

namespace Ops::NN::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
} // namespace Ops::NN::OpTiling

namespace Ops::NN::Optiling {}

namespace Ops::Math::OpTiling {
using Base::EnsureNotScalar;
using Base::IsRegbaseSocVersion;
} // namespace Ops::Math::OpTiling

struct TilingUtils {
    static int64_t GetDimNum(const gert::Shape& shape) { return shape.GetDimNum(); }
    static int64_t GetDim(const gert::Shape& shape, int64_t axis) { return shape.GetDim(axis); }
};

#endif
