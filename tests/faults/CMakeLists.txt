find_package(OpenMP REQUIRED COMPONENTS C)
rap_add_test(faults SOURCES allocations.c endurance.c suite.c workload.c LIBRARIES OpenMP::OpenMP_C)
# A program of its own, in which OpenMP starts no thread: ThreadSanitizer cannot follow libgomp.
rap_add_test(threads SOURCES neighbour.c threads.c workload.c LABELS threads
  LIBRARIES rapamg_gpu_runtime)

# For the back ends that record. Only the static library shows the runtime's table.
if(RAP_GPU_VENDOR MATCHES "^(cuda|emulated)$")
  add_executable(test_recordings recordings.c)
  target_include_directories(test_recordings PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_recordings PRIVATE rap_test_support rapamg::rapamg_static)
  add_test(NAME recordings.gpu COMMAND test_recordings)
  set_tests_properties(recordings.gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu
    ENVIRONMENT RAP_TEST_BACKEND=gpu)
endif()
