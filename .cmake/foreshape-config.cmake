# What find_package(foreshape) reads. The installation fills in the words between at signs.
cmake_policy(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/foreshape-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/components.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module.cmake")

_foreshape_add_components(_foreshape_components "")

# The program is not among the exported targets, which must all be there. It may be unbuilt, or packaged apart.
get_filename_component(_foreshape_program "${CMAKE_CURRENT_LIST_DIR}/@program_from_package@" REALPATH)
if(EXISTS "${_foreshape_program}" AND NOT TARGET foreshape::foreshape-cli)
  add_executable(foreshape::foreshape-cli IMPORTED)
  set_target_properties(foreshape::foreshape-cli PROPERTIES IMPORTED_LOCATION "${_foreshape_program}")
endif()
set(foreshape_program_FOUND TRUE)
if(NOT TARGET foreshape::foreshape-cli AND NOT FORESHAPE_PROGRAM)
  set(foreshape_program_FOUND FALSE)
  set(foreshape_program_MISSING "The program is not installed: install it, or set FORESHAPE_PROGRAM.")
endif()
list(APPEND _foreshape_components program)

set(_foreshape_problems "")
foreach(_foreshape_component IN LISTS foreshape_FIND_COMPONENTS)
  if(NOT _foreshape_component IN_LIST _foreshape_components)
    list(JOIN _foreshape_components ", " _foreshape_known)
    set(foreshape_${_foreshape_component}_FOUND FALSE)
    set(foreshape_${_foreshape_component}_MISSING
        "There is no component \"${_foreshape_component}\". The components are ${_foreshape_known}.")
  endif()
  if(foreshape_FIND_REQUIRED_${_foreshape_component} AND NOT foreshape_${_foreshape_component}_FOUND)
    list(APPEND _foreshape_problems ${foreshape_${_foreshape_component}_MISSING})
  endif()
endforeach()
if(_foreshape_problems)
  set(foreshape_FOUND FALSE)
  list(JOIN _foreshape_problems "\n" foreshape_NOT_FOUND_MESSAGE)
endif()
