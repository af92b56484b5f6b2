include(Petsc.cmake)
if(NOT TARGET rapamg_petsc_dependency)
  message(FATAL_ERROR "RAP_BUILD_PETSC needs pkg-config, MPI and PETSc 3.18 or later "
    "(Debian: petsc-dev); for another PETSc, set PETSC_DIR and PETSC_ARCH")
endif()

# PETSc finds the entry point by this file name.
add_library(rapamg_petsc MODULE matrix.c options.c plugin.c setup.c)
set_target_properties(rapamg_petsc PROPERTIES C_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(rapamg_petsc PRIVATE _GNU_SOURCE)
target_link_libraries(rapamg_petsc PRIVATE rapamg::rapamg rapamg_petsc_dependency)
# PetscFinalize unloads its plug-ins, and OpenMP's idle threads would not survive that.
target_link_options(rapamg_petsc PRIVATE LINKER:-z,nodelete)

if(RAP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
