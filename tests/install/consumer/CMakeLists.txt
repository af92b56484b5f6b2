# A C project that uses rapamg: installed, or from the git repository RAPAMG_URL.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

if(RAPAMG_URL)
  include(FetchContent)
  FetchContent_Declare(rapamg GIT_REPOSITORY ${RAPAMG_URL} GIT_TAG main)
  FetchContent_MakeAvailable(rapamg)
else()
  find_package(rapamg 0.1 REQUIRED ${RAPAMG_COMPONENTS})
endif()

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE rapamg::rapamg)

if(TARGET rapamg::rapamg_static)
  add_executable(consumer_static consumer.c)
  target_link_libraries(consumer_static PRIVATE rapamg::rapamg_static)
endif()
