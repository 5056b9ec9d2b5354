# A folder of the consumer that imports a model. The test copies it, and writes model.onnx there.

add_executable(importer main.cpp)
target_link_libraries(importer PRIVATE foreshape::foreshape)
foreshape_import_onnx(importer model.onnx NAME classifier DIMS batch=0..64)

# A library hands the header on to what links it.
add_library(models INTERFACE)
foreshape_import_onnx(models model.onnx NAME fixed::classifier DIMS batch=1)
target_link_libraries(importer PRIVATE models)

add_test(NAME importer COMMAND importer)
