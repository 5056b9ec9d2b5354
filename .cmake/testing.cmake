# The kinds of target that tests/ is made of.

include("${CMAKE_CURRENT_LIST_DIR}/batches.cmake")

find_package(Catch2 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(FORESHAPE_TESTS_DIR "${PROJECT_SOURCE_DIR}/tests")

# The flags of every test. A precompiled header serves only what has the same.
add_library(foreshape-testing INTERFACE)
target_link_libraries(foreshape-testing INTERFACE foreshape-dev Threads::Threads)
target_include_directories(foreshape-testing INTERFACE "${FORESHAPE_TESTS_DIR}")
target_compile_options(foreshape-testing INTERFACE -O0)

set(FORESHAPE_CATCH_MAIN Catch2::Catch2WithMain)
if(NOT TARGET Catch2::Catch2WithMain)
  add_library(foreshape-catch-main STATIC "${FORESHAPE_TESTS_DIR}/support/main.cpp")
  target_link_libraries(foreshape-catch-main PUBLIC Catch2::Catch2)
  set_target_properties(foreshape-catch-main PROPERTIES FORESHAPE_NO_LINT ON)
  set(FORESHAPE_CATCH_MAIN foreshape-catch-main)
endif()

# Adds a target that precompiles the headers that follow, for `target_precompile_headers(... REUSE_FROM target)`.
function(foreshape_add_precompiled target)
  file(CONFIGURE OUTPUT ${target}.cpp CONTENT "")
  add_library(${target} STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  target_link_libraries(${target} PRIVATE foreshape-testing Catch2::Catch2)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  set_target_properties(${target} PROPERTIES FORESHAPE_NO_LINT ON)
endfunction()

# Adds a Catch2 program of the sources that follow, in batches, and the test `name` that runs it from the project's root.
function(foreshape_add_test_program target name)
  if(NOT ARGN)
    message(FATAL_ERROR "${name} has no test files")
  endif()
  foreshape_batch_sources(units ${target} ${ARGN})
  add_executable(${target} ${units})
  target_link_libraries(${target} PRIVATE foreshape-testing ${FORESHAPE_CATCH_MAIN})
  set_target_properties(${target} PROPERTIES FORESHAPE_BATCHED_SOURCES "${ARGN}")
  add_test(NAME ${name} COMMAND ${target} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "No tests ran")
endfunction()

# For a folder with a CMakeLists.txt of its own: the program tests-FOLDER of tests/FOLDER/*_test.cpp.
function(foreshape_add_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS "${FORESHAPE_TESTS_DIR}/${folder}/*_test.cpp")
  string(REPLACE "/" "-" target "tests-${folder}")
  foreshape_add_test_program(${target} "tests/${folder}" ${sources})
endfunction()

# The program suite-NAME, of every *_test.cpp in and below the folders that follow. Each of the files also gets a target
# of its own that is built only on request, such as tests-core-dim for core/dim_test.cpp. The caller may set
# batch_size_of_NAME.
function(foreshape_add_suite name)
  list(TRANSFORM ARGN REPLACE ".+" "${FORESHAPE_TESTS_DIR}/\\0/*_test.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  if(DEFINED batch_size_of_${name})
    set(FORESHAPE_BATCH_SIZE ${batch_size_of_${name}})
  endif()
  foreshape_add_test_program(suite-${name} suite/${name} ${sources})
  target_precompile_headers(suite-${name} REUSE_FROM precompiled-catch)

  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
    string(REGEX REPLACE "_test[.]cpp$" "" path "${path}")
    string(REPLACE "/" "-" target "${path}")
    add_executable(${target} EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(${target} PRIVATE foreshape-testing ${FORESHAPE_CATCH_MAIN})
    set_target_properties(${target} PROPERTIES FORESHAPE_NO_LINT ON)
  endforeach()
endfunction()
