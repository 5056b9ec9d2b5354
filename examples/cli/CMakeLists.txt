# The foreshape program. CLI11, nlohmann/json and the op adapters are each slow to compile, so each has its own file.
add_executable(foreshape-cli main.cpp cost_report.cpp files.cpp header_command.cpp infer_command.cpp json_report.cpp
                             port_command.cpp request.cpp text_report.cpp)
add_executable(foreshape::foreshape-cli ALIAS foreshape-cli)
target_link_libraries(foreshape-cli PRIVATE foreshape-dev CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(foreshape-cli PROPERTIES OUTPUT_NAME foreshape)

# Without a build type, it is optimised all the same, unless it is only built to be sanitized.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT FORESHAPE_SANITIZE)
  target_compile_options(foreshape-cli PRIVATE -O2)
endif()

# Loading shared libraries takes about as long as inferring a model does. An embedding project does not have the option,
# since its own link options, such as a sanitizer, may rule this out.
if(FORESHAPE_STATIC_CLI AND NOT FORESHAPE_SANITIZE)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static FORESHAPE_CAN_LINK_STATICALLY)
  if(FORESHAPE_CAN_LINK_STATICALLY)
    target_link_options(foreshape-cli PRIVATE -static)
  endif()
endif()

if(FORESHAPE_INSTALL)
  # The headers can be installed without a build.
  install(TARGETS foreshape-cli OPTIONAL)
endif()
