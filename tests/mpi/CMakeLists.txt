if(NOT TARGET rapamg_mpi)
  add_test(NAME mpi COMMAND ${CMAKE_COMMAND} -E echo "skipped: this build has no MPI")
  set_tests_properties(mpi PROPERTIES SKIP_REGULAR_EXPRESSION skipped LABELS mpi)
  return()
endif()

add_executable(test_mpi levels.c main.c matrices.c spread.c team.c twins.c
  ../amg/hard_matrices.c ../amg/matrices.c)
target_link_libraries(test_mpi PRIVATE rap_test_support rapamg::mpi)

include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)

# add_launch(<name> <back end> <ranks> [<variable>=<value>]...) registers mpi.<name>. It runs alone,
# because a rank that waits for another gives its core to any other program for a whole time slice.
function(add_launch name backend ranks)
  add_test(NAME mpi.${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
    ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test_mpi> ${MPIEXEC_POSTFLAGS})
  set_tests_properties(mpi.${name} PROPERTIES LABELS "mpi;${backend}" SKIP_RETURN_CODE 77
    RUN_SERIAL ON TIMEOUT 600
    ENVIRONMENT "${rap_mpi_environment};OMP_NUM_THREADS=1;RAP_TEST_BACKEND=${backend};${ARGN}")
endfunction()

add_launch(cpu cpu 8)
