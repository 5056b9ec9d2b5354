# Imports models into consumer/ with importer/, having got foreshape in the given WAY. Each way checks how it comes by the
# program. One also builds the importer, and then changes the models and builds again.
cmake_minimum_required(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/steps.cmake")

function(make_model name)
  list(JOIN ARGN "\n" lines)
  file(WRITE "${WORK_DIR}/model.txt" "${lines}")
  run("${MODEL_FROM_TEXT}" "${WORK_DIR}/model.txt" "${WORK_DIR}/importer/${name}.onnx")
endfunction()

function(export_model features weight_rows)
  make_model(model "input pixels: f32[batch,${features}]" "weight w: f32[${weight_rows},10]"
             "head: scores = MatMul(pixels, w)" "output scores")
endfunction()

# CMake cannot write the NULs of a safetensors file.
function(save_checkpoint rows)
  file(WRITE "${WORK_DIR}/save.py" "import json, struct, sys\n"
       "entry = {'dtype': 'U8', 'shape': [${rows}, 4], 'data_offsets': [0, ${rows} * 4]}\n"
       "header = json.dumps({'head.weight': entry}).encode()\n"
       "open(sys.argv[1], 'wb').write(struct.pack('<Q', len(header)) + header + bytes(${rows} * 4))\n")
  run("${PYTHON}" "${WORK_DIR}/save.py" "${WORK_DIR}/importer/shard.safetensors")
endfunction()

file(REMOVE_RECURSE "${WORK_DIR}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/importer" DESTINATION "${WORK_DIR}")
export_model(784 784)
make_model(custom "input x: f32[batch,seq,8]" "y = my.domain.Pool(x)" "output y")
# The length of its output is the one byte of its data file.
make_model(split "input x: f32[1]" "weight byte: u8[1] in size.bin" "size = Cast<to=7>(byte)" "y = Expand(x, size)"
           "output y")
file(WRITE "${WORK_DIR}/importer/size.bin" A)
save_checkpoint(10)
file(WRITE "${WORK_DIR}/importer/index.json" [[{"weight_map": {"head.weight": "shard.safetensors"}}]])

if(WAY STREQUAL "find_package")
  run("${CMAKE_COMMAND}" --install "${BUILD_DIR}" --prefix "${WORK_DIR}/staging")
  file(RENAME "${WORK_DIR}/staging" "${WORK_DIR}/prefix")
  set(settings "-DCMAKE_PREFIX_PATH=${WORK_DIR}/prefix")
elseif(WAY STREQUAL "add_subdirectory")
  set(settings "-DFORESHAPE_LOCATION=${SOURCE_DIR}" "-DFORESHAPE_PROGRAM=${PROGRAM}")
else()
  snapshot_sources("${WORK_DIR}/repository")
  set(settings "-DFORESHAPE_LOCATION=file://${WORK_DIR}/repository")
endif()

run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}/consumer" -B "${WORK_DIR}/consumer" -G "${GENERATOR}"
    "-DCMAKE_CXX_COMPILER=${COMPILER}" -DCMAKE_BUILD_TYPE=None -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DWAY=${WAY}
    "-DIMPORTER=${WORK_DIR}/importer" ${settings})

if(WAY STREQUAL "find_package")
  run("${CMAKE_COMMAND}" --build "${WORK_DIR}/consumer" --target importer-contracts)
  file(SIZE "${WORK_DIR}/consumer/importer/importer-contracts.include/classifier.hpp" fails_if_absent)
  # Without the program the package still loads, and only an import is refused.
  file(REMOVE "${WORK_DIR}/prefix/bin/foreshape")
  run_expecting_failure("foreshape was installed without it" "${CMAKE_COMMAND}" "${WORK_DIR}/consumer")
  return()
elseif(WAY STREQUAL "fetch_content")
  # The program is added on demand. It is dear to build a second time, so its sources are only preprocessed.
  expect_in_command("${WORK_DIR}/consumer" cli/main.cpp -fexceptions)
  file(GLOB sources RELATIVE "${SOURCE_DIR}/examples" "${SOURCE_DIR}/examples/cli/*.cpp")
  foreach(source IN LISTS sources)
    compile_command(command "${WORK_DIR}/consumer" ${source})
    string(REGEX REPLACE " -o .* -c " " -M -MF /dev/null " command "${command}")
    run(sh -c "${command}")
  endforeach()
  return()
endif()

set(build "${CMAKE_COMMAND}" --build "${WORK_DIR}/consumer" --target importer)
run(${build})
run("${CMAKE_CTEST_COMMAND}" --test-dir "${WORK_DIR}/consumer" -R importer --output-on-failure --no-tests=error)

execute_process(COMMAND ${build} OUTPUT_VARIABLE said COMMAND_ERROR_IS_FATAL ANY)
if(said MATCHES "Inferring|Building")
  message(FATAL_ERROR "Nothing changed, and yet:\n${said}")
endif()

set(port "${CMAKE_COMMAND}" --build "${WORK_DIR}/consumer" --target ported-contracts)
set(ported "${WORK_DIR}/consumer/importer/ported-contracts.include/ports/classifier")
run(${port})
file(SIZE "${ported}.safetensors" fails_if_absent)

file(WRITE "${WORK_DIR}/importer/size.bin" B)
run_expecting_failure("the data file has changed" ${build})
file(WRITE "${WORK_DIR}/importer/size.bin" A)

save_checkpoint(11)
run_expecting_failure("the shard has changed" ${build})
save_checkpoint(10)

export_model(1024 1024)
run(${port})
file(READ "${ported}.hpp" header)
if(NOT header MATCHES "1024")
  message(FATAL_ERROR "The model changed, and its port did not:\n${header}")
endif()
run_expecting_failure("input \"pixels\" must be f32.batch.0..64.,1024., but on axis 1, 784 != 1024" ${build})

export_model(784 783)
run_expecting_failure("error: node \"head\": ValueError: MatMul.*784 != 783" ${build})

export_model(784 784)
run(${build})
