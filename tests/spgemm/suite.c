#include "spgemm/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("spgemm");
    add_property_tests(add_case(suite, "property"));
    add_row_shape_tests(add_case(suite, "row_shape"));
    add_hub_tests(add_case(suite, "hub"));
    add_schedule_tests(add_case(suite, "schedule"));
    add_plan_tests(add_case(suite, "plan"));
    add_error_tests(add_case(suite, "error"));
    add_overlap_tests(add_case(suite, "overlap"));
    add_galerkin_tests(add_case(suite, "galerkin"));
    add_block_tests(add_case(suite, "block"));
    return suite;
}
