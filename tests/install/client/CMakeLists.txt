# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.20)
project(client LANGUAGES C)
find_package(hetacc 0.1 REQUIRED)

add_executable(shared client.c)
target_link_libraries(shared hetacc::hetacc)
add_executable(static client.c)
target_link_libraries(static hetacc::static)
