rap_add_test(core LIBRARIES OpenMP::OpenMP_C SOURCES
  assembly.c context.c dense.c forks.c matrix.c overlap.c pages.c spmm.c spmm_errors.c structs.c
  suite.c)
# Sanitizers hold memory of their own.
string(COMPARE NOTEQUAL "${RAP_SANITIZE}" "" is_sanitized)
target_compile_definitions(test_core PRIVATE RAP_TEST_SANITIZED=${is_sanitized})
