# Started by opgen from examples/clip_by_norm/specs/clip_by_norm.yaml. This file is yours: opgen will not write it
# again.

# The SoCs that have a kernel, and for each the folder under op_host that holds its tiling.
set(SUPPORT_COMPUTE_UNIT "ascend910b")
set(SUPPORT_TILING_DIR "arch22")

# ACLNNTYPE is aclnn to have the build derive the aclnn API from the def, or aclnn_exclude for none or your own.
add_all_modules_sources(
    OPTYPE clip_by_norm
    ACLNNTYPE aclnn
    COMPUTE_UNIT ${SUPPORT_COMPUTE_UNIT}
    TILING_DIR ${SUPPORT_TILING_DIR}
)
