include_guard(GLOBAL)

set(FORESHAPE_PROGRAM "" CACHE FILEPATH "A foreshape program for foreshape_import_onnx, as when cross-compiling")

# Sets `result` to the foreshape program: a file, or a target. An embedded foreshape gains the target on first use.
function(_foreshape_find_program result)
  if(FORESHAPE_PROGRAM)
    set(${result} "${FORESHAPE_PROGRAM}" PARENT_SCOPE)
    return()
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR AND TARGET foreshape)
    message(FATAL_ERROR "foreshape_import_onnx: set FORESHAPE_PROGRAM to a foreshape program that runs on this machine")
  endif()
  set(on_demand "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/program")
  if(NOT TARGET foreshape::foreshape-cli AND EXISTS "${on_demand}")
    add_subdirectory("${on_demand}" "${CMAKE_BINARY_DIR}/foreshape-program" EXCLUDE_FROM_ALL)
  endif()
  if(NOT TARGET foreshape::foreshape-cli)
    message(FATAL_ERROR "foreshape_import_onnx needs the foreshape program, and foreshape was installed without it. "
                        "Install it again with CLI11, nlohmann/json and protozero present, or set FORESHAPE_PROGRAM.")
  endif()
  set(${result} foreshape::foreshape-cli PARENT_SCOPE)
endfunction()

# foreshape_import_onnx(TARGET MODEL NAME name [DIMS past=0.. ...] [INPUTS image=f32[B,3,8,8] ...] [CONSTANT_DEFAULTS])
#
# Lets TARGET, and whatever links it, include <name.hpp>, which is generated again whenever MODEL changes. The name
# models::resnet gives <models/resnet.hpp>. The target TARGET-contracts makes only the headers.
function(foreshape_import_onnx target model)
  cmake_parse_arguments(PARSE_ARGV 2 arg CONSTANT_DEFAULTS NAME "DIMS;INPUTS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "foreshape_import_onnx: there is no target \"${target}\"")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "foreshape_import_onnx: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z_][A-Za-z0-9_]*)*$")
    message(FATAL_ERROR "foreshape_import_onnx: NAME must be a C++ name, such as resnet or models::resnet")
  endif()
  _foreshape_find_program(program)

  cmake_path(ABSOLUTE_PATH model BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
  set(include_dir "${CMAKE_CURRENT_BINARY_DIR}/${target}-contracts.include")
  string(REPLACE "::" "/" header "${include_dir}/${arg_NAME}.hpp")
  cmake_path(GET header PARENT_PATH folder)
  list(TRANSFORM arg_DIMS PREPEND "--dim=")
  list(TRANSFORM arg_INPUTS PREPEND "--input=")
  set(options ${arg_DIMS} ${arg_INPUTS})
  if(arg_CONSTANT_DEFAULTS)
    list(APPEND options --constant-defaults)
  endif()
  add_custom_command(OUTPUT "${header}"
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
                     COMMAND "${program}" header "${model}" --name "${arg_NAME}" -o "${header}" ${options}
                     DEPENDS "${model}" "${program}"
                     COMMENT "Inferring the contract of ${arg_NAME}"
                     VERBATIM)

  # A command belongs to a target of its own folder, and TARGET may be another folder's.
  string(REPLACE "::" "-" step "${target}-contract-${arg_NAME}")
  add_custom_target(${step} DEPENDS "${header}")
  if(NOT TARGET ${target}-contracts)
    add_custom_target(${target}-contracts)
    add_dependencies(${target} ${target}-contracts)
  endif()
  add_dependencies(${target}-contracts ${step})

  # Properties, since target_link_libraries would force one of its two signatures on the caller.
  get_target_property(type ${target} TYPE)
  foreach(prefix "" INTERFACE_)
    if(prefix OR NOT type STREQUAL "INTERFACE_LIBRARY")
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${include_dir}>")
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_LIBRARIES "$<BUILD_INTERFACE:foreshape::foreshape>")
    endif()
  endforeach()
endfunction()
