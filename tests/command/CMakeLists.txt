rap_add_test(command LIBRARIES rap_test_scratch SOURCES
  hard_inputs.c json.c overwrites.c products.c real_matrices.c refusals.c run.c solve.c suite.c)
add_dependencies(test_command rapamg_command)
