cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

# This turns BUILD_TESTING on, which must not bring in foreshape's own tests.
include(CTest)

if(WAY STREQUAL "find_package")
  find_package(foreshape 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory("${FORESHAPE_LOCATION}" foreshape)
else()
  include(FetchContent)
  FetchContent_Declare(foreshape GIT_REPOSITORY "${FORESHAPE_LOCATION}" GIT_TAG main)
  FetchContent_MakeAvailable(foreshape)
endif()

if(NOT WAY STREQUAL "find_package")
  get_directory_property(targets DIRECTORY "${foreshape_SOURCE_DIR}" BUILDSYSTEM_TARGETS)
  get_directory_property(folders DIRECTORY "${foreshape_SOURCE_DIR}" SUBDIRECTORIES)
  list(REMOVE_ITEM targets foreshape foreshape-pch)
  if(targets OR folders)
    message(FATAL_ERROR "foreshape added more than its library: ${targets} ${folders}")
  endif()
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE foreshape::foreshape)
add_test(NAME consumer COMMAND consumer)

if(WAY STREQUAL "find_package" AND NOT IMPORTER)
  target_sources(consumer PRIVATE structures.cpp tensors.cpp version.cpp)
  target_compile_definitions(consumer PRIVATE "PACKAGE_VERSION=\"${foreshape_VERSION}\"")

  add_executable(precompiled precompiled.cpp)
  target_link_libraries(precompiled PRIVATE foreshape::pch)
  target_compile_options(precompiled PRIVATE -Werror=invalid-pch)
  add_test(NAME precompiled COMMAND precompiled)

  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_executable(imports imports.cpp includes.cpp)
    foreshape_use_module(imports)
    # clang refuses a module that was compiled without these.
    target_compile_options(imports PRIVATE -fno-exceptions)
    set_target_properties(imports PROPERTIES CXX_EXTENSIONS OFF)
    add_test(NAME imports COMMAND imports)
  endif()
endif()

# These are only configured.
if(LINKS_COMPONENTS)
  foreach(component cpu eigen torch onnxruntime safetensors onnx)
    file(WRITE "${PROJECT_BINARY_DIR}/${component}.cpp" "")
    add_executable(uses-${component} "${PROJECT_BINARY_DIR}/${component}.cpp")
    target_link_libraries(uses-${component} PRIVATE foreshape::${component})
  endforeach()

  # The project's own copy of a package is used, although it comes after foreshape.
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED GLOBAL)
  target_compile_definitions(nlohmann_json::nlohmann_json INTERFACE OWN_JSON)
endif()

if(IMPORTER)
  add_subdirectory("${IMPORTER}" importer)
endif()
