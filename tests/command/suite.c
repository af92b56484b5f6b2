#include "command/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("command");
    add_solve_tests(suite);
    add_hard_input_tests(suite);
    add_coupled_tests(suite);
    add_real_matrix_tests(suite);
    add_product_tests(suite);
    add_refusal_tests(suite);
    add_overwrite_tests(suite);
    add_json_writing_tests(suite);
    return suite;
}
