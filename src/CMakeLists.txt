find_package(OpenMP REQUIRED COMPONENTS C)
find_package(LAPACK REQUIRED)
find_package(ZLIB REQUIRED)

# Compiled once, for both libraries. Each layer's folder adds its sources.
add_library(rapamg_objects OBJECT)
set_target_properties(rapamg_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
target_include_directories(rapamg_objects PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rapamg_objects PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
# Fused multiply-adds would make a product's bits depend on the kernel that computes it.
target_compile_options(rapamg_objects PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno>"
  $<$<COMPILE_LANG_AND_ID:C,GNU>:-fcx-fortran-rules>)
target_link_libraries(rapamg_objects PUBLIC OpenMP::OpenMP_C LAPACK::LAPACK ZLIB::ZLIB m)

add_subdirectory(backend)
add_subdirectory(core)
add_subdirectory(spgemm)
add_subdirectory(amg)
add_subdirectory(io)

add_library(rapamg STATIC)
target_link_libraries(rapamg PUBLIC rapamg_objects)
add_library(rapamg::rapamg ALIAS rapamg)
