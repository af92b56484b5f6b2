/* The default method for systems whose structure leaves it open, and for those where it does not.
 */
#include "amg/cycle_checks.h"
#include "amg/suite.h"
#include "amg/system_matrices.h"
#include "support/blocks.h"
#include "support/log.h"

#include <string.h>

static hierarchy logged_lattice(lattice shape, rap_method method, test_log **log)
{
    rap_context *ctx = new_context_with(log_options(RAP_LOG_INFO, log));
    const rap_amg_options options = {.method = method,
                                     .block_size = 6,
                                     .near_nullspace = lattice_modes(ctx, shape, 0, shape.nodes)};
    return new_hierarchy(ctx, shape.a, (matrix_form){.type = DOUBLE_32}, options);
}

START_TEST(a_frame_along_the_axes_ends_the_trials_at_classical_amg)
{
    test_log *log = NULL;
    const int side = test_size(10, 7);
    hierarchy h = logged_lattice(beam_lattice(side, side), RAP_METHOD_AUTO, &log);
    assert_logged(log, "in its trial, classical AMG");
    ck_assert_ptr_null(strstr(log->text, "in its trial, smoothed aggregation"));
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_CLASSICAL);
    ck_assert_int_le(count_to_right_x(&h), 30);
    ASSERT_OK(h.ctx, update_values(&h, h.a, RAP_REUSE_WEIGHTS));
    const hierarchy asked = logged_lattice(beam_lattice(side, side), RAP_METHOD_AGGREGATION, &log);
    ck_assert_ptr_null(strstr(log->text, "trial"));
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&asked));
}

START_TEST(a_long_beam_goes_on_to_aggregation)
{
    test_log *log = NULL;
    const lattice shape = beam_lattice(300, 1);
    const hierarchy h = logged_lattice(shape, RAP_METHOD_AUTO, &log);
    assert_logged(log, "in its trial, smoothed aggregation");
    const hierarchy asked = logged_lattice(shape, RAP_METHOD_AGGREGATION, &log);
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&asked));
}

/* Like discontinuous elements in an orthogonal basis, its blocks lack most of their entries. */
static host_matrix loosely_coupled(int size)
{
    number *block = new_array((int64_t)size * size, sizeof *block);
    for (int k = 0; k < size; k++)
        block[k * size + k] = 1 + k;
    return without_zeros(kronecker(grid(400), (block_shape){size, size}, block));
}

START_TEST(where_the_structure_decides_nothing_is_tried)
{
    test_log *log = NULL;
    rap_context *ctx = new_context_with(log_options(RAP_LOG_INFO, &log));
    const matrix_form form = {.type = DOUBLE_32};
    const struct {
        host_matrix a;
        int32_t block_size;
        rap_method method;
    } cases[] = {{grid(400), 1, RAP_METHOD_CLASSICAL},
                 {thin_plate(5, 1).a, 3, RAP_METHOD_AGGREGATION},
                 {mixed_system(grid(400), 6), 6, RAP_METHOD_AGGREGATION},
                 {loosely_coupled(9), 9, RAP_METHOD_CLASSICAL}};
    for (int k = 0; k < COUNT(cases); k++) {
        const rap_amg_options options = {.block_size = cases[k].block_size};
        const hierarchy h = new_hierarchy(ctx, cases[k].a, form, options);
        ck_assert_int_eq(amg_report(h.amg).method, cases[k].method);
    }
    const hierarchy solid = elasticity_hierarchy(ctx, DOUBLE_32, 4, (rap_amg_options){0});
    ck_assert_int_eq(amg_report(solid.amg).method, RAP_METHOD_AGGREGATION);
    ck_assert_ptr_null(strstr(log->text, "trial"));
}

void add_trial_tests(TCase *tests)
{
    tcase_add_test(tests, a_frame_along_the_axes_ends_the_trials_at_classical_amg);
    tcase_add_test(tests, a_long_beam_goes_on_to_aggregation);
    tcase_add_test(tests, where_the_structure_decides_nothing_is_tried);
}
