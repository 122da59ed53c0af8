# SPDX-License-Identifier: MIT
# The targets tikicpulib::CHIP, for a project's CPU-debugging build. The sources
# of whatever links one are compiled as Ascend C, by way of the script `compile`.

get_filename_component(_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_toolkit "${_here}/../../../.." ABSOLUTE)

if(NOT "${_here}/compile" IN_LIST CMAKE_CXX_COMPILER_LAUNCHER)
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER "${_here}/compile")
endif()

# NAME or NAME=CHIP. The chips are the rows of the compiler's own table.
file(STRINGS "${_toolkit}/include/hetacc_ascend/abi.h" _chips REGEX "^X\\(Ascend")
string(REGEX MATCHALL "Ascend[0-9A-Z]+" _chips "${_chips}")
foreach(_entry IN LISTS _chips ITEMS ascend310p=Ascend310P3 ascend910B1=Ascend910B1)
  string(REGEX REPLACE "=.*" "" _name "${_entry}")
  string(REGEX REPLACE ".*=" "" _chip "${_entry}")
  if(NOT TARGET tikicpulib::${_name})
    add_library(tikicpulib::${_name} INTERFACE IMPORTED)
    set_target_properties(tikicpulib::${_name} PROPERTIES
      INTERFACE_COMPILE_DEFINITIONS "__CCE_KT_TEST__;ASCENDC_CPU_DEBUG"
      INTERFACE_COMPILE_OPTIONS "--cce-soc-version=${_chip}"
      INTERFACE_LINK_DIRECTORIES "${_toolkit}/lib64"
      INTERFACE_LINK_LIBRARIES ascendcl)
  endif()
endforeach()
