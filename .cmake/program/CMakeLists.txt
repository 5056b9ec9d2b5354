# The foreshape program for a project that embeds the library. foreshape_import_onnx adds this folder on first use.

find_package(CLI11 CONFIG QUIET)
find_package(nlohmann_json CONFIG QUIET)
find_path(FORESHAPE_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp)
if(NOT (TARGET CLI11::CLI11 AND TARGET nlohmann_json::nlohmann_json AND FORESHAPE_PROTOZERO_INCLUDE_DIR))
  message(FATAL_ERROR "foreshape_import_onnx builds the foreshape program, which needs CLI11, nlohmann/json and "
                      "protozero (on Debian: libcli11-dev nlohmann-json3-dev libprotozero-dev). "
                      "Install them, or set FORESHAPE_PROGRAM to a program that is built already.")
endif()

# The program needs exceptions and RTTI, and is no place for the embedding project's warnings.
add_library(foreshape-dev INTERFACE)
target_link_libraries(foreshape-dev INTERFACE foreshape::foreshape)
target_include_directories(foreshape-dev SYSTEM INTERFACE "${FORESHAPE_PROTOZERO_INCLUDE_DIR}")
target_compile_options(foreshape-dev INTERFACE -fexceptions -frtti -w)

set(FORESHAPE_INSTALL OFF)
add_subdirectory(../../examples/cli cli)
