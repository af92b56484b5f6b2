/* A last level that is solved by sparse factors. */
#include "amg/cycle_checks.h"
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

#include <math.h>

enum { SIDE = 15, ROWS = SIDE * SIDE };

static bool is_last_level_solved(const hierarchy *h)
{
    const rap_level_report last = level_report(h->amg, amg_report(h->amg).levels - 1);
    const bool is_smoothed = last.notes & RAP_NOTE_SMOOTHED_LAST_LEVEL;
    ck_assert_int_eq(last.sweeps > 0, is_smoothed);
    ck_assert_int_eq((last.notes & RAP_NOTE_HOST_SOLVE) != 0,
                     !is_smoothed && last.rows > 128 && test_backend() == RAP_BACKEND_GPU);
    return !is_smoothed;
}

static void assert_cycle_inverts(const hierarchy *h)
{
    const number *x = noise(h, 1, 1);
    ck_assert(is_last_level_solved(h));
    assert_values_near(apply(h, reference_spmv(h->a, x)), x, h->a.rows,
                       is_single(h->form.type.value) ? 1e-3 : 1e-10);
}

static hierarchy one_level(host_matrix a, test_type type)
{
    return new_hierarchy(new_context(), a, (matrix_form){.type = type},
                         (rap_amg_options){.coarse_rows = (int32_t)a.rows});
}

START_TEST(the_factors_serve_every_form_and_new_values)
{
    const test_type type = type_at(_i);
    const number factor = is_complex(type.value) ? make_number(1, 0.5) : -2;
    const host_matrix a = scaled_matrix(convection_grid(ROWS), factor);
    hierarchy h = one_level(a, type);
    assert_cycle_inverts(&h);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, with_uneven_diagonal(a), RAP_REUSE_GALERKIN));
    assert_only_numeric_work(h.ctx, before);
    assert_cycle_inverts(&h);
    assert_cycles_as_alone(&h, 7, 1);
    assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    assert_transposed_cycle(&h, RAP_OP_CONJUGATE_TRANSPOSE, 4);
    if (is_complex(type.value)) {
        h = one_level(hermitian_grid(ROWS), type);
        assert_transposed_cycle(&h, RAP_OP_TRANSPOSE, 1);
    }
}

START_TEST(awkward_rows_are_factorised)
{
    const host_matrix matrices[] = {disordered(grid(ROWS)), dirichlet_grid(ROWS), star(1500)};
    for (int k = 0; k < COUNT(matrices); k++) {
        const hierarchy h = one_level(matrices[k], DOUBLE_32);
        assert_cycle_inverts(&h);
    }
}

/* The old pivots lie on the diagonal, which all but vanishes. A grid of even side stays regular. */
START_TEST(pivots_that_have_become_unstable_are_chosen_again)
{
    const host_matrix a = anisotropic_grid(14 * 14);
    const host_matrix hollow = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            hollow.values[k] *= a.columns[k] == i ? 1e-13 : 1;
    hierarchy h = one_level(a, DOUBLE_32);
    ASSERT_OK(h.ctx, update_values(&h, hollow, RAP_REUSE_GALERKIN));
    assert_cycle_inverts(&h);
}

START_TEST(a_level_is_only_smoothed_while_it_is_singular)
{
    const host_matrix singular = neumann_grid(ROWS);
    const host_matrix regular = with_entry(singular, 0, 0, 3);
    hierarchy h = one_level(regular, DOUBLE_32);
    ASSERT_OK(h.ctx, update_values(&h, singular, RAP_REUSE_GALERKIN));
    ck_assert(!is_last_level_solved(&h));
    const number *b = reference_spmv(singular, noise(&h, 1, 1));
    ASSERT_OK(h.ctx, try_solve(&h, b, NULL, (rap_solve_options){0}).status);
    ASSERT_OK(h.ctx, update_values(&h, regular, RAP_REUSE_GALERKIN));
    assert_cycle_inverts(&h);
}

START_TEST(factors_replace_smoothing_where_coarsening_ends_early)
{
    const hierarchy h = new_plain_hierarchy(grid(900), (rap_amg_options){.max_levels = 2});
    ck_assert(is_last_level_solved(&h));
    ck_assert_int_le(count_to_right_x(&h), 12);
}

START_TEST(a_singular_level_that_was_asked_for_is_inverted)
{
    const hierarchy h = one_level(neumann_grid(144), DOUBLE_32);
    const number *b = reference_spmv(h.a, noise(&h, 1, 1));
    ck_assert_double_le(reference_residual(h.a, apply(&h, b), b), 1e-9);
}

START_TEST(factors_that_gain_nothing_or_fill_in_are_not_made)
{
    const hierarchy dominant = new_plain_hierarchy(shifted_grid(900, 100), (rap_amg_options){0});
    ck_assert(!is_last_level_solved(&dominant));
    const hierarchy smoother = new_plain_hierarchy(chain(900), (rap_amg_options){.max_levels = 1});
    ck_assert(!is_last_level_solved(&smoother));
    const hierarchy solid =
        new_plain_hierarchy(generated("poisson7:20"), (rap_amg_options){.max_levels = 2});
    ck_assert(!is_last_level_solved(&solid));
}

/* Finite differences with 16 or 32 points a wavelength: damped if they are complex. */
START_TEST(waves_stop_at_a_level_that_resolves_them)
{
    const test_type type = type_at(_i / 2);
    if (is_single(type.value))
        return;
    const double mass = pow(2 * acos(-1) / (_i % 2 ? 32 : 16), 2);
    const number shift = is_complex(type.value) ? make_number(-mass, mass / 2) : -mass;
    const int side = _i % 2 ? test_size(128, 96) : 64;
    const hierarchy h = new_hierarchy(new_context(), shifted_grid(side * side, shift),
                                      (matrix_form){.type = type}, (rap_amg_options){0});
    ck_assert(is_last_level_solved(&h));
    ck_assert_int_gt(level_report(h.amg, amg_report(h.amg).levels - 1).rows, 128);
    if (is_complex(type.value))
        ck_assert_int_le(count_to_right_x(&h), 20);
}

START_TEST(a_few_waves_stop_at_a_level_that_is_inverted)
{
    const double mass = pow(2 * acos(-1) / 16, 2);
    const host_matrix a = neumann_grid(18 * 18);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            a.values[k] -= a.columns[k] == i ? mass : 0;
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    ck_assert(is_last_level_solved(&h));
    ck_assert_int_gt(level_report(h.amg, amg_report(h.amg).levels - 1).rows, 32);
}

void add_factor_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_factors_serve_every_form_and_new_values, 0, type_count());
    tcase_add_test(tests, awkward_rows_are_factorised);
    tcase_add_test(tests, pivots_that_have_become_unstable_are_chosen_again);
    tcase_add_test(tests, a_level_is_only_smoothed_while_it_is_singular);
    tcase_add_test(tests, factors_replace_smoothing_where_coarsening_ends_early);
    tcase_add_test(tests, a_singular_level_that_was_asked_for_is_inverted);
    tcase_add_test(tests, factors_that_gain_nothing_or_fill_in_are_not_made);
    tcase_add_test(tests, a_few_waves_stop_at_a_level_that_is_inverted);
    tcase_add_loop_test(tests, waves_stop_at_a_level_that_resolves_them, 0, 2 * type_count());
}
