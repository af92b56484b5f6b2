find_package(OpenMP REQUIRED COMPONENTS C)
# The library does not export the dense routine, so the test compiles it again.
rap_add_test(coarsest CPU_ONLY LIBRARIES OpenMP::OpenMP_C LAPACK::LAPACK
  SOURCES test_coarsest.c ${PROJECT_SOURCE_DIR}/src/amg/coarse/pseudo_inverse.c)
target_include_directories(test_coarsest PRIVATE ${PROJECT_SOURCE_DIR}/src)
