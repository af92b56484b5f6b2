#include "coupled/suite.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("coupled");
    add_contract_tests(add_case(suite, "contract"));
    add_saddle_point_tests(add_case(suite, "schur"));
    add_pressure_tests(add_case(suite, "cpr"));
    add_curl_tests(add_case(suite, "ams"));
    return suite;
}
