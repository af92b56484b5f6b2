# rap_add_example(<name> <cpu or gpu> [argument for the test]...)
function(rap_add_example name backend)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE rapamg::rapamg m)
  if(RAP_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND ${name} ${ARGN})
    set_tests_properties(example.${name} PROPERTIES LABELS "example;${backend}"
      SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
  endif()
endfunction()

rap_add_example(repeated_spgemm cpu)
rap_add_example(galerkin_product cpu)
rap_add_example(time_stepping cpu 8 4)
rap_add_example(own_krylov_loop cpu)
rap_add_example(elasticity cpu)
rap_add_example(saddle_point cpu)

if(TARGET rapamg_mpi)
  add_executable(time_stepping_mpi time_stepping_mpi.c)
  target_link_libraries(time_stepping_mpi PRIVATE rapamg::mpi m)
  if(RAP_BUILD_TESTS)
    include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)
    add_test(NAME example.time_stepping_mpi COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3
      $<TARGET_FILE:time_stepping_mpi> 10 4)
    set_tests_properties(example.time_stepping_mpi PROPERTIES LABELS "example;cpu;mpi" TIMEOUT 600
      ENVIRONMENT "${rap_mpi_environment}")
  endif()
endif()

if(RAP_GPU_VENDOR MATCHES "^(cuda|hip)$")
  rap_add_example(gpu_stream gpu)
  target_link_libraries(gpu_stream PRIVATE rapamg_gpu_runtime)
endif()
