# rapamg_add_fortran(<rapamg.f90>) defines rapamg::fortran. A module file serves only the compiler
# that made it, so the project that uses the module compiles it.
function(rapamg_add_fortran source)
  if(TARGET rapamg::fortran)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/rapamg_modules)
  add_library(rapamg_fortran STATIC EXCLUDE_FROM_ALL ${source})
  add_library(rapamg::fortran ALIAS rapamg_fortran)
  set_target_properties(rapamg_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(rapamg_fortran PUBLIC ${modules})
  target_link_libraries(rapamg_fortran PUBLIC rapamg::rapamg)
endfunction()
