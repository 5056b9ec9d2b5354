# A folder of the consumer that imports a model. The test copies it, and writes the models there.

add_executable(importer main.cpp)
target_link_libraries(importer PRIVATE foreshape::foreshape)
foreshape_import_onnx(importer model.onnx NAME classifier DIMS batch=0..64)

# A library hands the header on to what links it.
add_library(models INTERFACE)
foreshape_import_onnx(models model.onnx NAME fixed::classifier DIMS batch=1)
target_link_libraries(importer PRIVATE models)

# A model that the build makes, with an op of its own, for a target that goes by an alias.
add_custom_command(OUTPUT made.onnx COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/custom.onnx" made.onnx
                   VERBATIM)
add_library(importer::models ALIAS models)
foreshape_import_onnx(importer::models made.onnx NAME pooled OPS "my.domain::Pool=f32[b,t,d] -> f32[b,d]")

foreshape_import_onnx(importer split.onnx NAME split)
foreshape_import_safetensors(importer index.json NAME saved)

# Only the files are made here, since tests/port compiles ports.
add_library(ported INTERFACE)
foreshape_port_onnx(ported model.onnx NAME ports::classifier)

add_test(NAME importer COMMAND importer)
