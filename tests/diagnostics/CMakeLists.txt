file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME "diagnostics/${name}" COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/check_mistakes.py"
                                              "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}/include" "${source}")
endforeach()
