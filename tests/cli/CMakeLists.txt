add_executable(model-from-text model_from_text.cpp)
target_link_libraries(model-from-text PRIVATE foreshape-dev)
target_include_directories(model-from-text PRIVATE "${PROJECT_SOURCE_DIR}/tests")

add_test(NAME tests/cli/public_names COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/public_names_test.py"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")

if(TARGET foreshape-cli)
  add_test(NAME tests/cli COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/infer_test.py"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  add_test(NAME tests/cli/header COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/header_test.py"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  add_test(NAME tests/cli/checkpoint COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/checkpoint_test.py"
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  add_test(NAME tests/cli/outputs COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/outputs_test.py")
  set(environment "FORESHAPE=$<TARGET_FILE:foreshape-cli>" "MODEL_FROM_TEXT=$<TARGET_FILE:model-from-text>"
                  "CXX=${CMAKE_CXX_COMPILER}" "VERSION=${PROJECT_VERSION}" "SANITIZERS=${FORESHAPE_SANITIZE}")
  set_tests_properties(tests/cli tests/cli/header tests/cli/checkpoint tests/cli/outputs
                       PROPERTIES ENVIRONMENT "${environment}")
endif()
