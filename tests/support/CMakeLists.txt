# Check is linked statically, so that the programs run on a GPU host that lacks it.
find_path(RAP_CHECK_INCLUDE_DIR check.h REQUIRED)
find_library(RAP_CHECK_LIBRARY NAMES libcheck_pic.a libcheck.a REQUIRED)
find_library(RAP_SUBUNIT_LIBRARY libsubunit.a REQUIRED)
find_package(Threads REQUIRED)

add_library(rap_test_support STATIC
  allocator.c blocks.c buffers.c columns.c harness.c hierarchy.c host_matrix.c log.c main.c objects.c
  plans.c problems.c random.c reference.c triplets.c types.c)
target_include_directories(rap_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(rap_test_support SYSTEM PUBLIC ${RAP_CHECK_INCLUDE_DIR})
target_compile_definitions(rap_test_support PUBLIC _GNU_SOURCE PRIVATE
  RAP_TEST_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
  RAP_TEST_ALL_TYPES=$<STREQUAL:${RAP_TYPES},all>)
# The reference rounds after every operation, as the library promises to.
target_compile_options(rap_test_support PRIVATE -ffp-contract=off)
target_link_libraries(rap_test_support PUBLIC
  rapamg::rapamg ${RAP_CHECK_LIBRARY} ${RAP_SUBUNIT_LIBRARY} Threads::Threads m)
