# Builds and runs consumer/, which gets foreshape in the given WAY on a machine that seems to have no other package.
cmake_minimum_required(VERSION 3.22)

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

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
  # A repository of today's files, so that this tests uncommitted work too, and runs from a tarball.
  set(repository "${WORK_DIR}/repository")
  foreach(entry CMakeLists.txt .cmake include examples tests)
    file(COPY "${SOURCE_DIR}/${entry}" DESTINATION "${repository}")
  endforeach()
  # Git sets these for a hook, and they would point the commands below at the developer's own repository.
  foreach(variable GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE)
    unset(ENV{${variable}})
  endforeach()
  set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
  run("${GIT}" -C "${repository}" init --quiet --initial-branch=main)
  run("${GIT}" -C "${repository}" add --all)
  run("${GIT}" -C "${repository}" -c user.name=test -c user.email=test@example.invalid commit --quiet -m Snapshot)
  set(location "-DFORESHAPE_LOCATION=file://${repository}")
endif()

configure_and_build("${CMAKE_CURRENT_LIST_DIR}/consumer" "${WORK_DIR}/consumer" -DWAY=${WAY} "${location}")
run("${CMAKE_CTEST_COMMAND}" --test-dir "${WORK_DIR}/consumer" --output-on-failure --no-tests=error)
