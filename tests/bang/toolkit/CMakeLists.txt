# SPDX-License-Identifier: MIT
# A project laid out as Cambricon's samples are.
cmake_minimum_required(VERSION 3.5)
project(card CXX)

list(APPEND CMAKE_MODULE_PATH "$ENV{NEUWARE_HOME}/cmake" "$ENV{NEUWARE_HOME}/cmake/modules")
find_package(BANG)
if(NOT BANG_FOUND OR NOT BANG_CNCC_EXECUTABLE)
  message(FATAL_ERROR "BANG was not found")
endif()

set(BANG_TARGET_CPU_ARCH x86_64-linux-gnu)
set(BANG_CNCC_FLAGS "-Wall -Werror -std=c++11 -pthread" -O3 "--bang-mlu-arch=mtp_592 -Xbang-cnas --verbose")
bang_include_directories(.)
link_directories("$ENV{NEUWARE_HOME}/lib64")

bang_add_library(kernels SHARED card.mlu OPTIONS -DWORDS=32)
add_executable(shared main.cpp)
target_include_directories(shared PRIVATE "$ENV{NEUWARE_HOME}/include")
target_link_libraries(shared kernels)

bang_add_executable(whole card.mlu main.cpp)
target_compile_definitions(whole PRIVATE WORDS=32)
target_link_libraries(whole cnrt cndrv)
