/* What setup builds, and how it is inspected. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/log.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>

static rap_amg_options deep(rap_method method)
{
    return (rap_amg_options){.method = method, .coarse_rows = FEW_COARSE_ROWS};
}

static void assert_level_describes_its_matrices(const rap_amg *amg, int level, bool is_coarsest)
{
    const rap_level_report report = level_report(amg, level);
    ck_assert_int_eq(report.rows, csr_of(report.a).rows);
    ck_assert_int_eq(report.nnz, csr_of(report.a).nnz);
    ck_assert(!report.p == is_coarsest && !report.r == is_coarsest);
    if (is_coarsest)
        return;
    const host_matrix a = read_matrix(report.a);
    const host_matrix p = read_matrix(report.p);
    const host_matrix ap = reference_product(RAP_VALUE_DOUBLE, a, p);
    ck_assert_int_lt(p.cols, p.rows);
    ck_assert_int_eq(report.products,
                     count_products(a, p) + count_products(read_matrix(report.r), ap));
    assert_same_pattern(p, reference_op(reference_op(p, RAP_OP_TRANSPOSE), RAP_OP_TRANSPOSE));
}

START_TEST(reports_describe_the_levels)
{
    const hierarchy h = new_plain_hierarchy(grid(usual_rows()), deep(METHODS[_i]));
    const rap_amg_report report = amg_report(h.amg);
    ck_assert_int_ge(report.levels, 3);
    ck_assert_int_eq(report.method, METHODS[_i]);
    ck_assert_int_eq(report.smoother, RAP_SMOOTHER_CHEBYSHEV);
    ck_assert_int_eq(report.reuse, RAP_REUSE_REBUILD);
    ck_assert(report.coarsening_seconds > 0 && report.interpolation_seconds > 0 &&
              report.symbolic_seconds > 0 && report.numeric_seconds > 0 &&
              report.smoother_seconds > 0 && report.coarsest_seconds > 0);
    rap_level_report sum = {0};
    for (int level = 0; level < report.levels; level++) {
        assert_level_describes_its_matrices(h.amg, level, level == report.levels - 1);
        sum.rows += level_report(h.amg, level).rows;
        sum.nnz += level_report(h.amg, level).nnz;
        sum.bytes += level_report(h.amg, level).bytes;
    }
    ck_assert_double_eq_tol(report.grid_complexity, (double)sum.rows / (double)h.a.rows, 1e-12);
    ck_assert_double_eq_tol(report.operator_complexity, (double)sum.nnz / (double)h.a.nnz, 1e-12);
    ck_assert(sum.bytes > 0 && sum.bytes <= report.bytes);
    ck_assert_int_le(level_report(h.amg, report.levels - 1).rows, FEW_COARSE_ROWS);
    assert_galerkin_levels(&h);
}

START_TEST(reported_bytes_are_what_the_hierarchy_holds)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = new_plain_matrix(ctx, grid(test_size(40000, 400)));
    const int64_t before = context_report(ctx).bytes;
    rap_amg *amg = NULL;
    ASSERT_OK(ctx, rap_amg_setup(ctx, a, NULL, &amg));
    const rap_amg_report report = amg_report(keep_amg(amg));
    const int64_t bookkeeping = 65536;
    ck_assert_int_eq(report.method, RAP_METHOD_CLASSICAL);
    ck_assert_int_le(report.bytes, context_report(ctx).bytes - before);
    ck_assert_int_ge(report.bytes, context_report(ctx).bytes - before - bookkeeping);
}

START_TEST(budget_limits_the_schedules_and_keeps_the_bits)
{
    const host_matrix a = diffusion(test_size(40, 10), 0);
    rap_amg_options options = deep(METHODS[_i]);
    const hierarchy full = new_plain_hierarchy(a, options);
    const int64_t budgets[] = {amg_report(full.amg).schedule_bytes / 2, RAP_NONE};
    ck_assert_int_gt(budgets[0], 0);
    for (int i = 0; i < COUNT(budgets); i++) {
        options.plan_budget = budgets[i];
        const hierarchy limited = new_plain_hierarchy(a, options);
        ck_assert_int_le(amg_report(limited.amg).schedule_bytes, i ? 0 : budgets[i]);
        ck_assert_uint_eq(fingerprint(&limited), fingerprint(&full));
    }
}

START_TEST(thread_count_does_not_change_the_bits)
{
    const host_matrix a = generated("mesh:%d", test_size(22, 5));
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = (rap_smoother)(1 + _i % 3)};
    const rap_solve_options solve = {.krylov = (rap_krylov)(1 + _i % 3), .max_iterations = 4};
    uint64_t first = 0;
    const number *first_x = NULL;
    for (int i = 0; i < COUNT(THREAD_COUNTS); i++) {
        const hierarchy h = new_hierarchy(new_threaded_context(THREAD_COUNTS[i]), a,
                                          (matrix_form){.type = DOUBLE_32}, options);
        const number *x = try_solve(&h, ones(a.rows), NULL, solve).x;
        if (i == 0) {
            first = fingerprint(&h);
            first_x = x;
        }
        ck_assert_uint_eq(fingerprint(&h), first);
        assert_same_bits(x, first_x, a.rows);
    }
}

START_TEST(sign_and_scale_do_not_change_the_hierarchy)
{
    static const double factors[] = {-1, 0x1p-100, -0x1p100};
    const host_matrix a = diffusion(test_size(50, 10), 0);
    const hierarchy plain = new_plain_hierarchy(a, deep(METHODS[_i]));
    const int levels = amg_report(plain.amg).levels;
    const number *z = apply(&plain, ones(a.rows));
    for (int i = 0; i < COUNT(factors); i++) {
        const hierarchy h = new_plain_hierarchy(scaled_matrix(a, factors[i]), deep(METHODS[_i]));
        ck_assert_int_eq(amg_report(h.amg).levels, levels);
        for (int level = 0; level + 1 < levels; level++)
            assert_matrix_near(read_matrix(level_report(h.amg, level).p),
                               read_matrix(level_report(plain.amg, level).p), 0);
        number *r = ones(a.rows);
        for (int64_t k = 0; k < a.rows; k++)
            r[k] = factors[i];
        assert_values_near(apply(&h, r), z, a.rows, 1e-12);
    }
}

START_TEST(max_levels_and_coarse_rows_stop_the_coarsening)
{
    const host_matrix a = grid(usual_rows());
    rap_amg_options options = deep(METHODS[_i]);
    for (options.max_levels = 1; options.max_levels <= 2; options.max_levels++) {
        const hierarchy h = new_plain_hierarchy(a, options);
        ck_assert_int_eq(amg_report(h.amg).levels, options.max_levels);
        (void)count_iterations(&h);
    }
    const hierarchy direct = new_plain_hierarchy(
        convection_grid(100), (rap_amg_options){.method = METHODS[_i], .coarse_rows = 100});
    ck_assert_int_eq(amg_report(direct.amg).levels, 1);
    ck_assert_int_eq(count_iterations(&direct), 1);
}

/* Whether some coarse point reaches further than along one line of the grid. */
static bool interpolates_across_lines(rap_method method, double strength_threshold)
{
    enum { SIDE = 16 };
    const rap_amg_options options = {.method = method, .strength_threshold = strength_threshold};
    const hierarchy h = new_plain_hierarchy(anisotropic_grid(SIDE * SIDE), options);
    const host_matrix r = read_matrix(level_report(h.amg, 0).r);
    bool across = false;
    for (int64_t i = 0; i < r.rows; i++)
        across |= r.columns[r.offsets[i]] / SIDE != r.columns[r.offsets[i + 1] - 1] / SIDE;
    return across;
}

START_TEST(strength_threshold_decides_whether_weak_links_count)
{
    ck_assert(!interpolates_across_lines(METHODS[_i], 0.5));
    ck_assert(interpolates_across_lines(METHODS[_i], RAP_NONE));
}

START_TEST(max_row_sum_leaves_dominant_rows_to_the_smoother)
{
    const host_matrix a = shifted_grid(usual_rows(), 100);
    ck_assert_int_eq(amg_report(new_plain_hierarchy(a, (rap_amg_options){0}).amg).levels, 1);
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.max_row_sum = 1});
    ck_assert_int_gt(amg_report(h.amg).levels, 1);
}

START_TEST(log_follows_setup_update_and_solve)
{
    test_log *log = NULL;
    const hierarchy h = new_hierarchy(new_context_with(log_options(RAP_LOG_TRACE, &log)), grid(100),
                                      (matrix_form){.type = DOUBLE_32}, (rap_amg_options){0});
    ck_assert_int_gt(log->counts[RAP_LOG_PROGRESS], 0);
    assert_logged(log, "rap_amg_setup(");
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    assert_logged(log, "rap_amg_update(");
    (void)count_iterations(&h);
    assert_logged(log, "rap_amg_solve(");
    ck_assert_int_eq(log->counts[RAP_LOG_ERROR], 0);
}

/* Linear interpolation on a chain, from its odd rows. */
static host_matrix linear_prolongator(int rows)
{
    host_matrix p = start_matrix(rows, rows / 2, 2 * rows);
    for (int i = 0; i < rows; i++) {
        if (i % 2 == 0 && i > 0)
            add_entry(&p, i / 2 - 1, 0.5);
        if (i / 2 < p.cols)
            add_entry(&p, i / 2, i % 2 ? 1 : 0.5);
        end_row(&p);
    }
    return p;
}

START_TEST(own_splitting_of_a_chain_gives_linear_interpolation)
{
    enum { ROWS = 41 };
    uint8_t is_coarse[ROWS];
    for (int i = 0; i < ROWS; i++)
        is_coarse[i] = i % 2 ? 255 : 0;
    rap_context *ctx = new_context();
    const rap_matrix *a = new_matrix(ctx, chain(ROWS), (matrix_form){.place = (placement)_i});
    rap_matrix *p = NULL;
    ASSERT_OK(ctx, rap_classical_prolongator(a, is_coarse, NULL, &p));
    assert_matrix_near(read_matrix(keep_matrix(p)), linear_prolongator(ROWS), 1e-15);
}

static void assert_keeps_own_prolongators(const hierarchy *h, const host_matrix own[2])
{
    ck_assert_int_gt(amg_report(h->amg).levels, 3);
    for (int level = 0; level < 2; level++)
        assert_matrix_near(read_matrix(level_report(h->amg, level).p), own[level], 0);
    assert_galerkin_levels(h);
}

START_TEST(own_prolongators_are_copied_and_survive_every_update)
{
    rap_context *ctx = new_context();
    const host_matrix own[] = {linear_prolongator(127), linear_prolongator(63)};
    const matrix_form form = {.place = WRAP_HOST, .base = 1};
    rap_matrix *given[] = {new_matrix(ctx, own[0], form), new_plain_matrix(ctx, own[1])};
    rap_amg_options options = deep(METHODS[_i]);
    options.prolongators = (const rap_matrix *const *)given;
    options.prolongator_count = COUNT(own);
    hierarchy h = new_hierarchy(ctx, chain(127), form, options);
    write_values(given[0], scaled_matrix(own[0], NAN).values);
    given[0] = given[1] = NULL;
    assert_keeps_own_prolongators(&h, own);
    ck_assert_int_le(count_iterations(&h), 15);

    for (rap_reuse reuse = RAP_REUSE_GALERKIN; reuse <= RAP_REUSE_REBUILD; reuse++) {
        if (reuse == RAP_REUSE_WEIGHTS && options.method == RAP_METHOD_CLASSICAL)
            continue;
        ASSERT_OK(ctx, update_values(&h, with_entry(h.a, 9, 9, 3 + (int)reuse), reuse));
        assert_keeps_own_prolongators(&h, own);
    }
}

/* A rigid motion changes no distance, so it moves two nodes equally along the line between them. */
static void assert_rigid(rap_array shape, const number *positions, const number *mode)
{
    for (int64_t i = 1; i < shape.rows; i++) {
        number stretch = 0;
        for (int64_t d = 0; d < shape.cols; d++)
            stretch +=
                (mode[i * shape.cols + d] - mode[(i - 1) * shape.cols + d]) *
                (positions[array_index(shape, i, d)] - positions[array_index(shape, i - 1, d)]);
        ck_assert_double_le(cabs(stretch), 1e-4);
    }
}

START_TEST(rigid_body_modes_are_rigid_and_independent)
{
    enum { NODES = 9, MOST_MODES = 6 };
    rap_context *ctx = new_context();
    generator random = {(uint64_t)_i, type_at(_i).value, true};
    if (is_complex(random.type))
        random.type = RAP_VALUE_DOUBLE;
    const rap_array shape = {.rows = NODES,
                             .cols = 2 + _i % 2,
                             .value_type = random.type,
                             .layout = (rap_layout)(_i / 2 % 2)};
    const number *positions = random_numbers(&random, array_extent(shape));
    rap_dense *modes = NULL;
    ASSERT_OK(ctx, rap_rigid_body_modes(new_dense(ctx, shape, positions, random_placement(&random)),
                                        &modes));
    const rap_array made = array_of(keep_dense(modes));
    const int count = shape.cols == 2 ? 3 : MOST_MODES;
    ck_assert(made.rows == array_extent(shape) && made.cols == count);
    ck_assert(made.value_type == random.type && made.layout == RAP_LAYOUT_COLUMN_MAJOR);
    const number *values = read_dense(modes);
    number gram[MOST_MODES * MOST_MODES];
    for (int i = 0; i < count; i++) {
        assert_rigid(shape, positions, values + i * made.rows);
        for (int j = 0; j < count; j++)
            gram[i * count + j] =
                reference_dot(values + i * made.rows, values + j * made.rows, made.rows) -
                (i == j ? 1e-3 : 0);
    }
    ck_assert(is_positive_definite(gram, count));
}

START_TEST(tentative_prolongator_spans_the_near_nullspace)
{
    const hierarchy h = elasticity_hierarchy(new_context(), DOUBLE_32, test_size(6, 3),
                                             (rap_amg_options){.method = METHODS[2]});
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    number *translation = new_array(p.rows, sizeof *translation);
    for (int64_t i = 1; i < p.rows; i += 3)
        translation[i] = 1;
    /* Its columns are orthonormal, so P * R projects onto their span. */
    const number *coarse = reference_spmv(reference_op(p, RAP_OP_TRANSPOSE), translation);
    assert_values_near(reference_spmv(p, coarse), translation, p.rows, 1e-12);
}

void add_level_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reports_describe_the_levels, 0, COUNT(METHODS));
    tcase_add_test(tests, reported_bytes_are_what_the_hierarchy_holds);
    tcase_add_loop_test(tests, budget_limits_the_schedules_and_keeps_the_bits, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, thread_count_does_not_change_the_bits, 0, test_size(6, 2));
    tcase_add_loop_test(tests, sign_and_scale_do_not_change_the_hierarchy, 0, COUNT(METHODS));
    tcase_add_loop_test(tests, max_levels_and_coarse_rows_stop_the_coarsening, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, strength_threshold_decides_whether_weak_links_count, 0,
                        COUNT(METHODS));
    tcase_add_test(tests, max_row_sum_leaves_dominant_rows_to_the_smoother);
    tcase_add_test(tests, log_follows_setup_update_and_solve);
    tcase_add_loop_test(tests, own_splitting_of_a_chain_gives_linear_interpolation, 0, PLACEMENTS);
    tcase_add_loop_test(tests, own_prolongators_are_copied_and_survive_every_update, 0,
                        MAIN_METHODS);
    tcase_add_loop_test(tests, rigid_body_modes_are_rigid_and_independent, 0, 8);
    tcase_add_test(tests, tentative_prolongator_spans_the_near_nullspace);
}
