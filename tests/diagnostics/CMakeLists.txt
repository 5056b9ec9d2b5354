# Newer versions of g++ quote the source again at each level of the same diagnostic.
set(most_lines 15)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set(most_lines 32)
endif()

foreshape_find_files(sources *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME "diagnostics/${name}" COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_mistakes.py"
                                              "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/include" "${source}"
                                              ${most_lines})
endforeach()

if(TARGET foreshape-cli)
  add_test(NAME diagnostics/decoder
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_decoder.py" "${CMAKE_CXX_COMPILER}"
                   "$<TARGET_FILE:foreshape-cli>" "-I${PROJECT_SOURCE_DIR}/include")
endif()
