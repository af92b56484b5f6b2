# Debian's own Python has its packages, whichever other comes first on the path.
find_program(RAP_PYTHON python3 HINTS /usr/bin REQUIRED)
include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)
set(pytest ${RAP_PYTHON} -B -m pytest -q -p no:cacheprovider)

add_test(NAME python.cpu COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python.cpu PROPERTIES LABELS "python;cpu"
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")
if(TARGET rapamg_mpi)
  add_test(NAME python.mpi COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
    ${RAP_PYTHON} -B -m mpi4py ${CMAKE_CURRENT_SOURCE_DIR}/across_ranks.py)
  set_tests_properties(python.mpi PROPERTIES LABELS "python;cpu;mpi" TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;${rap_mpi_environment}")
endif()
