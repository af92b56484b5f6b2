# Finds LAPACK, and refuses one with 64-bit integers (ILP64). Such a build can have the same symbols
# as the usual one, so only running it tells them apart.
find_package(LAPACK REQUIRED)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "rapamg: LAPACK cannot be run here, and is taken to have 32-bit integers")
  return()
endif()

try_run(RAP_LAPACK_PROBE_STATUS RAP_LAPACK_PROBE_BUILT
  ${PROJECT_BINARY_DIR}/lapack_probe ${CMAKE_CURRENT_LIST_DIR}/lapack_probe.c
  LINK_LIBRARIES LAPACK::LAPACK
  COMPILE_OUTPUT_VARIABLE lapack_build_log RUN_OUTPUT_VARIABLE lapack_run_log)
if(lapack_run_log MATCHES "64-bit integers")
  message(FATAL_ERROR "This LAPACK has 64-bit integers (ILP64): ${LAPACK_LIBRARIES}. rapamg needs "
    "32-bit ones (LP64). Choose another with BLA_VENDOR or LAPACK_LIBRARIES, in a new build folder.")
elseif(NOT RAP_LAPACK_PROBE_BUILT OR NOT RAP_LAPACK_PROBE_STATUS EQUAL 0)
  message(FATAL_ERROR "A program cannot call this LAPACK: ${LAPACK_LIBRARIES}\n"
    "${lapack_build_log}${lapack_run_log}")
endif()
