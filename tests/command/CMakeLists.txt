rap_add_test(command LIBRARIES rap_test_scratch rap_test_coupled rapamg_json SOURCES
  coupled.c coupled_files.c hard_inputs.c json.c json_writing.c overwrites.c products.c
  real_matrices.c refusals.c run.c solve.c suite.c)
add_dependencies(test_command rapamg_command)
