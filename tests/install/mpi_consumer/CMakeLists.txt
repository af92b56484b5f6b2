# A project in one language, C or CXX, that uses the installed component mpi.
cmake_minimum_required(VERSION 3.22)
set(LANGUAGE C CACHE STRING "C or CXX")
project(mpi_consumer LANGUAGES ${LANGUAGE})

find_package(rapamg 0.1 REQUIRED COMPONENTS mpi)

if(LANGUAGE STREQUAL "C")
  add_executable(consumer ../../../examples/time_stepping_mpi.c)
else()
  file(WRITE ${PROJECT_BINARY_DIR}/consumer.cpp [[
#include <rapamg/mpi.h>
int main() { return rap_mpi_context_create(MPI_COMM_WORLD, nullptr, nullptr); }
]])
  add_executable(consumer ${PROJECT_BINARY_DIR}/consumer.cpp)
endif()
target_link_libraries(consumer PRIVATE rapamg::mpi m)
