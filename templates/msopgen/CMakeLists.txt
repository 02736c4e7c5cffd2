# The package of all operators in op_host, op_kernel and framework. `./build.sh` builds it.
cmake_minimum_required(VERSION 3.19)

if(NOT IS_DIRECTORY "$ENV{ASCEND_HOME_PATH}")
    message(FATAL_ERROR "The CANN toolkit is missing: ASCEND_HOME_PATH names no folder. Install the toolkit, and run "
                        "`source <toolkit>/set_env.sh`. `opgen test --native` tests the operators without it.")
endif()

project(custom_ops)

file(GLOB host_sources CONFIGURE_DEPENDS op_host/*.cpp op_host/*.cc)
# The toolkit reads the defs while CMake configures.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${host_sources})

# The package is for every SoC that a def names, unless -DASCEND_COMPUTE_UNIT lists others.
if(NOT ASCEND_COMPUTE_UNIT)
    foreach(source ${host_sources})
        file(READ ${source} text)
        string(REGEX MATCHALL "\n[^\n/]*AddConfig\\(\"[a-z0-9_]+" configs "${text}")
        string(REGEX MATCHALL "AddConfig\\(\"[a-z0-9_]+" configs "${configs}")
        list(TRANSFORM configs REPLACE ".*\"" "")
        list(APPEND ASCEND_COMPUTE_UNIT ${configs})
    endforeach()
    list(REMOVE_DUPLICATES ASCEND_COMPUTE_UNIT)
endif()
if(NOT ASCEND_COMPUTE_UNIT)
    message(FATAL_ERROR "No operator in op_host names a SoC. Run `opgen new MyOp`, and then `opgen generate`.")
endif()
message(STATUS "Building for ${ASCEND_COMPUTE_UNIT}")

find_package(ASC CONFIG QUIET HINTS $ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake)
if(NOT COMMAND npu_op_package)
    message(FATAL_ERROR "The toolkit in $ENV{ASCEND_HOME_PATH} lacks the CMake package ASC with its npu_op_* functions. "
                        "Install a CANN toolkit that has asc-devkit.")
endif()

set(package_name ${vendor_name})
npu_op_package(${package_name} TYPE RUN CONFIG INSTALL_PATH ${CMAKE_BINARY_DIR})

add_subdirectory(framework)
add_subdirectory(op_host)
add_subdirectory(op_kernel)
