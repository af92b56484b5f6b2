# The library does not need Jansson, so its absence is an error only if a program was asked for.
if(NOT RAP_BUILD_COMMAND AND RAP_BUILD_TESTS)
  message(FATAL_ERROR "The tests run the command, so they need RAP_BUILD_COMMAND to be auto or ON")
elseif(NOT RAP_BUILD_COMMAND AND NOT RAP_BUILD_BENCH)
  return()
endif()

find_package(Jansson 2.11 QUIET MODULE)
if(NOT TARGET rapamg_jansson)
  set(needed "Jansson 2.11 or later (libjansson-dev)")
  if(RAP_BUILD_TESTS OR RAP_BUILD_BENCH OR NOT RAP_BUILD_COMMAND STREQUAL "auto")
    message(FATAL_ERROR "The command, the benchmark and the tests need ${needed}")
  elseif(PROJECT_IS_TOP_LEVEL)
    message(WARNING "The rapamg command is left out: it needs ${needed}")
  else()
    message(STATUS "The rapamg command is left out: it needs ${needed}")
  endif()
  return()
endif()

add_library(rapamg_json STATIC json/json_values.c)
target_include_directories(rapamg_json PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/json)
target_link_libraries(rapamg_json PUBLIC rapamg_jansson m)

if(NOT RAP_BUILD_COMMAND)
  return()
endif()

# The two programs share all but what program.h and ranks.h declare.
add_library(rapamg_command_objects OBJECT arguments.c commands.c context.c convert.c descriptors.c
  flags.c help.c inputs.c main.c kinds.c modes.c names.c operands.c outputs.c overwrites.c places.c products.c
  session.c solve.c solve_report.c traffic.c)
target_compile_definitions(rapamg_command_objects PUBLIC _GNU_SOURCE)
target_include_directories(rapamg_command_objects PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rapamg_command_objects PUBLIC rapamg::rapamg rapamg_json m)

add_executable(rapamg_command one_rank.c program.c)
set_target_properties(rapamg_command PROPERTIES OUTPUT_NAME rapamg)
target_link_libraries(rapamg_command PRIVATE rapamg_command_objects)

if(TARGET rapamg_mpi)
  add_executable(rapamg_mpi_command mpi/calls.c mpi/dense.c mpi/pieces.c mpi/program.c mpi/ranks.c
    mpi/sparse.c)
  set_target_properties(rapamg_mpi_command PROPERTIES OUTPUT_NAME rapamg-mpi)
  target_link_libraries(rapamg_mpi_command PRIVATE rapamg_command_objects rapamg::mpi)
endif()
