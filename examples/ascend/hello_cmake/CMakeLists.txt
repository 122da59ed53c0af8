# SPDX-License-Identifier: MIT
# A project as one is written for the CANN toolkit. ../hello_cmake.sh builds it.
cmake_minimum_required(VERSION 3.20)
project(hello CXX)

set(SOC_VERSION Ascend310P3 CACHE STRING "The chip, as npu-smi info names it")
set(ASCEND_CANN_PACKAGE_PATH "$ENV{ASCEND_HOME_PATH}" CACHE PATH "The toolkit")
set(CMAKE_INSTALL_PREFIX "${CMAKE_BINARY_DIR}/out")

include("${ASCEND_CANN_PACKAGE_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
ascendc_library(kernels STATIC greet.cpp)

add_executable(main main.cpp)
target_link_libraries(main PRIVATE kernels)
