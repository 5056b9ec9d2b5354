cmake_minimum_required(VERSION 3.22)

set(version_header "${CMAKE_CURRENT_SOURCE_DIR}/include/foreshape/version.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${version_header}")
file(STRINGS "${version_header}" version REGEX "^#define FORESHAPE_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)

project(foreshape VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Infers dtypes, shapes and values while a program compiles")

include(GNUInstallDirs)

# The target brings no other package with it. .cmake/components.cmake has those that do.
add_library(foreshape INTERFACE)
add_library(foreshape::foreshape ALIAS foreshape)
target_compile_features(foreshape INTERFACE cxx_std_20)
target_include_directories(foreshape INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

# The same, with foreshape.hpp precompiled for each target that links it.
add_library(foreshape-pch INTERFACE)
add_library(foreshape::pch ALIAS foreshape-pch)
set_target_properties(foreshape-pch PROPERTIES EXPORT_NAME pch)
target_link_libraries(foreshape-pch INTERFACE foreshape)
target_precompile_headers(foreshape-pch INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:<foreshape/foreshape.hpp$<ANGLE-R>>")

include(.cmake/components.cmake)
include(.cmake/import.cmake)
include(.cmake/module.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  _foreshape_add_components(components GLOBAL)
endif()

option(FORESHAPE_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
if(FORESHAPE_INSTALL)
  include(.cmake/install.cmake)
endif()

# A project that embeds foreshape gets nothing below, whatever its own BUILD_TESTING says.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  include(.cmake/development.cmake)
  if(BUILD_TESTING)
    enable_testing()
  endif()
  add_subdirectory(examples)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()
