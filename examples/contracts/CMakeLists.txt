foreshape_add_example(chain.cpp)
foreshape_import_onnx(example-contracts-chain encoder.onnx NAME encoder)
foreshape_import_onnx(example-contracts-chain head.onnx NAME head)

if(TARGET foreshape-onnxruntime)
  foreshape_add_example(onnxruntime.cpp)
  foreshape_import_onnx(example-contracts-onnxruntime ../models/demo.onnx NAME demo)
  target_link_libraries(example-contracts-onnxruntime PRIVATE foreshape-onnxruntime)
endif()
