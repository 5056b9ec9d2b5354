find_package(Git REQUIRED)

foreach(way find_package add_subdirectory fetch_content)
  set(settings -DWAY=${way} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
               "-DGENERATOR=${CMAKE_GENERATOR}" "-DGIT=${GIT_EXECUTABLE}")
  add_test(NAME package/${way}
           COMMAND "${CMAKE_COMMAND}" ${settings} "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${way}"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/use_package.cmake")
  if(TARGET foreshape-cli AND (FORESHAPE_INSTALL OR NOT way STREQUAL "find_package"))
    add_test(NAME package/import_${way}
             COMMAND "${CMAKE_COMMAND}" ${settings} "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/import ${way}"
                     "-DBUILD_DIR=${PROJECT_BINARY_DIR}" "-DPROGRAM=$<TARGET_FILE:foreshape-cli>"
                     "-DMODEL_FROM_TEXT=$<TARGET_FILE:model-from-text>"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/import_model.cmake")
  endif()
endforeach()
