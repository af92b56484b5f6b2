#include "io/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("io");
    add_matrix_market_tests(suite);
    add_large_file_tests(suite);
    add_sample_tests(suite);
    add_csr_text_tests(suite);
    add_list_tests(suite);
    add_other_tool_tests(suite);
    add_petsc_tests(suite);
    add_writing_tests(suite);
    add_locale_tests(suite);
    add_compare_tests(suite);
    add_problem_tests(suite);
    add_name_tests(suite);
    add_fault_tests(suite);
    return suite;
}
