cmake_minimum_required(VERSION 3.22)
project(foreshape VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Infers dtypes, shapes and values while a program compiles")

include(GNUInstallDirs)

# The target brings no other package with it. Code that includes interop/ adds Boost, and onnx/ adds protozero.
add_library(foreshape INTERFACE)
add_library(foreshape::foreshape ALIAS foreshape)
target_compile_features(foreshape INTERFACE cxx_std_20)
target_include_directories(foreshape INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

include(.cmake/import.cmake)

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
