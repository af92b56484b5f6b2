# Finds Jansson, and defines the target rapamg_jansson. Distributions ship no CMake package for it.
find_path(RAP_JANSSON_INCLUDE_DIR jansson.h)
find_library(RAP_JANSSON_LIBRARY jansson)

set(Jansson_VERSION "")
if(EXISTS "${RAP_JANSSON_INCLUDE_DIR}/jansson.h")
  file(STRINGS ${RAP_JANSSON_INCLUDE_DIR}/jansson.h definition REGEX "^#define JANSSON_VERSION ")
  string(REGEX MATCH "[0-9.]+" Jansson_VERSION "${definition}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Jansson
  REQUIRED_VARS RAP_JANSSON_LIBRARY RAP_JANSSON_INCLUDE_DIR VERSION_VAR Jansson_VERSION)

if(Jansson_FOUND AND NOT TARGET rapamg_jansson)
  add_library(rapamg_jansson UNKNOWN IMPORTED GLOBAL)
  set_target_properties(rapamg_jansson PROPERTIES IMPORTED_LOCATION ${RAP_JANSSON_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${RAP_JANSSON_INCLUDE_DIR})
endif()
