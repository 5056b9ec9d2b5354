# Builds and runs consumer/, which gets foreshape in the given WAY on a machine that seems to have no other package.
cmake_minimum_required(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/steps.cmake")

# Every search for a package, header or library is confined to the prefix, which holds foreshape at most.
set(prefix "${WORK_DIR}/prefix")
function(configure_and_build source build)
  run("${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
      "-DCMAKE_FIND_ROOT_PATH=${prefix}" -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY
      -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY --no-warn-unused-cli ${ARGN})
  run("${CMAKE_COMMAND}" --build "${build}")
endfunction()

file(REMOVE_RECURSE "${WORK_DIR}")

if(WAY STREQUAL "find_package")
  configure_and_build("${SOURCE_DIR}" "${WORK_DIR}/foreshape" -DBUILD_TESTING=OFF)
  # Moving the installed tree shows that it holds no absolute path.
  run("${CMAKE_COMMAND}" --install "${WORK_DIR}/foreshape" --prefix "${WORK_DIR}/staging")
  file(RENAME "${WORK_DIR}/staging" "${prefix}")
  set(location "-DCMAKE_PREFIX_PATH=${prefix}")
elseif(WAY STREQUAL "add_subdirectory")
  set(location "-DFORESHAPE_LOCATION=${SOURCE_DIR}")
else()
  set(repository "${WORK_DIR}/repository")
  snapshot_sources("${repository}")
  set(location "-DFORESHAPE_LOCATION=file://${repository}")
endif()

configure_and_build("${CMAKE_CURRENT_LIST_DIR}/consumer" "${WORK_DIR}/consumer" -DWAY=${WAY} "${location}")
run("${CMAKE_CTEST_COMMAND}" --test-dir "${WORK_DIR}/consumer" --output-on-failure --no-tests=error)

# Without the program's packages a model cannot be imported, and the message says what to do.
file(COPY "${CMAKE_CURRENT_LIST_DIR}/importer" DESTINATION "${WORK_DIR}")
run_expecting_failure("CLI11, nlohmann/json and protozero.*set FORESHAPE_PROGRAM"
                      "${CMAKE_COMMAND}" "${WORK_DIR}/consumer" "-DIMPORTER=${WORK_DIR}/importer")
