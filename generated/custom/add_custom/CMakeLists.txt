# Started by opgen from specs/add_custom.yaml. This file is yours: opgen will not write it again.

# ACLNNTYPE is aclnn to have the build derive the aclnn API from the def, or aclnn_exclude for none or your own.
add_all_modules_sources(
    OPTYPE add_custom
    ACLNNTYPE aclnn_exclude
)
