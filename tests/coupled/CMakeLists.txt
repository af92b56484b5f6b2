# Other suites use these too.
add_library(rap_test_coupled STATIC direct.c edges.c flows.c problem.c reservoirs.c)
target_link_libraries(rap_test_coupled PUBLIC rap_test_support)

rap_add_test(coupled LIBRARIES rap_test_coupled SOURCES
  contracts.c curls.c pressures.c saddle_points.c suite.c ../amg/cycle_checks.c ../amg/matrices.c)
