# SPDX-License-Identifier: MIT
# find_package(hetacc) gives the libraries hetacc::hetacc and hetacc::static, and
# the compiler hetacc::hetcc.
if(TARGET hetacc::hetacc)
  return()
endif()

get_filename_component(_hetacc_root "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_hetacc_root "${_hetacc_root}/../../.." ABSOLUTE)

add_library(hetacc::hetacc SHARED IMPORTED)
add_library(hetacc::static STATIC IMPORTED)
add_executable(hetacc::hetcc IMPORTED)
set_target_properties(hetacc::hetacc PROPERTIES
  IMPORTED_LOCATION "${_hetacc_root}/lib/libhetacc.so")
set_target_properties(hetacc::static PROPERTIES
  IMPORTED_LOCATION "${_hetacc_root}/lib/libhetacc.a"
  INTERFACE_LINK_LIBRARIES "pthread;drm;stdc++;m")
set_target_properties(hetacc::hetcc PROPERTIES
  IMPORTED_LOCATION "${_hetacc_root}/bin/hetcc")
set_property(TARGET hetacc::hetacc hetacc::static
  PROPERTY INTERFACE_INCLUDE_DIRECTORIES
  "${_hetacc_root}/include" "${_hetacc_root}/include/cuda"
  "${_hetacc_root}/include/bang" "${_hetacc_root}/include/ascend")
unset(_hetacc_root)
