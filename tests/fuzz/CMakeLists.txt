# Configure with clang and -DRAP_SANITIZE=address,undefined,fuzzer-no-link, so that the library is
# instrumented too. Other builds only compile the source.
add_library(fuzz_readers_object OBJECT readers.c)
target_compile_definitions(fuzz_readers_object PRIVATE _GNU_SOURCE)
target_link_libraries(fuzz_readers_object PUBLIC rapamg::rapamg_static)

if(RAP_SANITIZE MATCHES "fuzzer")
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_readers_object)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)

  # New inputs go to the first folder.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus)
  add_test(NAME fuzz_readers COMMAND fuzz_readers -seed=1 -runs=30000
    -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict corpus ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
  set_tests_properties(fuzz_readers PROPERTIES LABELS fuzz)
endif()
