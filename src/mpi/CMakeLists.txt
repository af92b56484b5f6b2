add_library(rapamg_mpi SHARED transport.c)
add_library(rapamg::mpi ALIAS rapamg_mpi)
# The installed package finds MPI again, for the language of the project that uses it.
target_link_libraries(rapamg_mpi PUBLIC rapamg $<BUILD_INTERFACE:MPI::MPI_C>)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_options(rapamg_mpi PRIVATE LINKER:--version-script=${exports})
set_target_properties(rapamg_mpi PROPERTIES EXPORT_NAME mpi C_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${exports} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
