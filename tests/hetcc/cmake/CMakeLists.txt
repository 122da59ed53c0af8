# SPDX-License-Identifier: MIT
# A project that knows only of a CUDA toolkit.
cmake_minimum_required(VERSION 3.20)
project(linking LANGUAGES C CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(parts STATIC ../linking/table.cu ../linking/function.cu)
add_executable(whole ../linking/user.cu ../linking/main.c)
set_target_properties(parts whole PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(whole parts CUDA::cudart)
