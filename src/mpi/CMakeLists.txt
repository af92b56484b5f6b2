add_library(rapamg_mpi SHARED transport.c)
add_library(rapamg::mpi ALIAS rapamg_mpi)
target_link_libraries(rapamg_mpi PUBLIC rapamg MPI::MPI_C)
set_target_properties(rapamg_mpi PROPERTIES EXPORT_NAME mpi C_VISIBILITY_PRESET hidden
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
