find_package(Git REQUIRED)

foreach(way find_package add_subdirectory fetch_content)
  add_test(NAME package/${way}
           COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}"
                   "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${way}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
                   "-DGENERATOR=${CMAKE_GENERATOR}" "-DGIT=${GIT_EXECUTABLE}"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/use_package.cmake")
endforeach()
