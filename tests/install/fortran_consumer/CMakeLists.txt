# A project in Fortran alone that uses the installed module.
cmake_minimum_required(VERSION 3.22)
project(fortran_consumer LANGUAGES Fortran)

find_package(rapamg 0.1 REQUIRED COMPONENTS fortran OPTIONAL_COMPONENTS mpi)

add_executable(consumer ../../../examples/time_stepping.f90)
target_link_libraries(consumer PRIVATE rapamg::fortran)
if(rapamg_mpi_FOUND)
  add_executable(on_ranks ../../../fortran/tests/ranks.f90)
  target_link_libraries(on_ranks PRIVATE rapamg::fortran rapamg::mpi)
endif()
