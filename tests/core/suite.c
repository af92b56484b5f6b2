#include "core/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("core");
    add_context_tests(add_case(suite, "context"));
    add_fork_tests(add_case(suite, "fork"));
    add_struct_tests(add_case(suite, "struct"));
    add_matrix_tests(add_case(suite, "matrix"));
    add_assembly_tests(add_case(suite, "assembly"));
    add_dense_tests(add_case(suite, "dense"));
    add_spmm_tests(add_case(suite, "spmm"));
    add_spmm_error_tests(add_case(suite, "spmm_error"));
    add_overlap_tests(add_case(suite, "overlap"));
    add_page_tests(add_case(suite, "page"));
    return suite;
}
