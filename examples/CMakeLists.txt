# Makes a program of a file in the current folder, and a test that runs it from the project's root. The target of
# examples/models/mlp.cpp is example-models-mlp, and the program is examples/models/mlp in the build folder, where the
# check of the docs looks for it.
function(foreshape_add_example source)
  cmake_path(ABSOLUTE_PATH source)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}/examples" "${source}")
  cmake_path(REMOVE_EXTENSION name)
  cmake_path(GET name FILENAME program)
  cmake_path(GET name PARENT_PATH folder)
  string(REPLACE "/" "-" target "example-${name}")

  add_executable(${target} "${source}")
  target_link_libraries(${target} PRIVATE foreshape-dev)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${program}"
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples/${folder}")
  add_test(NAME "examples/${name}" COMMAND ${target} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

if(FORESHAPE_BUILD_EXAMPLES)
  foreshape_find_files(sources *.cpp models/*.cpp)
  foreach(source IN LISTS sources)
    foreshape_add_example("${source}")
  endforeach()

  # Each model's program again, with its table of layers. These are built only on demand.
  list(FILTER sources INCLUDE REGEX "/models/[^_/]*$")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM model)
    add_executable(example-models-${model}_layers EXCLUDE_FROM_ALL "${source}")
    target_link_libraries(example-models-${model}_layers PRIVATE foreshape-dev)
    target_compile_definitions(example-models-${model}_layers PRIVATE WITH_LAYERS)
    set_target_properties(example-models-${model}_layers PROPERTIES OUTPUT_NAME ${model}_layers FORESHAPE_NO_LINT ON
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples/models")
  endforeach()
endif()

# The examples that have a folder of their own build on the foreshape program, so it comes first.
if(FORESHAPE_BUILD_CLI)
  foreshape_folders_with_cmake(folders)
  if(cli IN_LIST folders)
    add_subdirectory(cli)
    list(REMOVE_ITEM folders cli)
  endif()
  if(FORESHAPE_BUILD_EXAMPLES)
    foreach(folder IN LISTS folders)
      add_subdirectory(${folder})
    endforeach()
  endif()
endif()
