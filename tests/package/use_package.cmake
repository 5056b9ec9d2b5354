# Configures consumer/, which gets foreshape in the given WAY on a machine that seems to have no other package, and then
# with stand-ins for them. It is built for the installed package only: import_model.cmake builds an embedded one.
cmake_minimum_required(VERSION 3.22)

include("${CMAKE_CURRENT_LIST_DIR}/steps.cmake")

# Every search for a package, header or library is confined to the prefix, which holds foreshape at most.
set(prefix "${WORK_DIR}/prefix")
function(configure source build)
  run("${CMAKE_COMMAND}" -S "${source}" -B "${build}" -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
      "-DCMAKE_FIND_ROOT_PATH=${prefix}" -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY
      -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
      -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --no-warn-unused-cli ${ARGN})
endfunction()

file(REMOVE_RECURSE "${WORK_DIR}")

if(WAY STREQUAL "find_package")
  configure("${SOURCE_DIR}" "${WORK_DIR}/foreshape" -DBUILD_TESTING=OFF)
  # Moving the installed tree shows that it holds no absolute path.
  run("${CMAKE_COMMAND}" --install "${WORK_DIR}/foreshape" --prefix "${WORK_DIR}/staging")
  file(RENAME "${WORK_DIR}/staging" "${prefix}")
  set(location "-DCMAKE_PREFIX_PATH=${prefix}")
elseif(WAY STREQUAL "add_subdirectory")
  set(location "-DFORESHAPE_LOCATION=${SOURCE_DIR}")
else()
  set(repository "${WORK_DIR}/repository")
  snapshot_sources("${repository}")
  set(location "-DFORESHAPE_LOCATION=file://${repository}")
endif()

set(build "${WORK_DIR}/consumer")
configure("${CMAKE_CURRENT_LIST_DIR}/consumer" "${build}" -DWAY=${WAY} "${location}")
if(WAY STREQUAL "find_package")
  run("${CMAKE_COMMAND}" --build "${build}")
  run("${CMAKE_CTEST_COMMAND}" --test-dir "${build}" --output-on-failure --no-tests=error)
  configure("${CMAKE_CURRENT_LIST_DIR}/requests" "${WORK_DIR}/requests" "${location}")
else()
  expect_in_command("${build}" main.cpp "/include " "-std=[a-z]+[+][+]20")
endif()

# A component that lacks a package is an error once it is linked.
run_expecting_failure("missing-protozero-install-it-or-set-FORESHAPE_PROTOZERO_DIR"
                      "${CMAKE_COMMAND}" "${build}" -DLINKS_COMPONENTS=ON)

foreach(file boost/include/boost/hana.hpp xsimd/include/xsimd/xsimd.hpp eigen/include/eigen3/Eigen/Core
             protozero/include/protozero/pbf_reader.hpp torch/include/ATen/ATen.h
             torch/include/torch/csrc/api/include/torch/torch.h torch/lib/libtorch_cpu.so torch/lib/libc10.so
             runtime/include/onnxruntime/onnxruntime_cxx_api.h runtime/lib/libonnxruntime.so)
  file(WRITE "${prefix}/${file}" "")
endforeach()
file(MAKE_DIRECTORY "${prefix}/torch/share/cmake")
configure("${CMAKE_CURRENT_LIST_DIR}/consumer" "${build}" "-DBoost_ROOT=${prefix}/boost"
          "-DFORESHAPE_XSIMD_DIR=${prefix}/xsimd" "-DFORESHAPE_EIGEN_DIR=${prefix}/eigen"
          "-DFORESHAPE_PROTOZERO_DIR=${prefix}/protozero" "-DFORESHAPE_ONNXRUNTIME_DIR=${prefix}/runtime"
          "-DCMAKE_PREFIX_PATH=${prefix}/torch/share/cmake")
expect_in_command("${build}" cpu.cpp boost/include xsimd/include)
expect_in_command("${build}" eigen.cpp boost/include xsimd/include include/eigen3)
expect_in_command("${build}" torch.cpp boost/include "torch/include " csrc/api/include)
expect_in_command("${build}" onnxruntime.cpp boost/include runtime/include/onnxruntime)
expect_in_command("${build}" safetensors.cpp boost/include -DOWN_JSON)
expect_in_command("${build}" onnx.cpp protozero/include)

# Without the program's packages a model cannot be imported, and the message says what to do.
file(COPY "${CMAKE_CURRENT_LIST_DIR}/importer" DESTINATION "${WORK_DIR}")
run_expecting_failure("CLI11, nlohmann/json and protozero.*set FORESHAPE_PROGRAM"
                      "${CMAKE_COMMAND}" "${build}" -DLINKS_COMPONENTS=OFF "-DIMPORTER=${WORK_DIR}/importer")
