#include "faults/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("faults");
    add_allocation_tests(add_case(suite, "allocation"));
    add_hierarchy_allocation_tests(add_case(suite, "hierarchy_allocation"));
    add_endurance_tests(add_case(suite, "endurance"));
    return suite;
}
