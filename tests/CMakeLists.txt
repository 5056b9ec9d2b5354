include("${PROJECT_SOURCE_DIR}/.cmake/testing.cmake")

foreshape_add_precompiled(precompiled-catch "${CMAKE_CURRENT_SOURCE_DIR}/support/catch.hpp" <foreshape/foreshape.hpp>)

# Folders that use the same parts of the library share a suite. Any other folder is a suite by itself.
set(suite_onnx onnx fuzz threads)
set(suite_rules abstract core graph patterns rules)
set(suite_typed typed interop cost)
set(suite_data backends safetensors)
set(suites onnx rules typed data)
# A typed call on real data takes g++ much memory: a full batch of these needs over 3 GB.
set(batch_size_of_data 7)

foreshape_folders_with_cmake(folders_with_cmake)
file(GLOB_RECURSE other_folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(TRANSFORM other_folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES other_folders)
list(REMOVE_ITEM other_folders ${folders_with_cmake})
foreach(suite IN LISTS suites)
  list(REMOVE_ITEM suite_${suite} ${folders_with_cmake})
  list(REMOVE_ITEM other_folders ${suite_${suite}})
  foreshape_add_suite(${suite} ${suite_${suite}})
endforeach()
foreach(folder IN LISTS other_folders)
  foreshape_add_suite(${folder} ${folder})
endforeach()

# ONNX inference is compiled once, and optimised as the program is. tests/package builds the program as users do.
add_library(onnx-inference STATIC support/linked_inference.cpp)
target_link_libraries(onnx-inference PRIVATE foreshape-dev)
target_compile_definitions(onnx-inference PUBLIC FORESHAPE_DETAIL_LINKS_INFERENCE)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT FORESHAPE_SANITIZE)
  target_compile_options(onnx-inference PRIVATE -O2)
endif()
target_link_libraries(suite-onnx PRIVATE onnx-inference)
target_link_libraries(example-onnx_model PRIVATE onnx-inference)
if(TARGET foreshape-cli)
  target_link_libraries(foreshape-cli PRIVATE onnx-inference)
  set_target_properties(foreshape-cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()

foreach(folder IN LISTS folders_with_cmake)
  add_subdirectory(${folder})
endforeach()
# These run the compiler many times over. tests/run leaves them to `tests/run --all`.
foreach(folder package cost_models diagnostics)
  set_property(DIRECTORY ${folder} PROPERTY LABELS slow)
endforeach()

if(FORESHAPE_LINT_LLVM_DIR)
  include("${PROJECT_SOURCE_DIR}/.cmake/lint.cmake")
endif()
