# A plain program, which .ci/run also builds for each instruction set.
add_executable(tests-kernels kernels_check.cpp)
target_link_libraries(tests-kernels PRIVATE foreshape-testing)
add_test(NAME kernels COMMAND tests-kernels)
