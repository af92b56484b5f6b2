rap_add_test(command LIBRARIES rap_test_scratch rapamg_json SOURCES
  hard_inputs.c json.c json_writing.c overwrites.c products.c real_matrices.c refusals.c run.c
  solve.c suite.c)
add_dependencies(test_command rapamg_command)
