foreshape_add_example(classify.cpp)
foreshape_port_onnx(example-port-classify ../models/demo.onnx NAME demo DIMS batch=1 height=4..64 width=4..64 EMBED)
