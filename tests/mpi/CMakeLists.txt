if(NOT TARGET rapamg_mpi)
  add_test(NAME mpi COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no MPI")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION skipped LABELS mpi)
  return()
endif()

add_executable(test_mpi allocations.c coarsening.c contrasts.c coupled.c distributed.c errors.c faults.c
  faulty_mpi.c guesses.c inputs.c levels.c main.c matrices.c products.c solves.c systems.c team.c
  threads.c transports.c twins.c uses.c ../amg/contrast_matrices.c ../amg/hard_matrices.c
  ../amg/element_matrices.c ../amg/matrices.c ../amg/supports.c ../amg/system_matrices.c
  ../amg/variety.c)
target_link_libraries(test_mpi PRIVATE rap_test_coupled rapamg::mpi OpenMP::OpenMP_C)

include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)

# add_launch(<name> <back end> <ranks> [<variable>=<value>]...) registers mpi.<name>. It runs alone,
# because a rank that waits for another gives its core to any other program for a whole time slice.
function(add_launch name backend ranks)
  add_test(NAME mpi.${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test_mpi> ${MPIEXEC_POSTFLAGS})
  set_tests_properties(mpi.${name} PROPERTIES LABELS "mpi;${backend}" SKIP_RETURN_CODE 77
    RUN_SERIAL ON TIMEOUT 900
    ENVIRONMENT "${rap_mpi_environment};OMP_NUM_THREADS=1;RAP_TEST_BACKEND=${backend};${ARGN}")
endfunction()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${MPI_C_INCLUDE_DIRS})
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(OPEN_MPI mpi.h RAP_MPI_IS_OPEN_MPI)

if(NOT RAP_MPI_IS_OPEN_MPI)
  # A waiting rank of MPICH keeps its core, so there must be one for each.
  set(on_this_machine HYDRA_IFACE=lo UCX_TLS=self,sm)
  add_launch(cpu cpu 2 RAP_TEST_SMALL=1 ${on_this_machine})
  add_launch(gpu gpu 2 RAP_TEST_SMALL=1 ${on_this_machine})
  return()
endif()

if(RAP_SANITIZE)
  add_launch(gpu gpu 2 RAP_TEST_SMALL=1)
  add_launch(cpu cpu 3 RAP_TEST_SMALL=1)
else()
  add_launch(gpu gpu 3 RAP_TEST_SMALL=1)
  add_launch(cpu cpu 8)
  add_launch(tcp cpu 4 RAP_TEST_SMALL=1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo)
endif()
