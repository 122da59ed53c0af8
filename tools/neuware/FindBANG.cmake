# SPDX-License-Identifier: MIT
# find_package(BANG): targets whose .mlu sources are compiled by cncc.
#
#   bang_add_executable(name sources... [OPTIONS flags...])
#   bang_add_library(name [STATIC|SHARED|MODULE] sources... [OPTIONS flags...])
#   bang_include_directories(folders...)
#
# They heed BANG_CNCC_FLAGS, BANG_CNCC_FLAGS_<build type>, BANG_TARGET_CPU_ARCH,
# and the target's own include folders and definitions.

get_filename_component(BANG_TOOLKIT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(BANG_CNCC_EXECUTABLE "${BANG_TOOLKIT_ROOT_DIR}/bin/cncc" CACHE FILEPATH "The BANG C compiler")
set(BANG_INCLUDE_DIRS "${BANG_TOOLKIT_ROOT_DIR}/include" CACHE INTERNAL "")
set(BANG_LIBRARIES "${BANG_TOOLKIT_ROOT_DIR}/lib64/libcnrt.so" CACHE INTERNAL "")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(BANG REQUIRED_VARS BANG_CNCC_EXECUTABLE)

macro(bang_include_directories)
  foreach(_bang_folder ${ARGN})
    get_filename_component(_bang_folder "${_bang_folder}" ABSOLUTE)
    list(APPEND BANG_CNCC_INCLUDE_ARGS "-I${_bang_folder}")
  endforeach()
endmacro()

# Sets `out` to the arguments, with an object in place of each .mlu file.
function(_bang_objects out target)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)

  # Flags come as a list, as one string, or as a list of such strings.
  string(REPLACE ";" " " flags "${BANG_CNCC_FLAGS};${BANG_CNCC_FLAGS_${type}};${given_OPTIONS}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  if(BANG_TARGET_CPU_ARCH)
    list(APPEND flags "--target=${BANG_TARGET_CPU_ARCH}")
  endif()
  set(folders "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

  set(sources)
  foreach(source IN LISTS given_UNPARSED_ARGUMENTS)
    if(source MATCHES "\\.mlu$")
      get_filename_component(path "${source}" ABSOLUTE)
      get_filename_component(name "${source}" NAME)
      # Files of one name may come from several folders.
      string(SHA1 hash "${path}")
      string(SUBSTRING "${hash}" 0 8 hash)
      set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}_${name}.${hash}.o")
      add_custom_command(
        OUTPUT "${source}"
        COMMAND "${BANG_CNCC_EXECUTABLE}" -fPIC ${flags} ${BANG_CNCC_INCLUDE_ARGS}
                "$<$<BOOL:${folders}>:-I$<JOIN:${folders},;-I>>"
                "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
                -MD -MF "${source}.d" -c "${path}" -o "${source}"
        DEPENDS "${path}"
        DEPFILE "${source}.d"
        COMMENT "Building BANG C object ${name}"
        COMMAND_EXPAND_LISTS VERBATIM)
    endif()
    list(APPEND sources "${source}")
  endforeach()
  set(${out} "${sources}" PARENT_SCOPE)
endfunction()

# Properties, so that projects may use either form of target_link_libraries().
function(_bang_link target)
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  set_property(TARGET ${target} APPEND PROPERTY INCLUDE_DIRECTORIES "${BANG_INCLUDE_DIRS}")
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${BANG_LIBRARIES}")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${BANG_LIBRARIES}")
endfunction()

function(bang_add_executable target)
  _bang_objects(sources ${target} ${ARGN})
  add_executable(${target} ${sources})
  _bang_link(${target})
endfunction()

function(bang_add_library target)
  _bang_objects(sources ${target} ${ARGN})
  add_library(${target} ${sources})
  _bang_link(${target})
endfunction()
