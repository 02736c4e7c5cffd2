# Started by opgen from specs/aclnn/sqrt.yaml. This file is yours: opgen will not write it again.

file(GLOB HOST_SRCS CONFIGURE_DEPENDS
    ${CMAKE_CURRENT_SOURCE_DIR}/op_host/*.cpp
    ${CMAKE_CURRENT_SOURCE_DIR}/op_graph/*.cpp
)
# Without sources here, the project derives the aclnn API from the def.
file(GLOB API_SRCS CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/op_api/*.cpp)
file(GLOB PLUGIN_SRCS CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/op_plugin/*.cpp)

set(KERNEL_ENTRY "sqrt.cpp")

register_aclnn_op(
    Sqrt
    "${HOST_SRCS}"
    "${API_SRCS}"
    sqrt/op_kernel
    ${KERNEL_ENTRY}
    op_kernel
    op_api
)
register_aclnn_plugin("${PLUGIN_SRCS}" op_api)
