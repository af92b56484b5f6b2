/* The SELL copies that a cycle reads, forced onto small matrices by RAP_MIXED_ON or _SHORT. */
#include "amg/hard_matrices.h"
#include "amg/suite.h"
#include "support/log.h"
#include "support/random.h"
#include "support/reference.h"

#include <math.h>
#include <string.h>

/* Too many for a dense solve, and no whole number of a copy's panels. */
enum { SIDE = 35, ROWS = SIDE * SIDE };

static host_matrix on_diagonals(void)
{
    return diffusion(SIDE, 0);
}

static host_matrix with_uneven_rows(void)
{
    return generated("mesh:11");
}

/* Strides that lead backwards need 32 bits. */
static host_matrix with_reversed_rows(void)
{
    return with_rows_reversed(on_diagonals());
}

/* A chain, in which every `gap`-th point is also tied to the first. */
static host_matrix chain_with_ties(int rows, int gap)
{
    host_matrix a = start_matrix(rows, rows, 5 * rows);
    for (int i = 0; i < rows; i++) {
        if (i > 0 && i % gap == 0)
            add_entry(&a, 0, -1e-3);
        if (i > 0)
            add_entry(&a, i - 1, -1.1);
        add_entry(&a, i, i == 0 ? 3 : 2.3);
        if (i + 1 < rows)
            add_entry(&a, i + 1, -1.1);
        for (int j = gap; i == 0 && j < rows; j += gap)
            add_entry(&a, j, -1e-3);
        end_row(&a);
    }
    return a;
}

/* Its length does not fit a byte. */
static host_matrix with_a_long_row(void)
{
    return chain_with_ties(ROWS, 4);
}

/* In full size, further apart than a 16-bit stride reaches. */
static host_matrix with_far_columns(void)
{
    const int rows = test_size(70000, ROWS);
    return chain_with_ties(rows, rows - 1);
}

/* The disc spans whole panels, and the last row of some. */
static host_matrix with_empty_rows(void)
{
    return without_zeros(with_inactive_cells((region){.side = 48, .radius = 0.45}, 0.1));
}

static host_matrix (*const SHAPES[])(void) = {on_diagonals,    with_uneven_rows, with_reversed_rows,
                                              with_a_long_row, with_far_columns, with_empty_rows};

/* 32 bits leave a double 21 binary digits. */
static host_matrix rounded_to_32_bits(host_matrix a)
{
    a = scaled_matrix(a, 1);
    for (int64_t k = 0; k < a.nnz; k++) {
        int exponent = 0;
        const double fraction = frexp(creal(a.values[k]), &exponent);
        a.values[k] = ldexp(round(ldexp(fraction, 21)), exponent - 21);
    }
    return a;
}

/* 16 bits leave it 5, which are rounded up from a little over a half. The diagonal takes what each
 * row loses. */
static host_matrix rounded_to_16_bits(host_matrix a)
{
    const host_matrix b = scaled_matrix(a, 1);
    for (int64_t i = 0; i < a.rows; i++) {
        number lost = 0;
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            int exponent = 0;
            const double digits = ldexp(frexp(creal(a.values[k]), &exponent), 5);
            b.values[k] = ldexp(trunc(digits + copysign(0x7f35.8p-16, digits)), exponent - 5);
            lost += a.values[k] - b.values[k];
        }
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            b.values[k] += a.columns[k] == i ? lost : 0;
    }
    return b;
}

/* The loop tests of a copy take each shape in both of its precisions. */
enum { ROUNDED_SHAPES = 2 * COUNT(SHAPES) };

static host_matrix shape_at(int i)
{
    return SHAPES[i / 2]();
}

static rap_mixed_precision precision_at(int i)
{
    return i % 2 ? RAP_MIXED_SHORT : RAP_MIXED_ON;
}

/* Two sweeps from zero, which multiply by `rounded`. */
static number *reference_l1_jacobi(host_matrix a, host_matrix rounded, const number *b)
{
    number *x = new_array(a.rows, sizeof *x);
    for (int sweep = 0; sweep < 2; sweep++) {
        const number *product = reference_spmv(rounded, x);
        for (int64_t i = 0; i < a.rows; i++) {
            double size = 0;
            for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
                size += cabs(a.values[k]);
            x[i] += size > 0 ? (b[i] - product[i]) / size : 0;
        }
    }
    return x;
}

/* Zero in the empty rows. */
static number *right_hand_side(host_matrix a, rap_value_type type)
{
    generator random = {.type = type, .inexact = true};
    return reference_spmv(a, random_numbers(&random, a.rows));
}

START_TEST(a_sweep_rounds_the_entries_and_nothing_else)
{
    const rap_amg_options options = {
        .smoother = RAP_SMOOTHER_L1_JACOBI, .max_levels = 1, .mixed_precision = precision_at(_i)};
    const host_matrix a = shape_at(_i);
    const bool is_short = options.mixed_precision == RAP_MIXED_SHORT;
    const hierarchy h = new_plain_hierarchy(a, options);
    const number *b = right_hand_side(a, RAP_VALUE_DOUBLE);
    ck_assert(level_report(h.amg, 0).is_mixed);
    ck_assert_int_eq(level_report(h.amg, 0).entry_bits, is_short ? 16 : 32);
    const host_matrix rounded = (is_short ? rounded_to_16_bits : rounded_to_32_bits)(a);
    /* What the diagonal takes is itself rounded to 32 bits. */
    assert_values_near(apply(&h, b), reference_l1_jacobi(a, rounded, b), a.rows,
                       is_short ? 1e-7 : 1e-14);
}

/* The copy is then all that the hierarchy has of the first pattern. */
START_TEST(a_later_matrix_may_lack_entries_of_the_copy)
{
    const rap_amg_options options = {.mixed_precision = precision_at(_i)};
    hierarchy h = new_plain_hierarchy(shape_at(_i), options);
    hierarchy zeros = new_plain_hierarchy(h.a, options);
    const host_matrix cut = with_entry(with_entry(h.a, 0, 1, 0), 1, 0, 0);
    ASSERT_OK(zeros.ctx, update_values(&zeros, cut, RAP_REUSE_GALERKIN));
    h.matrix = new_plain_matrix(h.ctx, without_zeros(cut));
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    const number *b = right_hand_side(cut, RAP_VALUE_DOUBLE);
    assert_same_bits(apply(&h, b), apply(&zeros, b), cut.rows);
}

/* On diagonals, the copy marks the gaps in the pattern by a minus zero. */
START_TEST(an_entry_of_minus_zero_is_no_gap)
{
    const rap_amg_options options = {.mixed_precision = RAP_MIXED_ON};
    const matrix_form form = {.type = sampled_type_at(_i)};
    const int row = ROWS / 2;
    const host_matrix a = grid(ROWS);
    const host_matrix faint =
        with_entry(with_entry(a, row, row + 1, conj(-0.0)), row + 1, row, -1e-320);
    hierarchy h = new_hierarchy(new_context(), faint, form, options);
    hierarchy zeros = new_hierarchy(new_context(), faint, form, options);
    const host_matrix cut = with_entry(with_entry(a, 0, 1, 0), 1, 0, 0);
    ASSERT_OK(zeros.ctx, update_values(&zeros, cut, RAP_REUSE_GALERKIN));
    h.matrix = new_matrix(h.ctx, without_zeros(cut), form);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_GALERKIN));
    assert_same_bits(apply(&h, ones(ROWS)), apply(&zeros, ones(ROWS)), ROWS);
}

static void assert_solves_exact_matrix(const hierarchy *h)
{
    const number *b = right_hand_side(h->a, RAP_VALUE_DOUBLE);
    const solution s = try_solve(h, b, NULL, (rap_solve_options){.tolerance = 1e-13});
    ASSERT_OK(h->ctx, s.status);
    ck_assert_int_le(s.report.iterations, 30);
    ck_assert_double_le(reference_residual(h->a, s.x, b), 1.1e-13);
    assert_galerkin_levels(h);
}

START_TEST(the_krylov_method_sees_the_exact_matrix)
{
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .mixed_precision = RAP_MIXED_ON};
    const hierarchy h = new_plain_hierarchy(SHAPES[_i / MAIN_METHODS](), options);
    assert_solves_exact_matrix(&h);
}

START_TEST(threads_and_the_budget_do_not_change_the_bits)
{
    const host_matrix a = shape_at(_i);
    const number *b = right_hand_side(a, RAP_VALUE_DOUBLE);
    const number *first = NULL;
    for (int k = 0; k < test_size(2 * COUNT(THREAD_COUNTS), 2); k++) {
        const rap_amg_options options = {.mixed_precision = precision_at(_i),
                                         .plan_budget = k % 2 ? RAP_NONE : 0};
        const hierarchy h =
            new_hierarchy(new_threaded_context(THREAD_COUNTS[k % COUNT(THREAD_COUNTS)]), a,
                          (matrix_form){.type = DOUBLE_32}, options);
        const number *x = try_solve(&h, b, NULL, (rap_solve_options){.max_iterations = 3}).x;
        first = first ? first : x;
        assert_same_bits(x, first, a.rows);
    }
}

static number nudge(int64_t row, int64_t col, number value, const void *user)
{
    (void)user;
    return row == col ? value * (1 + 1 / (3.0 + (double)row)) : value;
}

/* The grid's entries are exact in 32 bits, and the nudged ones are not. */
START_TEST(an_update_refills_every_copy)
{
    const rap_amg_options options = {.method = METHODS[_i], .mixed_precision = RAP_MIXED_ON};
    const rap_reuse reuse = _i == 0 ? RAP_REUSE_GALERKIN : RAP_REUSE_WEIGHTS;
    const host_matrix first = grid(ROWS);
    const host_matrix later = changed(first, nudge, NULL);
    hierarchy h = new_plain_hierarchy(first, options);
    hierarchy exact = new_plain_hierarchy(first, (rap_amg_options){.method = options.method});
    const uint64_t original = fingerprint(&h);
    (void)count_iterations(&h);
    const rap_context_report before = context_report(h.ctx);
    ASSERT_OK(h.ctx, update_values(&h, later, reuse));
    assert_only_numeric_work(h.ctx, before);
    ASSERT_OK(exact.ctx, update_values(&exact, later, reuse));
    assert_values_near(apply(&h, ones(ROWS)), apply(&exact, ones(ROWS)), ROWS, 1e-3);
    (void)solve_ones(&h, (rap_solve_options){.tolerance = 1e-12});
    ASSERT_OK(h.ctx, update_values(&h, first, reuse));
    ck_assert_uint_eq(fingerprint(&h), original);
}

START_TEST(short_words_follow_updates_and_leave_the_krylov_method_exact)
{
    const rap_amg_options options = {.mixed_precision = RAP_MIXED_SHORT};
    hierarchy h = new_plain_hierarchy(SHAPES[_i](), options);
    const host_matrix first = h.a;
    const uint64_t original = fingerprint(&h);
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(first, 1.03), RAP_REUSE_GALERKIN));
    assert_solves_exact_matrix(&h);
    ASSERT_OK(h.ctx, update_values(&h, first, RAP_REUSE_GALERKIN));
    ck_assert_uint_eq(fingerprint(&h), original);
}

START_TEST(a_solve_without_an_update_refills_the_finest_copy)
{
    hierarchy h =
        new_plain_hierarchy(grid(ROWS), (rap_amg_options){.mixed_precision = RAP_MIXED_ON});
    (void)count_iterations(&h);
    h.a = changed(h.a, nudge, NULL);
    write_values(h.matrix, h.a.values);
    (void)solve_ones(&h, (rap_solve_options){.tolerance = 1e-12});
}

/* An update hashes the values while it fills the copy, and a solve hashes them on their own. */
START_TEST(a_solve_tells_whether_the_values_are_those_of_the_update)
{
    test_log *log = NULL;
    const host_matrix a = _i % 2 ? with_uneven_rows() : grid(ROWS);
    hierarchy h = new_hierarchy(new_context_with(log_options(RAP_LOG_INFO, &log)), a,
                                (matrix_form){.type = sampled_type_at(_i)},
                                (rap_amg_options){.mixed_precision = RAP_MIXED_ON});
    const rap_solve_options one_iteration = {.max_iterations = 1};
    ASSERT_OK(h.ctx, update_values(&h, changed(a, nudge, NULL), RAP_REUSE_GALERKIN));
    (void)try_solve(&h, ones(a.rows), NULL, one_iteration);
    ck_assert_ptr_null(strstr(log->text, "the values have changed"));
    h.a.values[a.nnz - 1] *= 2;
    write_values(h.matrix, h.a.values);
    (void)try_solve(&h, ones(a.rows), NULL, one_iteration);
    assert_logged(log, "the values have changed");
}

static rap_krylov krylov_after_update(hierarchy *h, host_matrix values)
{
    ASSERT_OK(h->ctx, update_values(h, values, RAP_REUSE_GALERKIN));
    const rap_solve_options one_iteration = {.max_iterations = 1};
    return try_solve(h, ones(values.rows), NULL, one_iteration).report.krylov;
}

/* On the grid, each row and column still holds the same values as its mirror image. */
static host_matrix with_an_eddy(host_matrix a, int corner)
{
    const int around[] = {corner, corner + 1, corner + 1 + SIDE, corner + SIDE, corner};
    for (int k = 0; k + 1 < COUNT(around); k++)
        a = with_entry(with_entry(a, around[k], around[k + 1], -0.5), around[k + 1], around[k], -1);
    return a;
}

START_TEST(an_update_tells_whether_the_values_are_hermitian)
{
    const test_type type = sampled_type_at(_i / 2);
    const host_matrix a = _i % 2 ? with_uneven_rows() : grid(ROWS);
    const int row = SIDE * SIDE / 2;
    const number link = is_complex(type.value) ? -0.5 + 0.25 * I : -0.5;
    const host_matrix one_way = with_entry(a, row, row + 1, link);
    hierarchy h = new_hierarchy(new_context(), a, (matrix_form){.type = type},
                                (rap_amg_options){.mixed_precision = RAP_MIXED_ON});
    ck_assert_int_ne(krylov_after_update(&h, one_way), RAP_KRYLOV_CG);
    ck_assert_int_eq(krylov_after_update(&h, with_entry(one_way, row + 1, row, conj(link))),
                     RAP_KRYLOV_CG);
    ck_assert_int_eq(krylov_after_update(&h, with_entry(one_way, row + 1, row, conj(link) + 1e-15)),
                     RAP_KRYLOV_CG);
    if (_i % 2 == 0)
        ck_assert_int_ne(krylov_after_update(&h, with_an_eddy(a, row)), RAP_KRYLOV_CG);
    if (!is_complex(type.value))
        return;
    ck_assert_int_ne(krylov_after_update(&h, with_entry(one_way, row + 1, row, link)),
                     RAP_KRYLOV_CG);
    ck_assert_int_ne(krylov_after_update(&h, with_entry(a, row, row, 9 + 9 * I)), RAP_KRYLOV_CG);
}

START_TEST(each_type_cycles_as_it_does_without_copies)
{
    const test_type type = type_at(_i);
    const host_matrix shapes[] = {is_complex(type.value) ? hermitian_grid(ROWS) : grid(ROWS),
                                  with_uneven_rows(), disordered(grid(ROWS))};
    generator random = {.state = (uint64_t)_i};
    for (int k = _i % test_size(1, COUNT(shapes)); k < COUNT(shapes); k += test_size(1, 3)) {
        const matrix_form form = random_form(&random, type);
        const hierarchy exact = new_hierarchy(new_context(), shapes[k], form, (rap_amg_options){0});
        const hierarchy h = new_hierarchy(new_context(), shapes[k], form,
                                          (rap_amg_options){.mixed_precision = RAP_MIXED_ON});
        const number *b = right_hand_side(h.a, type.value);
        ck_assert_int_eq(level_report(h.amg, 0).is_mixed, !is_single(type.value));
        assert_values_near(apply(&h, b), apply(&exact, b), h.a.rows, 1e-4);
        const rap_solve_options solve = {.tolerance = is_single(type.value) ? 1e-5 : 1e-13};
        ASSERT_OK(h.ctx, try_solve(&h, b, NULL, solve).status);
    }
}

void add_copy_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sweep_rounds_the_entries_and_nothing_else, 0, ROUNDED_SHAPES);
    tcase_add_loop_test(tests, a_later_matrix_may_lack_entries_of_the_copy, 0, ROUNDED_SHAPES);
    tcase_add_loop_test(tests, an_entry_of_minus_zero_is_no_gap, 0, sampled_type_count());
    tcase_add_loop_test(tests, the_krylov_method_sees_the_exact_matrix, 0,
                        test_size(COUNT(SHAPES), 3) * MAIN_METHODS);
    tcase_add_loop_test(tests, threads_and_the_budget_do_not_change_the_bits, 0, ROUNDED_SHAPES);
    tcase_add_loop_test(tests, short_words_follow_updates_and_leave_the_krylov_method_exact, 0,
                        test_size(COUNT(SHAPES), 3));
    tcase_add_loop_test(tests, an_update_refills_every_copy, 0, MAIN_METHODS);
    tcase_add_test(tests, a_solve_without_an_update_refills_the_finest_copy);
    tcase_add_loop_test(tests, a_solve_tells_whether_the_values_are_those_of_the_update, 0,
                        sampled_type_count());
    tcase_add_loop_test(tests, an_update_tells_whether_the_values_are_hermitian, 0,
                        2 * sampled_type_count());
    tcase_add_loop_test(tests, each_type_cycles_as_it_does_without_copies, 0, type_count());
}
