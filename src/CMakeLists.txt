set(dependencies OpenMP::OpenMP_C LAPACK::LAPACK rapamg::klu ZLIB::ZLIB m ${rap_gpu_libraries})

# Compiled once, for both libraries. Each layer's folder adds its sources.
add_library(rapamg_objects OBJECT)
set_target_properties(rapamg_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(rapamg_objects PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rapamg_objects PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
# Fused multiply-adds would make a product's bits depend on the kernel that computes it.
target_compile_options(rapamg_objects PRIVATE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off;-fno-math-errno>"
  $<$<COMPILE_LANG_AND_ID:C,GNU>:-fcx-fortran-rules>)
target_link_libraries(rapamg_objects PRIVATE ${dependencies} rapamg_gpu_runtime)

add_subdirectory(backend)
add_subdirectory(core)
add_subdirectory(sell)
add_subdirectory(spgemm)
add_subdirectory(parallel)
add_subdirectory(galerkin)
add_subdirectory(krylov)
add_subdirectory(amg)
add_subdirectory(coupled)
add_subdirectory(solver)
add_subdirectory(io)

if(RAP_GPU_VENDOR STREQUAL "hip")
  rap_compile_hip_sources(rapamg_objects hip_objects)
endif()

add_library(rapamg SHARED)
add_library(rapamg_static STATIC)
foreach(library rapamg rapamg_static)
  add_library(rapamg::${library} ALIAS ${library})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:rapamg_objects> ${hip_objects})
  target_link_libraries(${library} PRIVATE ${dependencies})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME rapamg LINKER_LANGUAGE C)
endforeach()

# The map also hides what comes from static libraries and C++ templates.
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(rapamg PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
set_target_properties(rapamg PROPERTIES LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
