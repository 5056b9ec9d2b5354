if(TARGET foreshape-torch)
  # Each unit pays for ATen's headers, but one unit would leave a core idle.
  set(FORESHAPE_TEST_BATCH_SIZE 4)
  foreshape_add_test_folder(torch)
  target_link_libraries(tests-torch PRIVATE foreshape-torch)

  foreshape_add_test_folder(torch/sanitized)
  target_link_libraries(tests-torch-sanitized PRIVATE foreshape-torch)
  target_compile_options(tests-torch-sanitized PRIVATE -fsanitize=address)
  target_link_options(tests-torch-sanitized PRIVATE -fsanitize=address)
  set_tests_properties(tests/torch/sanitized PROPERTIES ENVIRONMENT
                       "LSAN_OPTIONS=suppressions=tests/torch/sanitized/leaks.supp")
endif()
