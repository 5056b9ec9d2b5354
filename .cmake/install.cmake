set(FORESHAPE_INSTALL_CMAKEDIR "${CMAKE_INSTALL_DATADIR}/cmake/foreshape")

install(DIRECTORY include/foreshape TYPE INCLUDE)
install(TARGETS foreshape foreshape-pch EXPORT foreshape-targets)
install(EXPORT foreshape-targets NAMESPACE foreshape:: DESTINATION "${FORESHAPE_INSTALL_CMAKEDIR}")

# Relative, so that the installed tree can be moved.
file(RELATIVE_PATH program_from_package "${CMAKE_INSTALL_FULL_DATADIR}/cmake/foreshape"
     "${CMAKE_INSTALL_FULL_BINDIR}/foreshape${CMAKE_EXECUTABLE_SUFFIX}")

# They go to a folder of their own, so that find_package does not take the build folder for an installation.
foreach(name foreshape-config foreshape-config-version)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/${name}.cmake" "to-install/${name}.cmake" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/to-install/${name}.cmake" DESTINATION "${FORESHAPE_INSTALL_CMAKEDIR}")
endforeach()
foreach(name components import module weights)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/${name}.cmake" DESTINATION "${FORESHAPE_INSTALL_CMAKEDIR}")
endforeach()
