include(Petsc.cmake)
if(NOT TARGET rapamg_petsc_dependency)
  message(FATAL_ERROR "RAP_BUILD_PETSC needs pkg-config, MPI and PETSc 3.18 or later "
    "(Debian: petsc-dev); for another PETSc, set PETSC_DIR and PETSC_ARCH")
endif()

# PETSc finds the entry point by this file name.
add_library(rapamg_petsc MODULE apply.c copied_rows.c device.c edges.c fields.c hints.c matrix.c
  misfit.c operands.c options.c plugin.c ranks.c setup.c solves.c state.c tolerance.c view.c)
set_target_properties(rapamg_petsc PROPERTIES C_VISIBILITY_PRESET hidden
  INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(rapamg_petsc PRIVATE _GNU_SOURCE)
target_link_libraries(rapamg_petsc PRIVATE rapamg::rapamg rapamg_petsc_dependency)
# PetscFinalize unloads its plug-ins, and OpenMP's idle threads would not survive that.
target_link_options(rapamg_petsc PRIVATE LINKER:-z,nodelete)

# librapamg_mpi may be built for another MPI than PETSc's, so the plug-in compiles that library's one
# file for itself, and keeps its function from the program.
if(RAP_MPI)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_sources(rapamg_petsc PRIVATE ${PROJECT_SOURCE_DIR}/src/mpi/transport.c)
  target_compile_definitions(rapamg_petsc PRIVATE PLUGIN_HAS_TRANSPORT)
  target_link_options(rapamg_petsc PRIVATE LINKER:--version-script=${exports})
  set_target_properties(rapamg_petsc PROPERTIES LINK_DEPENDS ${exports})
endif()

if(RAP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
