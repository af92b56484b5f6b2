# Finds hypre, first under HYPRE_ROOT, and builds the bridge to it. Defines the target
# rapamg_hypre_bridge if there is one, and RAP_HYPRE_CONFIG, the features that it was built with.
include_guard(GLOBAL)

find_path(RAP_HYPRE_INCLUDE_DIR _hypre_parcsr_ls.h HINTS ${HYPRE_ROOT}
  PATH_SUFFIXES include include/hypre hypre)
find_library(RAP_HYPRE_LIBRARY HYPRE HINTS ${HYPRE_ROOT} PATH_SUFFIXES lib lib64)
if(NOT RAP_HYPRE_INCLUDE_DIR OR NOT RAP_HYPRE_LIBRARY)
  return()
endif()
file(STRINGS ${RAP_HYPRE_INCLUDE_DIR}/HYPRE_config.h config REGEX "^#define HYPRE_")
set(RAP_HYPRE_CONFIG "${config}" CACHE INTERNAL "")

set(hypre_dependencies m)
if(NOT config MATCHES "HYPRE_SEQUENTIAL ")
  find_package(MPI COMPONENTS C)
  if(NOT MPI_C_FOUND)
    return()
  endif()
  list(APPEND hypre_dependencies MPI::MPI_C)
endif()
if(config MATCHES "HYPRE_USING_OPENMP ")
  find_package(OpenMP REQUIRED COMPONENTS C)
  list(APPEND hypre_dependencies OpenMP::OpenMP_C)
endif()
if(config MATCHES "HYPRE_USING_CUDA ")
  find_package(CUDAToolkit REQUIRED)
  foreach(library cusparse curand cublas cusolver)
    string(TOUPPER ${library} feature)
    if(config MATCHES "HYPRE_USING_${feature} ")
      list(APPEND hypre_dependencies CUDA::${library})
    endif()
  endforeach()
  list(APPEND hypre_dependencies rapamg_gpu_runtime stdc++)
endif()

# As a target, a static hypre comes before its dependencies on the link line.
add_library(rapamg_hypre UNKNOWN IMPORTED GLOBAL)
set_target_properties(rapamg_hypre PROPERTIES IMPORTED_LOCATION ${RAP_HYPRE_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${RAP_HYPRE_INCLUDE_DIR}
  INTERFACE_LINK_LIBRARIES "${hypre_dependencies}")

add_library(rapamg_hypre_bridge STATIC
  ${CMAKE_CURRENT_LIST_DIR}/bridge_coupled.c ${CMAKE_CURRENT_LIST_DIR}/bridge_float.c
  ${CMAKE_CURRENT_LIST_DIR}/bridge_matrix.c ${CMAKE_CURRENT_LIST_DIR}/bridge_solver.c)
target_include_directories(rapamg_hypre_bridge PUBLIC ${CMAKE_CURRENT_LIST_DIR}/..
  PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(rapamg_hypre_bridge PUBLIC rapamg_hypre)
if(NOT config MATCHES "HYPRE_SEQUENTIAL ")
  include(${CMAKE_CURRENT_LIST_DIR}/../team/Slab.cmake)
  target_link_libraries(rapamg_hypre_bridge PRIVATE rapamg_bench_slab)
endif()
