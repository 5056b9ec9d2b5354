if(TARGET foreshape-onnxruntime)
  foreshape_add_test_folder(onnxruntime)
  target_link_libraries(tests-onnxruntime PRIVATE foreshape-onnxruntime)
endif()
