# A plain program, which .ci/run also builds for each instruction set.
add_executable(tests-kernels kernels_check.cpp)
target_link_libraries(tests-kernels PRIVATE foreshape-dev)
add_test(NAME kernels COMMAND tests-kernels)
