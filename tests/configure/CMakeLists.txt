# Each case configures the project afresh, so a sanitized build would only repeat them.
if(RAP_SANITIZE)
  return()
endif()

foreach(case old_nvidia_card mixed_nvidia_cards unknown_amd_card amd_defaults rocm_headers petsc_mpi
    lapack_integers)
  add_test(NAME configure.${case}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case} ${PROJECT_SOURCE_DIR})
  set_tests_properties(configure.${case} PROPERTIES LABELS "cpu;configure" SKIP_RETURN_CODE 77
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
