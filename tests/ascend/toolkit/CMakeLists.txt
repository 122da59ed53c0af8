# SPDX-License-Identifier: MIT
# One kernel, built both for the device and for the CPU-debugging branch.
cmake_minimum_required(VERSION 3.20)
project(toolkit CXX)

set(toolkit "$ENV{ASCEND_HOME_PATH}")
include("${toolkit}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake")
ascendc_library(kernels SHARED scale.cpp)
ascendc_compile_definitions(kernels PRIVATE -DHAVE_WORKSPACE HAVE_TILING
  $<$<BOOL:>:UNUSED> $<$<BOOL:1>:-DSHIFT=1> "-DWORDS=\"a $b\"")

add_executable(device main.cpp)
target_compile_options(device PRIVATE -std=c++11 -Wall -Wextra -Werror
  -D_GLIBCXX_USE_CXX11_ABI=0)
target_link_libraries(device PRIVATE kernels host_intf_pub tiling_api register
  platform ascendalog c_sec graph)

find_package(tikicpulib REQUIRED PATHS "${toolkit}/tools/tikicpulib/lib/cmake")
add_executable(debug main.cpp scale.cpp)
target_compile_definitions(debug PRIVATE HAVE_WORKSPACE HAVE_TILING SHIFT=1
  "WORDS=\"a $b\"")
target_link_libraries(debug PRIVATE tikicpulib::${SOC_VERSION})
