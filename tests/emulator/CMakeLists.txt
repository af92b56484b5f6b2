if(RAP_GPU_VENDOR STREQUAL "emulated")
  rap_add_test(emulator SOURCES test_emulator.c planted_kernels.cpp CPU_ONLY
    LIBRARIES rapamg_gpu_runtime)
  target_include_directories(test_emulator PRIVATE ${PROJECT_SOURCE_DIR}/src)
  rap_add_test(pools SOURCES test_pools.c CPU_ONLY LIBRARIES rapamg_gpu_runtime)
  rap_add_test(devices SOURCES test_devices.c CPU_ONLY LIBRARIES rapamg_gpu_runtime)
endif()
