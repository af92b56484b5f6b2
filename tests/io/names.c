/* The names of options, which never change. */
#include "io/suite.h"

enum { MOST_NAMES = 10 };

static const struct {
    const char *(*name_of)(int);
    const char *names[MOST_NAMES];
} enums[] = {
    {rap_backend_name, {"auto", "cpu", "gpu"}},
    {rap_method_name,
     {"auto", "classical", "aggregation", "plain-aggregation", "air", "schur", "cpr", "ams",
      "nodal"}},
    {rap_schur_approximation_name,
     {"auto", "diagonal", "fixed-stress", "simple", "cahouet-chabard", "commutator", "given"}},
    {rap_part_name,
     {"whole", "first-field", "schur", "pressure", "gradient", "vector-x", "vector-y", "vector-z"}},
    {rap_smoother_name, {"auto", "l1-jacobi", "chebyshev", "gauss-seidel", "fc-jacobi", "fsai"}},
    {rap_cycle_name, {"v", "w", "f"}},
    {rap_mixed_precision_name, {"auto", "on", "off", "short"}},
    {rap_reuse_name, {"galerkin", "weights", "rebuild", "auto"}},
};

START_TEST(values_have_their_names_and_other_numbers_none)
{
    for (int value = 0; value < MOST_NAMES; value++)
        ck_assert_pstr_eq(enums[_i].name_of(value), enums[_i].names[value]);
    ck_assert_ptr_null(enums[_i].name_of(-1));
    ck_assert_ptr_null(enums[_i].name_of(INT32_MAX));
}

void add_name_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "names");
    tcase_add_loop_test(tests, values_have_their_names_and_other_numbers_none, 0, COUNT(enums));
}
