add_executable(rapamg_command arguments.c convert.c descriptors.c flags.c help.c inputs.c json.c
  main.c modes.c names.c outputs.c overwrites.c places.c products.c session.c solve.c
  solve_report.c)
set_target_properties(rapamg_command PROPERTIES OUTPUT_NAME rapamg)
target_compile_definitions(rapamg_command PRIVATE _GNU_SOURCE)
target_link_libraries(rapamg_command PRIVATE rapamg::rapamg m)
