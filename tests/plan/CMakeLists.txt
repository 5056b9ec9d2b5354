foreshape_add_test_folder(plan)
target_sources(tests-plan PRIVATE echo.cpp)
