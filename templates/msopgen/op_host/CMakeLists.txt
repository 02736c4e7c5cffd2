file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cc)
file(GLOB api_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ops/*/op_api/*.cpp)
file(GLOB api_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ops/*/op_api/aclnn_*.h)

# The toolkit derives an aclnn API from the def of each operator that has none in ops/<name>/op_api.
set(without_api ${sources})
foreach(header ${api_headers})
    string(REGEX REPLACE ".*/ops/([^/]+)/op_api/[^/]+$" "\\1" name ${header})
    list(REMOVE_ITEM without_api ${CMAKE_CURRENT_SOURCE_DIR}/${name}_def.cpp)
endforeach()
foreach(source ${without_api})
    file(STRINGS ${source} defs REGEX "^[^/]*OP_ADD\\(")
    if(defs)
        set(derived ${CMAKE_CURRENT_BINARY_DIR}/derived_api)
        file(REMOVE_RECURSE ${derived})
        file(MAKE_DIRECTORY ${derived})
        npu_op_code_gen(SRC ${without_api} PACKAGE ${package_name} OUT_DIR ${derived} JOIN_OP_DEF True)
        file(GLOB derived_sources ${derived}/aclnn_*.cpp)
        file(GLOB derived_headers ${derived}/aclnn_*.h)
        break()
    endif()
endforeach()

# The prototypes, and what the kernel build reads. This call comes last, as the toolkit remembers only one folder.
# Without JOIN_OP_DEF, every operator would be compiled for every SoC.
npu_op_code_gen(SRC ${sources} PACKAGE ${package_name} OUT_DIR ${ASCEND_AUTOGEN_PATH} JOIN_OP_DEF True
                OPTIONS OPS_ACLNN_GEN 0)
# That leaves an empty header for each API, which would be installed.
file(GLOB empty_headers ${ASCEND_AUTOGEN_PATH}/aclnn_*.h)
if(empty_headers)
    file(REMOVE ${empty_headers})
endif()
file(GLOB prototypes ${ASCEND_AUTOGEN_PATH}/op_proto.cc ${ASCEND_AUTOGEN_GROUPPROTO_PATH}/*.cc)
file(GLOB fallbacks ${ASCEND_AUTOGEN_PATH}/fallback_*.cpp)

npu_op_library(cust_op_proto GRAPH ${sources} ${prototypes})
npu_op_library(cust_optiling TILING ${sources} ${fallbacks})
npu_op_library(cust_opapi ACLNN ${api_sources} ${derived_sources})
npu_op_package_add(${package_name} LIBRARY cust_op_proto cust_optiling cust_opapi)
npu_op_package_add(${package_name} FILES ${api_headers} ${derived_headers} TYPE ACLNN)

if(api_sources)
    target_compile_features(cust_opapi PRIVATE cxx_std_17)
    target_include_directories(cust_opapi PRIVATE ${ASCEND_CANN_PACKAGE_PATH}/include/aclnn)
    # These APIs call CANN's Contiguous and ViewCopy, and the installer refuses a library with undefined symbols.
    target_link_libraries(${package_name}_ascendc_cust_opapi PRIVATE opapi)
endif()
