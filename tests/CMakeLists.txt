# rap_add_test(<name> SOURCES <file>... [CPU_ONLY] [LABELS <label>...] [LIBRARIES <target>...])
#
# Builds the Check program bin/test_<name> and registers it as <name>.cpu and <name>.gpu, each with
# its back end as a label. Tests with the label `large` run only under `ctest -C large`.
function(rap_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CPU_ONLY" "" "SOURCES;LABELS;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE rap_test_support ${arg_LIBRARIES})
  # So that bin and lib can be copied to another machine.
  set_target_properties(test_${name} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

  set(backends cpu)
  if(NOT arg_CPU_ONLY)
    list(APPEND backends gpu)
  endif()
  set(configurations "")
  if("large" IN_LIST arg_LABELS)
    set(configurations CONFIGURATIONS large)
  endif()
  # Some tests use more threads than there are cores, where spinning is slow.
  set(environment OMP_WAIT_POLICY=passive)
  if(RAP_GPU_VENDOR STREQUAL "emulated")
    list(APPEND environment RAP_TEST_SMALL=1)
  endif()

  foreach(backend IN LISTS backends)
    add_test(NAME ${name}.${backend} COMMAND test_${name} ${configurations})
    set_tests_properties(${name}.${backend} PROPERTIES SKIP_RETURN_CODE 77
      LABELS "${backend};${arg_LABELS}" ENVIRONMENT "RAP_TEST_BACKEND=${backend};${environment}")
  endforeach()
endfunction()

add_subdirectory(support)
foreach(folder core spgemm amg coupled coarsest parts faults large io command hypre mpi
    mpi_command install configure manual releases emulator fuzz)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
