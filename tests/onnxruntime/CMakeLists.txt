if(TARGET foreshape-onnxruntime)
  foreshape_add_test_folder(onnxruntime)
  target_link_libraries(tests-onnxruntime PRIVATE foreshape-onnxruntime)
  add_custom_target(onnxruntime-programs)
  add_dependencies(onnxruntime-programs tests-onnxruntime example-contracts-onnxruntime
                   example-contracts-onnxruntime_session)
endif()
