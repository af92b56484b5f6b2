# A sanitized library cannot be linked by an ordinary program, and the emulator is never installed.
if(NOT RAP_INSTALL OR RAP_SANITIZE OR RAP_GPU_VENDOR STREQUAL "emulated")
  return()
endif()

set(cases find_package pkg_config version deb tarball fetch_content headers symbols without_gpu
  without_jansson without_mpi fortran)
set(environment CC=${CMAKE_C_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR})
if(TARGET rapamg_mpi)
  include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)
  list(APPEND cases mpi_find_package mpi_pkg_config mpi_fortran)
  list(APPEND environment MPICC=${MPI_C_COMPILER} MPIEXEC=${MPIEXEC_EXECUTABLE}
    ${rap_mpi_environment})
endif()

foreach(case IN LISTS cases)
  add_test(NAME install.${case} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case}
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
  # Installing and packing write to the build folder.
  set_tests_properties(install.${case} PROPERTIES LABELS "cpu;install" SKIP_RETURN_CODE 77
    ENVIRONMENT "${environment}" RESOURCE_LOCK install)
endforeach()
