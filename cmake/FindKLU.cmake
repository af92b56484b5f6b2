# Finds SuiteSparse's KLU, and defines the target rapamg::klu. Before version 7 it has no CMake
# package.
find_path(RAP_KLU_INCLUDE_DIR klu.h PATH_SUFFIXES suitesparse)
find_library(RAP_KLU_LIBRARY klu)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(KLU REQUIRED_VARS RAP_KLU_LIBRARY RAP_KLU_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install libsuitesparse-dev, or suitesparse from conda-forge.")

if(KLU_FOUND AND NOT TARGET rapamg::klu)
  add_library(rapamg::klu UNKNOWN IMPORTED GLOBAL)
  set_target_properties(rapamg::klu PROPERTIES IMPORTED_LOCATION ${RAP_KLU_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${RAP_KLU_INCLUDE_DIR})
endif()
