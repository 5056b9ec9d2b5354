find_package(Git REQUIRED)

# These build projects of their own, which no sanitizer reaches. So a sanitized build adds only what depends on its
# compiler: the precompiled header and the module.
set(ways find_package)
if(NOT FORESHAPE_SANITIZE)
  list(APPEND ways add_subdirectory fetch_content)
endif()

add_test(NAME package/module_source COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_module_source.py"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

foreach(way IN LISTS ways)
  set(settings -DWAY=${way} "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
               "-DGENERATOR=${CMAKE_GENERATOR}" "-DGIT=${GIT_EXECUTABLE}")
  add_test(NAME package/${way}
           COMMAND "${CMAKE_COMMAND}" ${settings} "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${way}"
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/use_package.cmake")
  if(TARGET foreshape-cli AND NOT FORESHAPE_SANITIZE AND (FORESHAPE_INSTALL OR NOT way STREQUAL "find_package"))
    add_test(NAME package/import_${way}
             COMMAND "${CMAKE_COMMAND}" ${settings} "-DWORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/import ${way}"
                     "-DBUILD_DIR=${PROJECT_BINARY_DIR}" "-DPROGRAM=$<TARGET_FILE:foreshape-cli>"
                     "-DMODEL_FROM_TEXT=$<TARGET_FILE:model-from-text>" "-DPYTHON=${Python3_EXECUTABLE}"
                     -P "${CMAKE_CURRENT_SOURCE_DIR}/import_model.cmake")
  endif()
endforeach()
