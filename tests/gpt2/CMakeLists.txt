# Each backend against the stored answers of transformers. `.ci/run gpt2` also runs these programs on a new checkpoint.
set(models "${PROJECT_SOURCE_DIR}/examples/models")

function(foreshape_add_gpt2_test backend)
  add_executable(tests-gpt2-${backend} ${backend}.cpp)
  target_link_libraries(tests-gpt2-${backend} PRIVATE foreshape-dev ${ARGN})
  target_include_directories(tests-gpt2-${backend} PRIVATE "${models}")
  add_test(NAME tests/gpt2/on_${backend} COMMAND tests-gpt2-${backend} "${models}/tiny-gpt2")
endfunction()

foreshape_add_gpt2_test(cpu)
if(TARGET foreshape-torch)
  foreshape_add_gpt2_test(torch foreshape-torch)
endif()
