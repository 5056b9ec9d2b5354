# The foreshape program. CLI11, nlohmann/json and the op adapters are each slow to compile, so each has its own file.
add_executable(foreshape-cli main.cpp header_command.cpp infer_command.cpp json_report.cpp request.cpp text_report.cpp)
add_executable(foreshape::foreshape-cli ALIAS foreshape-cli)
target_link_libraries(foreshape-cli PRIVATE foreshape-dev CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(foreshape-cli PROPERTIES OUTPUT_NAME foreshape)

# Without a build type, inference is optimised all the same.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set_source_files_properties(infer_command.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

if(FORESHAPE_INSTALL)
  install(TARGETS foreshape-cli EXPORT foreshape-targets)
endif()
