include("${PROJECT_SOURCE_DIR}/.cmake/batches.cmake")

find_package(Catch2 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  set(FORESHAPE_CATCH_MAIN Catch2::Catch2WithMain)
else()
  add_library(foreshape-catch-main STATIC support/main.cpp)
  target_link_libraries(foreshape-catch-main PUBLIC Catch2::Catch2)
  set(FORESHAPE_CATCH_MAIN foreshape-catch-main)
endif()

# Makes the target tests-FOLDER of every tests/FOLDER/*_test.cpp, and a test that runs it from the project's root.
function(foreshape_add_test_folder folder)
  set(tests_dir "${PROJECT_SOURCE_DIR}/tests")
  file(GLOB sources CONFIGURE_DEPENDS "${tests_dir}/${folder}/*_test.cpp")
  string(REPLACE "/" "-" target "tests-${folder}")
  foreshape_batch_sources(units ${target} ${sources})

  add_executable(${target} ${units})
  target_link_libraries(${target} PRIVATE foreshape-dev ${FORESHAPE_CATCH_MAIN} Threads::Threads)
  target_include_directories(${target} PRIVATE "${tests_dir}")
  target_compile_options(${target} PRIVATE -O0 "-iquote${tests_dir}/${folder}")
  add_test(NAME "tests/${folder}" COMMAND ${target} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

foreshape_folders_with_cmake(folders_with_cmake)

file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REGEX REPLACE "/.*" "" top_folder "${folder}")
  if(NOT top_folder IN_LIST folders_with_cmake)
    foreshape_add_test_folder(${folder})
  endif()
endforeach()

foreach(folder IN LISTS folders_with_cmake)
  add_subdirectory(${folder})
endforeach()
