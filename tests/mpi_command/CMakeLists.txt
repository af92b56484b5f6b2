if(NOT TARGET rapamg_mpi_command)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)

rap_add_test(mpi_command LABELS mpi LIBRARIES rap_test_scratch rap_test_coupled rapamg_json SOURCES
  failures.c launch.c results.c ../command/coupled_files.c ../command/json.c ../command/run.c)
# In bin, where the tests find the commands.
add_library(faulty_mpi MODULE preload.c ../mpi/faulty_mpi.c)
target_include_directories(faulty_mpi PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(faulty_mpi PRIVATE MPI::MPI_C)
set_target_properties(faulty_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(test_mpi_command faulty_mpi rapamg_command rapamg_mpi_command)
target_compile_definitions(test_mpi_command PRIVATE RAP_TEST_MPIEXEC="${MPIEXEC_EXECUTABLE}")

add_executable(test_problem_rows problem_rows.c)
target_link_libraries(test_problem_rows PRIVATE rapamg::mpi)
add_test(NAME mpi.problem_rows COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
  ${MPIEXEC_PREFLAGS} $<TARGET_FILE:test_problem_rows> ${MPIEXEC_POSTFLAGS})
set_tests_properties(mpi.problem_rows PROPERTIES LABELS "mpi;cpu")

set(launches mpi_command.cpu mpi_command.gpu mpi.problem_rows)
set_property(TEST ${launches} APPEND PROPERTY ENVIRONMENT ${rap_mpi_environment} OMP_NUM_THREADS=1)
set_tests_properties(${launches} PROPERTIES RUN_SERIAL ON TIMEOUT 600)
