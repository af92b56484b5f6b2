/* Classical AMG by unknown. */
#include "amg/suite.h"
#include "amg/system_matrices.h"

static hierarchy driven_hierarchy(rap_amg_options options)
{
    options.coarse_rows = FEW_COARSE_ROWS;
    return new_plain_hierarchy(driven_system(usual_rows()), options);
}

/* Each coarse point must serve rows of one kind, and so has that kind on the next level. */
static void assert_kinds_stay_apart(const hierarchy *h, const int32_t *kinds)
{
    for (int level = 0; level + 1 < amg_report(h->amg).levels; level++) {
        const host_matrix p = read_matrix(level_report(h->amg, level).p);
        int32_t *coarse = new_array(p.cols, sizeof *coarse);
        for (int pass = 0; pass < 2; pass++)
            for (int64_t i = 0; i < p.rows; i++)
                for (int64_t k = p.offsets[i]; k < p.offsets[i + 1]; k++)
                    if (pass == 0)
                        coarse[p.columns[k]] = kinds[i];
                    else
                        ck_assert_int_eq(coarse[p.columns[k]], kinds[i]);
        kinds = coarse;
    }
}

START_TEST(a_one_way_coupling_costs_few_iterations)
{
    const hierarchy h = driven_hierarchy((rap_amg_options){.block_size = 2});
    const hierarchy scalar =
        new_plain_hierarchy(grid(usual_rows()), (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    int32_t *kinds = new_array(h.a.rows, sizeof *kinds);
    for (int64_t i = 0; i < h.a.rows; i++)
        kinds[i] = (int32_t)(i % 2);
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_CLASSICAL);
    assert_kinds_stay_apart(&h, kinds);
    assert_galerkin_levels(&h);
    ck_assert_int_le(count_iterations(&h), 5 * count_iterations(&scalar) / 2);
}

START_TEST(kinds_may_be_given_in_any_order_and_outlive_a_rebuild)
{
    const int32_t *kinds = NULL;
    const host_matrix a = by_kind(driven_system(usual_rows()), 2, &kinds);
    const hierarchy interleaved = driven_hierarchy((rap_amg_options){.block_size = 2});
    const rap_amg_options options = {.coarse_rows = FEW_COARSE_ROWS, .row_kinds = kinds};
    hierarchy h = new_plain_hierarchy(a, options);
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(a, 3), (rap_reuse)(2 * _i)));
    assert_kinds_stay_apart(&h, kinds);
    ck_assert_int_le(count_iterations(&h), count_iterations(&interleaved) + 3);
    ASSERT_STATUS(h.ctx, rap_amg_update(h.amg, new_plain_matrix(h.ctx, grid(9)), RAP_REUSE_AUTO),
                  RAP_ERROR_SHAPE_MISMATCH, "row_kinds");
}

START_TEST(a_symmetric_system_stays_with_aggregation)
{
    const host_matrix a = mixed_system(grid(100), 2);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.block_size = 2});
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AGGREGATION);
    const hierarchy asked =
        new_plain_hierarchy(a, (rap_amg_options){.method = RAP_METHOD_CLASSICAL, .block_size = 2});
    ck_assert_int_le(count_iterations(&asked), 100);
}

/* Releases have promised that update to every caller who gives a block size. */
START_TEST(a_weights_update_turns_an_automatic_choice_to_aggregation)
{
    hierarchy h = driven_hierarchy((rap_amg_options){.block_size = 2});
    for (int update = 0; update < 2; update++) {
        ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_WEIGHTS));
        ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AGGREGATION);
        ck_assert_int_eq(amg_report(h.amg).reuse, update ? RAP_REUSE_WEIGHTS : RAP_REUSE_REBUILD);
    }
    assert_galerkin_levels(&h);
}

void add_unknown_tests(TCase *tests)
{
    tcase_add_test(tests, a_one_way_coupling_costs_few_iterations);
    tcase_add_loop_test(tests, kinds_may_be_given_in_any_order_and_outlive_a_rebuild, 0, 2);
    tcase_add_test(tests, a_symmetric_system_stays_with_aggregation);
    tcase_add_test(tests, a_weights_update_turns_an_automatic_choice_to_aggregation);
}
