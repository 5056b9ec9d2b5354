# The cost of each model example, within the compilers' default limits. The expected counts follow from the
# architectures. All is in static_asserts, and the files are apart since together they take g++ several gigabytes.
foreshape_find_files(sources *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME "cost_models/${name}"
           COMMAND ${FORESHAPE_COMPILE_COMMAND} "-I${PROJECT_SOURCE_DIR}/examples" -fsyntax-only "${source}")
endforeach()
