rap_add_test(spgemm SOURCES
  errors.c galerkin.c overlap.c plans.c product.c properties.c row_shapes.c suite.c)
if(RAP_GPU_VENDOR STREQUAL "emulated")
  rap_add_test(waits SOURCES waits.c CPU_ONLY LIBRARIES rapamg_gpu_runtime)
endif()
