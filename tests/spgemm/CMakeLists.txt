rap_add_test(spgemm SOURCES
  blocks.c errors.c galerkin.c hubs.c overlap.c plans.c product.c properties.c row_shapes.c
  schedules.c suite.c)
# The kernels for narrower instruction sets, whatever this machine has.
foreach(hidden AVX512F AVX2)
  add_test(NAME spgemm.cpu_without_${hidden} COMMAND test_spgemm)
  set(environment RAP_TEST_BACKEND=cpu OMP_WAIT_POLICY=passive CK_RUN_CASE=schedule
    GLIBC_TUNABLES=glibc.cpu.hwcaps=-${hidden})
  set_tests_properties(spgemm.cpu_without_${hidden} PROPERTIES LABELS cpu ENVIRONMENT "${environment}")
endforeach()
if(RAP_GPU_VENDOR STREQUAL "emulated")
  rap_add_test(waits SOURCES waits.c CPU_ONLY LIBRARIES rapamg_gpu_runtime)
endif()
