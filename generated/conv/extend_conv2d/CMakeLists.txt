# Started by opgen from specs/extend_conv2d.yaml. This file is yours: opgen will not write it again.

# The SoCs that have a kernel, and for each the folder under op_host that holds its tiling.
set(SUPPORT_COMPUTE_UNIT "ascend950")
set(SUPPORT_TILING_DIR "arch35")

# ACLNNTYPE is aclnn to have the build derive the aclnn API from the def, or aclnn_exclude for none or your own.
# The build cannot derive it here: it expects aclnn_extend_conv2d.cpp, and `op_build` writes aclnn_extend_conv2_d.cpp.
# `generate: {also: [op_api]}` writes one.
add_all_modules_sources(
    OPTYPE extend_conv2d
    ACLNNTYPE aclnn_exclude
    COMPUTE_UNIT ${SUPPORT_COMPUTE_UNIT}
    TILING_DIR ${SUPPORT_TILING_DIR}
)
