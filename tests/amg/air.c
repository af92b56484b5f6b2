/* AIR, on transport problems. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

static int side(void)
{
    return test_size(64, 14);
}

static hierarchy air_hierarchy(host_matrix a, rap_amg_options options)
{
    options.method = RAP_METHOD_AIR;
    return new_plain_hierarchy(a, options);
}

/* A coarse A must be R A P, but for small entries that have moved to the diagonal. */
static void assert_thinned_levels(const hierarchy *h, double tolerance)
{
    host_matrix a = h->a;
    for (int level = 0; level + 1 < amg_report(h->amg).levels; level++) {
        const rap_level_report fine = level_report(h->amg, level);
        const host_matrix found = read_matrix(level_report(h->amg, level + 1).a);
        const host_matrix full =
            reference_galerkin(h->form.type.value, read_matrix(fine.r), a, read_matrix(fine.p));
        host_matrix expected = scaled_matrix(found, 0);
        for (int64_t i = 0; i < full.rows; i++) {
            int64_t diagonal = found.offsets[i];
            while (found.columns[diagonal] != i)
                diagonal++;
            for (int64_t k = full.offsets[i], at = found.offsets[i]; k < full.offsets[i + 1]; k++) {
                const bool is_kept =
                    at < found.offsets[i + 1] && found.columns[at] == full.columns[k];
                expected.values[is_kept ? at++ : diagonal] += full.values[k];
            }
        }
        assert_matrix_near(found, expected, tolerance);
        ck_assert_int_le(longest_row(read_matrix(fine.p)), 1);
        a = found;
    }
}

static const struct {
    const char *name, *keys;
    int most_iterations;
} PROBLEMS[] = {{"upwind", "swirl=0,diffusion=1e-5", 8},
                {"upwind", "diffusion=1e-5", 9},
                {"supg", "swirl=0", 14},
                {"supg", "time=0.3", 22},
                {"upwind", "diffusion=1", 20}};

START_TEST(transport_takes_few_iterations)
{
    const host_matrix a = generated("%s:%d,%s", PROBLEMS[_i].name, side(), PROBLEMS[_i].keys);
    const hierarchy h = air_hierarchy(a, (rap_amg_options){0});
    ck_assert_int_eq(amg_report(h.amg).smoother, RAP_SMOOTHER_FC_JACOBI);
    assert_thinned_levels(&h, 1e-13);
    ck_assert_int_le(count_iterations(&h), PROBLEMS[_i].most_iterations);
}

/* Its fine points are not coupled, so R is the ideal restriction. */
START_TEST(pure_transport_along_a_line_is_solved_by_one_cycle)
{
    host_matrix a = start_matrix(200, 200, 400);
    for (int64_t i = 0; i < 200; i++) {
        if (i > 0)
            add_entry(&a, i - 1, -1);
        add_entry(&a, i, 1);
        end_row(&a);
    }
    const hierarchy h = air_hierarchy(a, (rap_amg_options){.coarse_rows = FEW_COARSE_ROWS});
    ck_assert_int_gt(amg_report(h.amg).levels, 3);
    ck_assert_double_le(reference_residual(a, apply(&h, ones(a.rows)), ones(a.rows)), 1e-10);
}

START_TEST(a_weights_update_follows_the_wind_without_symbolic_work)
{
    const test_type type = sampled_type_at(_i);
    if (is_complex(type.value))
        return;
    const rap_solve_options loose = {.tolerance = 1e-3};
    const host_matrix later = generated("supg:%d,swirl=0,time=0.01", side());
    const rap_amg_options options = {.method = RAP_METHOD_AIR};
    const matrix_form form = {.type = type};
    hierarchy h = new_hierarchy(new_context(), generated("supg:%d,swirl=0", side()), form, options);
    const hierarchy fresh = new_hierarchy(new_context(), later, form, options);
    const uint64_t old_r = hash_matrix(1, level_report(h.amg, 0).r);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, later, RAP_REUSE_AUTO));
    assert_only_numeric_work(h.ctx, before);
    ck_assert_int_eq(amg_report(h.amg).reuse, RAP_REUSE_WEIGHTS);
    ck_assert_uint_ne(hash_matrix(1, level_report(h.amg, 0).r), old_r);
    assert_thinned_levels(&h, is_single(type.value) ? 1e-5 : 1e-13);
    ck_assert_int_le(solve_ones(&h, loose), solve_ones(&fresh, loose) + 2);
}

START_TEST(updates_threads_and_budgets_keep_the_bits)
{
    const host_matrix a = generated("supg:%d", side());
    const hierarchy plain = air_hierarchy(a, (rap_amg_options){0});
    const rap_amg_options options = {.method = RAP_METHOD_AIR, .plan_budget = _i ? RAP_NONE : 0};
    hierarchy h =
        new_hierarchy(new_threaded_context(THREAD_COUNTS[2 * _i]), a, plain.form, options);
    ASSERT_OK(h.ctx, update_values(&h, generated("supg:%d,time=0.2", side()), RAP_REUSE_WEIGHTS));
    ASSERT_OK(h.ctx, update_values(&h, a, RAP_REUSE_WEIGHTS));
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&plain));
}

START_TEST(scale_and_sign_change_nothing)
{
    const host_matrix a = generated("upwind:%d", side());
    const hierarchy h = air_hierarchy(a, (rap_amg_options){0});
    const hierarchy scaled = air_hierarchy(scaled_matrix(a, -0x1p-100), (rap_amg_options){0});
    ck_assert_int_eq(amg_report(h.amg).levels, amg_report(scaled.amg).levels);
    for (int level = 0; level + 1 < amg_report(h.amg).levels; level++)
        assert_matrix_near(read_matrix(level_report(scaled.amg, level).r),
                           read_matrix(level_report(h.amg, level).r), 0);
}

static host_matrix hubs(int rows)
{
    return grid_with_linked_hubs(rows < 1000 ? 14 : 40, 2);
}

static host_matrix disordered_convection(int rows)
{
    return disordered(convection_grid(rows));
}

START_TEST(other_matrices_converge_too)
{
    host_matrix (*const kinds[])(int) = {grid, dirichlet_grid,       disordered_convection,
                                         hubs, disconnected_triples, star};
    const hierarchy h =
        air_hierarchy(kinds[_i](usual_rows()), (rap_amg_options){.cycle = (rap_cycle)(_i % 3)});
    ck_assert_int_le(count_iterations(&h), 60);
}

START_TEST(smoothers_and_methods_mix)
{
    const rap_amg_options options = {.method = _i ? RAP_METHOD_AIR : RAP_METHOD_CLASSICAL,
                                     .smoother = _i ? (rap_smoother)_i : RAP_SMOOTHER_FC_JACOBI};
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), options);
    const solution s = try_solve(&h, ones(h.a.rows), NULL, (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_eq(s.report.krylov, RAP_KRYLOV_GMRES);
}

void add_air_tests(TCase *tests)
{
    tcase_add_loop_test(tests, transport_takes_few_iterations, 0, COUNT(PROBLEMS));
    tcase_add_test(tests, pure_transport_along_a_line_is_solved_by_one_cycle);
    tcase_add_loop_test(tests, a_weights_update_follows_the_wind_without_symbolic_work, 0,
                        sampled_type_count());
    tcase_add_loop_test(tests, updates_threads_and_budgets_keep_the_bits, 0, 2);
    tcase_add_test(tests, scale_and_sign_change_nothing);
    tcase_add_loop_test(tests, other_matrices_converge_too, 0, 6);
    tcase_add_loop_test(tests, smoothers_and_methods_mix, 0, RAP_SMOOTHER_FC_JACOBI);
}
