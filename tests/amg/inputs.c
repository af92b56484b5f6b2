/* Awkward inputs that must solve, with both methods. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static host_matrix identity(int rows)
{
    return identity_matrix(rows);
}

static host_matrix dominant_grid(int rows)
{
    return shifted_grid(rows, 1e6);
}

static host_matrix bare_dirichlet_grid(int rows)
{
    return without_zeros(dirichlet_grid(rows));
}

static host_matrix negated_grid(int rows)
{
    return scaled_matrix(grid(rows), -1);
}

static host_matrix tiny_grid(int rows)
{
    return scaled_matrix(grid(rows), 1e-30);
}

/* Rows that fix their unknown keep their 1 beside coefficients the size of a Young's modulus. */
static host_matrix stiff_dirichlet_grid(int rows)
{
    const host_matrix a = bare_dirichlet_grid(rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; a.offsets[i + 1] - a.offsets[i] > 1 && k < a.offsets[i + 1];
             k++)
            a.values[k] *= 1e11;
    return a;
}

/* A chain of varying conductance with free ends, which stored zeros cut every `length` rows. */
static host_matrix floating_parts(int rows, int length)
{
    const host_matrix a = scaled_matrix(chain(rows), 0);
    for (int i = 0; i + 1 < rows; i++) {
        const double conductance = (i + 1) % length ? 1.1 + sin(0.1 * i) : 0;
        number *edge = a.values + a.offsets[i + 1];
        edge[-2] += conductance;
        edge[-1] = edge[0] = -conductance;
        edge[1] = conductance;
    }
    return a;
}

static host_matrix floating_chain(int rows)
{
    return floating_parts(rows, rows);
}

static host_matrix floating_pieces(int rows)
{
    return floating_parts(rows, 10);
}

/* A grid, and one more unknown that is tied to all of it. */
static host_matrix grid_with_hub(int rows)
{
    const host_matrix g = shifted_grid(rows, 1);
    host_matrix a = start_matrix(g.rows + 1, g.rows + 1, g.nnz + 2 * g.rows + 1);
    for (int64_t i = 0; i < g.rows; i++) {
        for (int64_t k = g.offsets[i]; k < g.offsets[i + 1]; k++)
            add_entry(&a, g.columns[k], g.values[k]);
        add_entry(&a, g.rows, -1);
        end_row(&a);
    }
    for (int64_t j = 0; j <= g.rows; j++)
        add_entry(&a, j, j < g.rows ? -1 : (double)g.rows);
    end_row(&a);
    return a;
}

/* Upwind transport along both axes, with a thousandth of it in diffusion. */
static host_matrix upwind_grid(int rows)
{
    const host_matrix a = scaled_matrix(grid(rows), 1e-3);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1] && a.columns[k] <= i; k++)
            a.values[k] += a.columns[k] == i ? 2 : -1;
    return a;
}

/* Where nothing coarsens, even the small size is above the limit of a dense solve. */
static const struct {
    const char *name;
    host_matrix (*make)(int rows);
    int rows, small_rows, most_iterations;
} INPUTS[] = {
    {"identity", identity, 100000, 1100, 2},
    {"1 x 1", chain, 1, 1, 1},
    {"2 x 2", chain, 2, 2, 1},
    {"dominant", dominant_grid, 40000, 1100, 10},
    {"disconnected", disconnected_triples, 90000, 3300, 15},
    {"Dirichlet rows with zeros", dirichlet_grid, 10000, 144, 25},
    {"Dirichlet rows", bare_dirichlet_grid, 10000, 144, 25},
    {"negated", negated_grid, 10000, 100, 25},
    {"times 1e-30", tiny_grid, 10000, 100, 25},
    {"star", star, 9000, 1100, 15},
    {"Neumann", neumann_grid, 10000, 100, 25},
    {"Dirichlet rows beside large ones", stiff_dirichlet_grid, 10000, 144, 25},
    {"floating pieces", floating_pieces, 5000, 400, 15},
    {"grid with a hub", grid_with_hub, 10000, 400, 25},
    {"upwind", upwind_grid, 10000, 144, 40},
    {"Neumann, on one level", neumann_grid, 16, 16, 3},
};

/* The right-hand side is A times a random vector, so it is consistent where A is singular. */
static void assert_solves(const hierarchy *h, const char *name, int most_iterations)
{
    generator random = {.state = 7, .inexact = true};
    const number *b = reference_spmv(h->a, random_numbers(&random, h->a.rows));
    const solution s = try_solve(h, b, NULL, (rap_solve_options){0});
    ck_assert_msg(s.status == RAP_SUCCESS && s.report.iterations <= most_iterations,
                  "%s: %s after %d iterations, with residual %g", name,
                  rap_stop_string(s.report.stop), (int)s.report.iterations, s.report.residual);
}

static void assert_memory_is_proportional(const hierarchy *h)
{
    const int64_t per_entry = 1000;
    const int64_t fixed = INT64_C(4) << 20;
    ck_assert_int_le(context_report(h->ctx).peak_bytes, fixed + per_entry * h->a.nnz);
}

START_TEST(awkward_input_solves_before_and_after_an_update)
{
    const int input = _i / MAIN_METHODS;
    const rap_method method = METHODS[_i % MAIN_METHODS];
    const host_matrix a =
        INPUTS[input].make(test_size(INPUTS[input].rows, INPUTS[input].small_rows));
    for (int smoother = 0; smoother < test_size(3, 1); smoother++) {
        const rap_amg_options options = {
            .method = method, .smoother = (rap_smoother)(smoother ? 2 * smoother - 1 : 0)};
        const int most = INPUTS[input].most_iterations * (smoother ? 2 : 1);
        hierarchy h = new_plain_hierarchy(a, options);
        assert_memory_is_proportional(&h);
        assert_solves(&h, INPUTS[input].name, most);
        const rap_reuse reuse = _i % MAIN_METHODS ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN;
        ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(a, 3), reuse));
        assert_solves(&h, INPUTS[input].name, most);
    }
}

/* The coarsest matrix's null vector is rounding error from every level above it. */
START_TEST(a_deep_singular_hierarchy_stays_definite)
{
    const host_matrix a = floating_chain(test_size(30000, 300));
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i]});
    number *b = new_array(a.rows, sizeof *b);
    for (int64_t i = 0; i < a.rows; i++)
        b[i] = i % 2 ? 1 : -1;
    ASSERT_OK(h.ctx, try_solve(&h, b, NULL, (rap_solve_options){.krylov = RAP_KRYLOV_CG}).status);
}

START_TEST(one_level_works_in_every_call)
{
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS], .max_levels = 1};
    const host_matrix a = _i < MAIN_METHODS ? chain(5) : shifted_grid(1100, 20);
    hierarchy h = new_plain_hierarchy(a, options);
    for (int i = 0; i < 4; i++) {
        if (i != RAP_REUSE_WEIGHTS || options.method != RAP_METHOD_CLASSICAL)
            ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(a, 2 + i), (rap_reuse)i));
        (void)solve_ones(&h, (rap_solve_options){.krylov = (rap_krylov)(1 + i)});
    }
    ck_assert_double_lt(reference_residual(h.a, apply(&h, ones(a.rows)), ones(a.rows)), 0.5);
    const rap_amg_report report = amg_report(h.amg);
    ck_assert(report.levels == 1 && report.operator_complexity == 1 && report.grid_complexity == 1);
    ck_assert_ptr_null(level_report(h.amg, 0).p);
    assert_memory_is_proportional(&h);
}

START_TEST(an_empty_matrix_is_solved)
{
    const hierarchy h =
        new_plain_hierarchy(empty_matrix(0, 0), (rap_amg_options){.method = METHODS[_i]});
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_AUTO));
    ck_assert_int_eq(count_iterations(&h), 0);
}

START_TEST(order_duplicates_and_zeros_do_not_matter)
{
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = (rap_smoother)(1 + _i % 3)};
    const int side = test_size(40, 10);
    hierarchy clean = new_plain_hierarchy(diffusion(side, 0), options);
    hierarchy messy = new_plain_hierarchy(disordered(clean.a), options);
    const rap_reuse reuse = _i % MAIN_METHODS ? RAP_REUSE_WEIGHTS : RAP_REUSE_GALERKIN;
    for (int step = 0; step < 2; step++) {
        const solution s = try_solve(&messy, ones(messy.a.rows), NULL, (rap_solve_options){0});
        ASSERT_OK(messy.ctx, s.status);
        ck_assert_int_eq(s.report.krylov, RAP_KRYLOV_CG);
        ck_assert_int_le(s.report.iterations, count_iterations(&clean) + 2);
        ASSERT_OK(clean.ctx, update_values(&clean, diffusion(side, 0.01), reuse));
        ASSERT_OK(messy.ctx, update_values(&messy, disordered(clean.a), reuse));
    }
}

/* A chain's aggregates have about three rows. The modes are waves, then a repeat and a zero. */
START_TEST(aggregates_may_be_smaller_than_the_number_of_modes)
{
    static const int counts[] = {6, 8, 40};
    const int rows = test_size(600, 90);
    const rap_array shape = {.rows = rows, .cols = counts[_i], .layout = (rap_layout)(_i % 2)};
    number *modes = new_array(array_extent(shape), sizeof *modes);
    for (int j = 0; j < counts[_i]; j++)
        for (int i = 0; i < rows; i++)
            modes[array_index(shape, i, j)] = j == 7 ? 0 : ccos(3.0 * (j == 6 ? 1 : j) * i / rows);
    rap_context *ctx = new_context();
    const rap_amg_options options = {.near_nullspace = new_dense(ctx, shape, modes, WRAP_HOST)};
    hierarchy h = new_hierarchy(ctx, chain(rows), (matrix_form){.type = DOUBLE_32}, options);
    assert_solves(&h, "at setup", 40);
    ASSERT_OK(ctx, update_values(&h, with_entry(h.a, 3, 3, 5), RAP_REUSE_WEIGHTS));
    assert_solves(&h, "after an update", 40);
}

START_TEST(block_size_alone_chooses_aggregation)
{
    const hierarchy h = new_plain_hierarchy(generated("elasticity:%d", test_size(6, 2)),
                                            (rap_amg_options){.block_size = 3});
    ck_assert_int_eq(amg_report(h.amg).method, RAP_METHOD_AGGREGATION);
    ck_assert_int_eq(level_report(h.amg, 1).rows % 3, 0);
    assert_solves(&h, "elasticity", 60);
}

void add_input_tests(TCase *tests)
{
    tcase_add_loop_test(tests, awkward_input_solves_before_and_after_an_update, 0,
                        COUNT(INPUTS) * MAIN_METHODS);
    tcase_add_loop_test(tests, a_deep_singular_hierarchy_stays_definite, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, one_level_works_in_every_call, 0, 2 * MAIN_METHODS);
    tcase_add_loop_test(tests, an_empty_matrix_is_solved, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, order_duplicates_and_zeros_do_not_matter, 0, test_size(6, 3));
    tcase_add_loop_test(tests, aggregates_may_be_smaller_than_the_number_of_modes, 0, 3);
    tcase_add_test(tests, block_size_alone_chooses_aggregation);
}
