# The target rapamg_bench_slab, which gives hypre's ranks and rapamg's their rows. Find MPI first.
include_guard(GLOBAL)

add_library(rapamg_bench_slab STATIC ${CMAKE_CURRENT_LIST_DIR}/slab.c)
target_include_directories(rapamg_bench_slab
  PRIVATE ${CMAKE_CURRENT_LIST_DIR}/.. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(rapamg_bench_slab PUBLIC MPI::MPI_C)
