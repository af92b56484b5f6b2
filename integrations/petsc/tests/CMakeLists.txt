# The programs are plain PETSc, and neither includes nor links rapamg.
add_custom_target(petsc_programs)
add_library(petsc_support STATIC support.c)
target_compile_definitions(petsc_support PUBLIC _GNU_SOURCE)
target_link_libraries(petsc_support PUBLIC rapamg_petsc_dependency m)
foreach(program applications beam coupled fields growing_step hanging_nodes layers newton steps
    tolerances)
  add_executable(petsc_${program} ${program}.c)
  target_link_libraries(petsc_${program} PRIVATE petsc_support)
  add_dependencies(petsc_${program} rapamg_petsc)
  add_dependencies(petsc_programs petsc_${program})
  if(RAP_GPU_VENDOR STREQUAL "emulated")
    # The emulator's thread-local storage must be there from the start, so dlopen cannot bring it.
    target_link_options(petsc_${program} PRIVATE LINKER:--no-as-needed)
    target_link_libraries(petsc_${program} PRIVATE rapamg_emulator)
  endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/bench/hypre/MpiEnvironment.cmake)
# Open MPI 5 has other names for two of those settings.
list(APPEND rap_mpi_environment PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  PRTE_MCA_hwloc_default_binding_policy=none)

find_file(petsc_configuration petscconf.h PATHS ${RAP_PETSC_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
set(cases one_rank two_ranks options refusals reuse subsets lagging near_nullspace recovery
  subdomain_recovery lagged_recovery growing_step formats hints fields applications tolerances
  coarse_lag reductions failed_solves barriers moving_barriers scaled_columns scaled_rows
  hanging_nodes coupled structures gpu changes_on_gpu own_stream_on_gpu other_stream_on_gpu
  arrays_on_gpu cpu_for_arrays_on_gpu)
if(RAP_MPI)
  list(APPEND cases parallel parallel_reuse parallel_subsets parallel_near_nullspace parallel_failures
    parallel_nesting parallel_formats parallel_hints parallel_fields parallel_applications
    parallel_tolerances parallel_barriers parallel_moving_barriers parallel_scaled_columns
    parallel_scaled_rows parallel_hanging_nodes parallel_coupled parallel_structures parallel_gpu
    parallel_changes_on_gpu parallel_idle_ranks_on_gpu parallel_arrays_on_gpu)
else()
  list(APPEND cases parallel_refusal)
endif()
foreach(case IN LISTS cases)
  add_test(NAME petsc.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${case}
    $<TARGET_FILE:rapamg_petsc> $<TARGET_FILE_DIR:petsc_newton> ${RAP_PETSC_MPIEXEC}
    ${petsc_configuration})
  set_tests_properties(petsc.${case} PROPERTIES LABELS petsc SKIP_RETURN_CODE 77 TIMEOUT 600
    ENVIRONMENT "${rap_mpi_environment}")
endforeach()
