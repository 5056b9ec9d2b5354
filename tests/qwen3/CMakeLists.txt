# `.ci/run qwen3` builds this, and runs it on a checkpoint that transformers has just saved.
add_executable(tests-qwen3 EXCLUDE_FROM_ALL compare.cpp)
target_link_libraries(tests-qwen3 PRIVATE foreshape-dev)
target_include_directories(tests-qwen3 PRIVATE "${PROJECT_SOURCE_DIR}/examples/models")
