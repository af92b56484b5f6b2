# rap_add_fortran_test(<name> <source>)
function(rap_add_fortran_test name source)
  add_executable(fortran_${name} ${source})
  target_link_libraries(fortran_${name} PRIVATE rapamg::fortran)
  add_test(NAME fortran.${name} COMMAND ${ARGN} $<TARGET_FILE:fortran_${name}>)
  set_tests_properties(fortran.${name} PROPERTIES LABELS "fortran;cpu"
    ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

rap_add_fortran_test(example ${PROJECT_SOURCE_DIR}/examples/time_stepping.f90)
rap_add_fortran_test(calls calls.f90)

add_test(NAME fortran.layouts COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layouts.sh
  ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER} ${CMAKE_Fortran_COMPILER} $<TARGET_FILE:rapamg>)
set_tests_properties(fortran.layouts PROPERTIES LABELS "fortran;cpu")

if(TARGET rapamg_mpi)
  find_package(MPI COMPONENTS Fortran QUIET)
endif()
if(TARGET rapamg_mpi AND TARGET MPI::MPI_Fortran)
  include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)
  rap_add_fortran_test(ranks ranks.f90 ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3)
  target_link_libraries(fortran_ranks PRIVATE rapamg::mpi MPI::MPI_Fortran)
  set_tests_properties(fortran.ranks PROPERTIES LABELS "fortran;cpu;mpi" TIMEOUT 600
    ENVIRONMENT "${rap_mpi_environment}")
endif()
