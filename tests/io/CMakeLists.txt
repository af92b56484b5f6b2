add_library(rap_test_scratch STATIC scratch.c)
target_link_libraries(rap_test_scratch PUBLIC rap_test_support ZLIB::ZLIB)

rap_add_test(io LIBRARIES rap_test_scratch SOURCES
  compare.c csr_text.c faults.c large_files.c lists.c locale.c matrix_market.c names.c
  other_tools.c petsc.c problems.c samples.c suite.c writing.c)

# Turkish has a decimal comma, and another lower case for I. The test reports a skip where the locale
# cannot be made, which takes the package `locales`.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/comma)
  file(MAKE_DIRECTORY ${locales})
  execute_process(COMMAND localedef -i tr_TR -f ISO-8859-9 ${locales}/comma
    OUTPUT_QUIET ERROR_QUIET)
endif()
target_compile_definitions(test_io PRIVATE RAP_TEST_LOCALES="${locales}")
