rap_add_test(bench_verify SOURCES test_verify.c LABELS bench LIBRARIES rapamg_bench_verify)

include(../hypre/MpiEnvironment.cmake)
set(mpiexec "")
if(uses_mpi)
  set(mpiexec ${MPIEXEC_EXECUTABLE})
endif()
if("hypre" IN_LIST peers)
  rap_add_test(bench_hypre CPU_ONLY SOURCES test_hypre.c ../hypre/settings.c LABELS bench
    LIBRARIES rapamg_bench_verify rapamg_hypre_bridge)
  set_property(TEST bench_hypre.cpu APPEND PROPERTY ENVIRONMENT ${rap_mpi_environment})
endif()

# The cases that need Python, or one of its packages, are skipped without it.
find_program(RAP_PYTHON python3 HINTS /usr/bin)
set(python_environment RAP_PYTHON=${RAP_PYTHON} PYTHONDONTWRITEBYTECODE=1)
if(RAP_BUILD_PYTHON)
  list(APPEND python_environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
list(JOIN peers " " peer_names)
foreach(case results best amgcl coupled unsolved sequence ranks own_ranks refusals generators corpus
    interfaces python)
  add_test(NAME bench.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${case}
    $<TARGET_FILE:rapamg-bench> "${peer_names}" "${mpiexec}")
  set_tests_properties(bench.${case} PROPERTIES LABELS bench SKIP_RETURN_CODE 77
    ENVIRONMENT "${rap_mpi_environment};${python_environment}")
endforeach()
