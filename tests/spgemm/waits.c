/* The emulated GPU counts how often the host waits for it. */
#include "emulator/emulated_runtime.h"
#include "spgemm/product.h"

START_TEST(numeric_stages_do_not_wait_for_the_device)
{
    rap_context *ctx = new_context_with((rap_context_options){.backend = RAP_BACKEND_GPU});
    generator random = {.state = 1};
    host_matrix rows = start_matrix(3000, 3000, 9000);
    for (int i = 0; i < 3000; i++)
        add_random_row(&random, &rows, i == 0 ? 3000 : i % 3, ROWS_SHUFFLED);
    const rap_matrix *a = new_matrix(ctx, rows, (matrix_form){.place = COPY_HOST});
    rap_csrgemm_terms terms = plain_terms(a, a);
    terms.beta = terms.alpha;
    terms.d = a;
    terms.op_b = RAP_OP_TRANSPOSE;
    const rap_matrix *p = new_matrix(ctx, random_matrix(&random, 3000, 20, 2, ROWS_SORTED),
                                     (matrix_form){.place = COPY_HOST});

    rap_csrgemm_info *info = new_plan(ctx, BUDGETS[_i]);
    rap_galerkin *galerkin = new_galerkin(ctx, BUDGETS[_i]);
    rap_matrix *c = NULL;
    rap_matrix *ac = NULL;
    ASSERT_OK(ctx, rap_csrgemm(ctx, &terms, info, &c));
    ASSERT_OK(ctx, rap_galerkin_setup(galerkin, NULL, a, p, &ac));
    const int64_t waits = emulated_synchronizations();
    ck_assert_int_gt(waits, 0);
    ASSERT_OK(ctx, rap_csrgemm_numeric(info, &terms, keep_matrix(c)));
    ASSERT_OK(ctx, rap_galerkin_numeric(galerkin, NULL, a, p, keep_matrix(ac)));
    ck_assert_int_eq(emulated_synchronizations(), waits);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("waits");
    tcase_add_loop_test(add_case(suite, "waits"), numeric_stages_do_not_wait_for_the_device, 0,
                        COUNT(BUDGETS));
    return suite;
}
