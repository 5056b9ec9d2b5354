# What the scripts in this folder share.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Runs a command that must fail, and say something that matches `expected`. Compilers and CMake break their messages
# into quoted pieces and lines, so those breaks are taken out first.
function(run_expecting_failure expected)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  string(REGEX REPLACE "\"}, [a-z:]*say<[0-9A-Z]+>{\"" "" joined "${said}")
  string(REPLACE "\\\"" "\"" joined "${joined}")
  string(REGEX REPLACE "\n +" " " joined "${joined}")
  if(status EQUAL 0 OR NOT joined MATCHES "${expected}")
    message(FATAL_ERROR "Expected a failure that says: ${expected}\nThe status is ${status}, after:\n${said}")
  endif()
endfunction()

# Sets `result` to the command with which the configured project in `build` would compile the file called `source`.
function(compile_command result build source)
  file(STRINGS "${build}/compile_commands.json" line REGEX "\"command\": .*/${source}[\\\"]*,$")
  if(NOT line)
    message(FATAL_ERROR "${build} does not compile ${source}")
  endif()
  string(REGEX REPLACE ",$" "" line "${line}")
  string(JSON command GET "{${line}}" command)
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# That command must match each of the further arguments.
function(expect_in_command build source)
  compile_command(command "${build}" "${source}")
  foreach(expected IN LISTS ARGN)
    if(NOT command MATCHES "${expected}")
      message(FATAL_ERROR "Expected ${expected} in: ${command}")
    endif()
  endforeach()
endfunction()

# Makes a repository of today's files, so that uncommitted work is tested too, and a tarball can be.
function(snapshot_sources repository)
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
endfunction()
