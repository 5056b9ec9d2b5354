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

# Makes the path in the variable absolute. As for a source file, a relative one is in the source folder, unless a command
# of the build generates it.
function(_foreshape_locate variable)
  set(path "${${variable}}")
  if(path MATCHES "^\\$<")
    return()
  endif()
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE OUTPUT_VARIABLE located)
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE built)
  get_source_file_property(is_generated "${located}" GENERATED)
  if(NOT EXISTS "${located}" AND NOT is_generated)
    get_source_file_property(is_generated "${built}" GENERATED)
    if(is_generated OR EXISTS "${built}")
      set(located "${built}")
    endif()
  endif()
  set(${variable} "${located}" PARENT_SCOPE)
endfunction()

# Lets `target` include the header that `foreshape header` makes of `file`. `caller` is the function that errors name.
# With DEPFILE, the header also depends on the files that the program lists. With PORT it is `foreshape port`'s, and
# WEIGHTS names the macro and the variable that get the path of that port's weights.
function(_foreshape_generate_header caller target file)
  cmake_parse_arguments(PARSE_ARGV 3 arg "DEPFILE;PORT" "NAME;WEIGHTS" "OPTIONS;DEPENDS")
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "${caller}: there is no target \"${target}\"")
  elseif(NOT arg_NAME MATCHES "^[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z_][A-Za-z0-9_]*)*$")
    message(FATAL_ERROR "${caller}: NAME must be a C++ name, such as resnet or models::resnet")
  endif()
  get_target_property(aliased "${target}" ALIASED_TARGET)
  if(aliased)
    set(target "${aliased}")
  endif()
  _foreshape_find_program(program)
  _foreshape_locate(file)

  string(REPLACE "::" "-" stem "${target}")
  set(include_dir "${CMAKE_CURRENT_BINARY_DIR}/${stem}-contracts.include")
  string(REPLACE "::" "/" header "${include_dir}/${arg_NAME}.hpp")
  cmake_path(GET header PARENT_PATH folder)
  set(depfile "")
  if(arg_DEPFILE)
    set(depfile DEPFILE "${header}.d")
    list(APPEND arg_OPTIONS "--depfile=${header}.d")
  endif()
  set(command header "${file}" -o "${header}")
  set(comment "Inferring the contract of ${arg_NAME}")
  set(outputs "${header}")
  if(arg_PORT)
    set(command port "${file}" -o "${folder}")
    set(comment "Porting ${arg_NAME}")
    if(arg_WEIGHTS)
      cmake_path(REPLACE_EXTENSION header .safetensors OUTPUT_VARIABLE weights)
      list(APPEND outputs "${weights}")
      set(${arg_WEIGHTS} "${weights}" PARENT_SCOPE)
    endif()
  endif()
  add_custom_command(OUTPUT ${outputs}
                     COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
                     COMMAND "${program}" ${command} --name "${arg_NAME}" ${arg_OPTIONS}
                     DEPENDS "${file}" "${program}" ${arg_DEPENDS}
                     ${depfile}
                     COMMENT "${comment}"
                     VERBATIM)

  # A command belongs to a target of its own folder, and TARGET may be another folder's.
  string(REPLACE "::" "-" step "${target}-contract-${arg_NAME}")
  add_custom_target(${step} DEPENDS "${header}")
  if(NOT TARGET ${stem}-contracts)
    add_custom_target(${stem}-contracts)
    add_dependencies(${target} ${stem}-contracts)
  endif()
  add_dependencies(${stem}-contracts ${step})

  # Properties, since target_link_libraries would force one of its two signatures on the caller.
  get_target_property(type ${target} TYPE)
  foreach(prefix "" INTERFACE_)
    if(prefix OR NOT type STREQUAL "INTERFACE_LIBRARY")
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:${include_dir}>")
      set_property(TARGET ${target} APPEND PROPERTY ${prefix}LINK_LIBRARIES "$<BUILD_INTERFACE:foreshape::foreshape>")
      if(arg_WEIGHTS)
        set_property(TARGET ${target} APPEND PROPERTY ${prefix}COMPILE_DEFINITIONS
                     "$<BUILD_INTERFACE:${arg_WEIGHTS}=\"${weights}\">")
      endif()
    endif()
  endforeach()
endfunction()

# foreshape_import_onnx(TARGET MODEL NAME name [DIMS past=0.. ...] [INPUTS image=f32[B,3,8,8] ...] [CONSTANT_DEFAULTS]
#                       [OPS "my.domain::Pool=f32[b,t,d] -> f32[b,d]" ...] [DEPENDS target ...])
#
# Lets TARGET, and whatever links it, include <name.hpp>, which is generated again whenever MODEL or its external data
# changes. The name models::resnet gives <models/resnet.hpp>. The target TARGET-contracts makes only the headers.
# DEPENDS names the target that generates MODEL, if that is another folder's.
function(foreshape_import_onnx target model)
  cmake_parse_arguments(PARSE_ARGV 2 arg CONSTANT_DEFAULTS NAME "DIMS;INPUTS;OPS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "foreshape_import_onnx: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(TRANSFORM arg_DIMS PREPEND "--dim=")
  list(TRANSFORM arg_INPUTS PREPEND "--input=")
  list(TRANSFORM arg_OPS PREPEND "--op=")
  set(options ${arg_DIMS} ${arg_INPUTS} ${arg_OPS})
  if(arg_CONSTANT_DEFAULTS)
    list(APPEND options --constant-defaults)
  endif()
  _foreshape_generate_header(foreshape_import_onnx "${target}" "${model}" NAME "${arg_NAME}" DEPFILE
                             OPTIONS ${options} DEPENDS ${arg_DEPENDS})
endfunction()

# foreshape_port_onnx(TARGET MODEL NAME name [DIMS seq=1..512 ...] [INPUTS image=f32[B,3,8,8] ...] [EMBED]
#                     [DEPENDS target ...])
#
# The same for the header of `foreshape port`. The macro NAME_WEIGHTS, in capitals and with _ for ::, is the path of the
# weights in the build folder, and so is the CMake variable of that name. With EMBED they are in the header instead.
function(foreshape_port_onnx target model)
  cmake_parse_arguments(PARSE_ARGV 2 arg EMBED NAME "DIMS;INPUTS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "foreshape_port_onnx: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  list(TRANSFORM arg_DIMS PREPEND "--dim=")
  list(TRANSFORM arg_INPUTS PREPEND "--input=")
  set(options ${arg_DIMS} ${arg_INPUTS})
  set(macro "")
  if(arg_EMBED)
    list(APPEND options --embed)
  else()
    string(REPLACE "::" "_" macro "${arg_NAME}_WEIGHTS")
    string(TOUPPER "${macro}" macro)
  endif()
  _foreshape_generate_header(foreshape_port_onnx "${target}" "${model}" NAME "${arg_NAME}" DEPFILE PORT WEIGHTS "${macro}"
                             OPTIONS ${options} DEPENDS ${arg_DEPENDS})
  if(macro)
    set(${macro} "${${macro}}" PARENT_SCOPE)
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/weights.cmake")
