set(RAP_BENCH_PEERS "cusparse;hypre;petsc" CACHE STRING
  "Peers that the benchmark includes, where they are found")

find_package(OpenMP REQUIRED COMPONENTS C)
add_library(rapamg_bench_verify STATIC bench.c calls.c verify.c verify_dense.c)
target_include_directories(rapamg_bench_verify PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rapamg_bench_verify PUBLIC _GNU_SOURCE)
target_link_libraries(rapamg_bench_verify PUBLIC rapamg::rapamg OpenMP::OpenMP_C m)

add_executable(rapamg-bench main.c best.c figures.c libraries.c options.c part_interfaces.c
  part_products.c part_sequence.c part_spmm.c problem.c record.c report_json.c report_table.c
  results.c summary.c timer.c interfaces/calls_from_c.c interfaces/system.c own/own.c
  own/hierarchy.c own/measurement.c own/products.c own/sequence.c own/sides.c own/solver.c
  own/spmm.c own/threads.c)
target_link_libraries(rapamg-bench PRIVATE rapamg_bench_verify rapamg_json)

set(peers "")
function(rap_add_peer name)
  cmake_parse_arguments(peer "" "" "SOURCES;LIBRARIES" ${ARGN})
  string(TOUPPER ${name} macro)
  target_compile_definitions(rapamg-bench PRIVATE BENCH_WITH_${macro})
  target_sources(rapamg-bench PRIVATE ${peer_SOURCES})
  target_link_libraries(rapamg-bench PRIVATE ${peer_LIBRARIES})
  set(peers ${peers} ${name} PARENT_SCOPE)
endfunction()

if(RAP_GPU_VENDOR STREQUAL "cuda")
  find_package(CUDAToolkit REQUIRED)
  target_sources(rapamg-bench PRIVATE cuda/pool.c)
  target_link_libraries(rapamg-bench PRIVATE rapamg_gpu_runtime)
endif()

if("cusparse" IN_LIST RAP_BENCH_PEERS AND RAP_GPU_VENDOR STREQUAL "cuda" AND TARGET CUDA::cusparse)
  rap_add_peer(cusparse SOURCES cuda/library.c cuda/peer.c cuda/products.c cuda/spgemm.c cuda/spmm.c
    LIBRARIES CUDA::cusparse)
  # Newer releases deprecate SpGEMMreuse, and may drop it.
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_LIBRARIES CUDA::cusparse)
  check_symbol_exists(cusparseSpGEMMreuse_compute cusparse.h RAP_HAVE_SPGEMM_REUSE)
  unset(CMAKE_REQUIRED_LIBRARIES)
  target_compile_definitions(rapamg-bench PRIVATE DISABLE_CUSPARSE_DEPRECATED)
  if(RAP_HAVE_SPGEMM_REUSE)
    rap_add_peer(spgemm_reuse SOURCES cuda/spgemm_reuse.c)
  endif()
endif()

if("hypre" IN_LIST RAP_BENCH_PEERS)
  include(hypre/Hypre.cmake)
  if(TARGET rapamg_hypre_bridge)
    if(RAP_HYPRE_CONFIG MATCHES "HYPRE_USING_CUDA " AND NOT RAP_GPU_VENDOR STREQUAL "cuda")
      message(FATAL_ERROR "${RAP_HYPRE_LIBRARY} is built for CUDA, which needs -DRAP_GPU=cuda")
    endif()
    rap_add_peer(hypre SOURCES hypre/hierarchy.c hypre/jobs.c hypre/peer.c hypre/sequence.c
      hypre/settings.c resident.c LIBRARIES rapamg_hypre_bridge)
  endif()
endif()

# A hypre without MPI has stand-ins for MPI's names, which cannot meet the real ones.
set(uses_mpi FALSE)
if("hypre" IN_LIST peers)
  if(NOT RAP_HYPRE_CONFIG MATCHES "HYPRE_SEQUENTIAL ")
    set(uses_mpi TRUE)
  endif()
elseif(TARGET rapamg_mpi)
  set(uses_mpi TRUE)
endif()
if(uses_mpi)
  find_package(MPI REQUIRED COMPONENTS C)
  target_compile_definitions(rapamg-bench PRIVATE BENCH_WITH_MPI)
  target_sources(rapamg-bench PRIVATE team/mpi.c)
  target_link_libraries(rapamg-bench PRIVATE MPI::MPI_C)
else()
  target_sources(rapamg-bench PRIVATE team/alone.c)
endif()

if(uses_mpi AND TARGET rapamg_mpi)
  include(team/Slab.cmake)
  rap_add_peer(ranks SOURCES own/ranks.c own/distributed_error.c
    LIBRARIES rapamg_mpi rapamg_bench_slab)
endif()

if("petsc" IN_LIST RAP_BENCH_PEERS)
  include(${PROJECT_SOURCE_DIR}/integrations/petsc/Petsc.cmake)
  if(TARGET rapamg_petsc_dependency)
    rap_add_peer(petsc SOURCES petsc.c petsc_session.c LIBRARIES rapamg_petsc_dependency)
    if(RAP_BUILD_PETSC)
      rap_add_peer(plugin SOURCES interfaces/plugin.c LIBRARIES ${CMAKE_DL_LIBS})
      add_dependencies(rapamg-bench rapamg_petsc)
    endif()
  endif()
endif()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER AND NOT RAP_SANITIZE)
  enable_language(Fortran)
  include(${PROJECT_SOURCE_DIR}/cmake/rapamgFortran.cmake)
  rapamg_add_fortran(${PROJECT_SOURCE_DIR}/fortran/rapamg.f90)
  add_library(rapamg_bench_fortran STATIC interfaces/step.f90)
  target_link_libraries(rapamg_bench_fortran PRIVATE rapamg::fortran)
  rap_add_peer(fortran LIBRARIES rapamg_bench_fortran)
  set_target_properties(rapamg-bench PROPERTIES LINKER_LANGUAGE C)
endif()
message(STATUS "rapamg-bench peers: ${peers}")

if(RAP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
