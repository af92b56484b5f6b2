# Finds PETSc through pkg-config, first under the environment's PETSC_DIR and PETSC_ARCH. Defines the
# target rapamg_petsc_dependency if there is one.
include_guard(GLOBAL)

find_package(PkgConfig)
find_package(MPI COMPONENTS C)
if(NOT PKG_CONFIG_FOUND OR NOT MPI_C_FOUND)
  return()
endif()
if(DEFINED ENV{PETSC_DIR})
  list(PREPEND CMAKE_PREFIX_PATH $ENV{PETSC_DIR}/$ENV{PETSC_ARCH})
endif()
pkg_check_modules(RAP_PETSC PETSc>=3.18)
if(RAP_PETSC_FOUND)
  add_library(rapamg_petsc_dependency INTERFACE)
  target_include_directories(rapamg_petsc_dependency SYSTEM INTERFACE ${RAP_PETSC_INCLUDE_DIRS})
  target_link_libraries(rapamg_petsc_dependency INTERFACE ${RAP_PETSC_LINK_LIBRARIES} MPI::MPI_C)
endif()
