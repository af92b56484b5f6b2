/* Aggregation on matrices with nodes, which goes block by block. */
#include "amg/suite.h"
#include "amg/system_matrices.h"
#include "support/blocks.h"
#include "support/random.h"
#include "support/reference.h"

static hierarchy system_hierarchy(host_matrix a, int size, rap_amg_options options)
{
    options.block_size = size;
    options.coarse_rows = FEW_COARSE_ROWS;
    return new_plain_hierarchy(a, options);
}

static void assert_symmetric_cycle(const hierarchy *h)
{
    generator random = {.type = h->form.type.value, .inexact = true};
    const number *x = random_numbers(&random, h->a.rows);
    const number *y = random_numbers(&random, h->a.rows);
    const number *image = apply(h, x);
    const double size = creal(reference_dot(x, image, h->a.rows));
    const number gap =
        reference_dot(y, image, h->a.rows) - reference_dot(apply(h, y), x, h->a.rows);
    ck_assert_double_gt(size, 0);
    ck_assert_double_le(cabs(gap), (is_single(h->form.type.value) ? 1e-4 : 1e-11) * size);
}

/* The unknowns of a node are nearly dependent, which only a smoother by blocks does not mind. */
START_TEST(any_block_size_converges_as_the_scalar_problem_does)
{
    const int sizes[] = {2, 3, 5, 6, 11, 32};
    const int size = sizes[_i];
    const host_matrix scalar = grid(test_size(size > 6 ? 100 : 400, size > 6 ? 20 : 64));
    const rap_amg_options options = {.method = RAP_METHOD_AGGREGATION,
                                     .mixed_precision = (rap_mixed_precision)(_i % 2)};
    const hierarchy h = system_hierarchy(mixed_system(scalar, size), size, options);
    const hierarchy alone = system_hierarchy(scalar, 1, options);
    assert_galerkin_levels(&h);
    assert_symmetric_cycle(&h);
    ck_assert_int_le(count_iterations(&h), count_iterations(&alone) + 3);
}

START_TEST(each_type_has_galerkin_levels_after_each_update)
{
    const test_type type = sampled_type_at(_i);
    const int rows = test_size(200, 49);
    const host_matrix a =
        mixed_system(is_complex(type.value) ? hermitian_grid(rows) : grid(rows), 3);
    const rap_amg_options options = {.block_size = 3,
                                     .coarse_rows = FEW_COARSE_ROWS,
                                     .mixed_precision = (rap_mixed_precision)(_i % 2)};
    hierarchy h = new_hierarchy(new_context(), a, (matrix_form){.type = type}, options);
    for (rap_reuse depth = RAP_REUSE_GALERKIN; depth <= RAP_REUSE_WEIGHTS; depth++) {
        const host_matrix next = with_entry(a, 17, 17, 9 + depth);
        const rap_context_report before = context_report(h.ctx);
        ASSERT_OK(h.ctx, update_values(&h, next, depth));
        assert_only_numeric_work(h.ctx, before);
        assert_galerkin_levels(&h);
        assert_symmetric_cycle(&h);
        ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-3}), 8);
    }
}

static hierarchy plate_hierarchy(plate shape, host_matrix a, rap_amg_options options)
{
    rap_context *ctx = new_context();
    options.block_size = 3;
    options.near_nullspace = plate_modes(ctx, shape, 0, shape.nodes);
    return new_hierarchy(ctx, a, (matrix_form){.type = DOUBLE_32}, options);
}

static void assert_same_coarse_levels(const hierarchy *h, const hierarchy *other, double factor)
{
    ck_assert_int_eq(amg_report(h->amg).levels, amg_report(other->amg).levels);
    for (int level = 1; level < amg_report(h->amg).levels; level++)
        assert_matrix_near(read_matrix(level_report(h->amg, level).a),
                           scaled_matrix(read_matrix(level_report(other->amg, level).a), factor),
                           0);
}

START_TEST(incomplete_blocks_duplicates_and_scale_change_nothing)
{
    const plate shape = thin_plate(test_size(8, 3), 0.5);
    const hierarchy whole = plate_hierarchy(shape, shape.a, (rap_amg_options){0});
    const double factor = _i == 2 ? -0x1p-100 : 1;
    const host_matrix forms[] = {without_zeros(shape.a), disordered(shape.a),
                                 scaled_matrix(shape.a, factor)};
    hierarchy h = plate_hierarchy(shape, forms[_i], (rap_amg_options){0});
    ck_assert(_i > 0 || h.a.nnz < shape.a.nnz);
    ck_assert_int_eq(count_iterations(&h), count_iterations(&whole));
    ASSERT_OK(h.ctx, update_values(&h, scaled_matrix(h.a, 4), RAP_REUSE_WEIGHTS));
    if (_i != 1) /* its explicit zeros add blocks */
        assert_same_coarse_levels(&h, &whole, 4 * factor);
    ck_assert_int_eq(count_iterations(&h), count_iterations(&whole));
}

START_TEST(mostly_empty_blocks_are_not_filled)
{
    enum { SIZE = 4 };
    const number identity[SIZE * SIZE] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    const host_matrix a =
        without_zeros(kronecker(grid(usual_rows() / 4), (block_shape){SIZE, SIZE}, identity));
    const hierarchy h = system_hierarchy(a, SIZE, (rap_amg_options){0});
    ck_assert_int_eq(level_report(h.amg, 0).nnz, a.nnz);
    ck_assert_int_le(count_iterations(&h), 15);
}

START_TEST(block_csr_gives_the_hierarchy_of_its_entries)
{
    const host_matrix a = mixed_system(grid(test_size(400, 64)), 3);
    const hierarchy expected = system_hierarchy(a, 3, (rap_amg_options){0});
    hierarchy h = {.ctx = new_context(), .form = {.place = (placement)_i, .base = _i}, .a = a};
    const rap_bsr bsr = new_bsr(scaled_matrix(a, 2), (block_shape){3, 3}, h.form, (rap_layout)_i);
    const rap_amg_options options = {.struct_size = sizeof options, .coarse_rows = FEW_COARSE_ROWS};
    h.matrix = wrap_bsr(h.ctx, bsr);
    ASSERT_OK(h.ctx, rap_amg_setup(h.ctx, h.matrix, &options, &h.amg));
    keep_amg(h.amg);
    write_blocks(bsr, a);
    ASSERT_OK(h.ctx, rap_amg_update(h.amg, h.matrix, RAP_REUSE_REBUILD));
    ck_assert_uint_eq(fingerprint(&h), fingerprint(&expected));
    h.a = scaled_matrix(a, 1.25);
    write_blocks(bsr, h.a);
    ck_assert_int_le(count_iterations(&h), 2 * count_iterations(&expected));
}

START_TEST(budgets_and_threads_keep_the_bits)
{
    uint64_t first = 0;
    for (int k = 0; k < test_size(COUNT(THREAD_COUNTS), 2); k++) {
        const rap_amg_options options = {.plan_budget = k % 2 ? RAP_NONE : 0,
                                         .mixed_precision = RAP_MIXED_ON};
        const hierarchy h = elasticity_hierarchy(new_threaded_context(THREAD_COUNTS[k]), DOUBLE_32,
                                                 test_size(9, 4), options);
        ck_assert(level_report(h.amg, 0).is_mixed);
        first = k == 0 ? fingerprint(&h) : first;
        ck_assert_uint_eq(fingerprint(&h), first);
    }
}

static double peak_over_a(const hierarchy *h)
{
    return (double)context_report(h->ctx).peak_bytes / (double)(12 * h->a.nnz + 4 * h->a.rows);
}

/* The caller's A is not in the context's peak. */
START_TEST(a_solid_fits_five_times_its_matrix)
{
    const hierarchy h = elasticity_hierarchy(new_context(), DOUBLE_32, 16, (rap_amg_options){0});
    ck_assert_int_le(count_iterations(&h), 11);
    ck_assert_double_le(1 + peak_over_a(&h), 5);
}

START_TEST(a_thin_plate_is_coarsened_through_its_thickness)
{
    const int side = test_size(24, 6);
    const plate shape = thin_plate(side, 0.32 / side);
    const hierarchy h = plate_hierarchy(shape, shape.a, (rap_amg_options){0});
    const host_matrix p = read_matrix(level_report(h.amg, 0).p);
    ck_assert_int_le(longest_row(p), 6 * 4);
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.tolerance = 1e-5}), 70);
    ck_assert(test_is_small() || 1 + peak_over_a(&h) <= 8);
}

/* The spectrum is estimated anew, and an indefinite or nonsymmetric matrix is smoothed by rows. */
START_TEST(the_smoother_follows_new_values)
{
    const host_matrix scalar = grid(test_size(400, 100));
    hierarchy h = system_hierarchy(mixed_system(shifted_grid((int)scalar.rows, 4), 2), 2,
                                   (rap_amg_options){0});
    ck_assert_int_le(count_iterations(&h), 8);
    ASSERT_OK(h.ctx, update_values(&h, mixed_system(scalar, 2), RAP_REUSE_GALERKIN));
    ck_assert_int_le(count_iterations(&h), 15);
    const host_matrix others[] = {
        kronecker(scalar, (block_shape){2, 2}, (const number[]){1, 0, 0, -1}),
        kronecker(scalar, (block_shape){2, 2}, (const number[]){1, 0.25, 0, 1})};
    ASSERT_OK(h.ctx, update_values(&h, others[_i], RAP_REUSE_WEIGHTS));
    ck_assert_int_le(solve_ones(&h, (rap_solve_options){.krylov = RAP_KRYLOV_GMRES}), 25);
}

START_TEST(a_floating_system_converges)
{
    const host_matrix a = mixed_system(neumann_grid(test_size(400, 81)), 3);
    const hierarchy h =
        system_hierarchy(a, 3, (rap_amg_options){.mixed_precision = RAP_MIXED_AUTO});
    generator random = {.inexact = true};
    const solution s = try_solve(&h, reference_spmv(a, random_numbers(&random, a.rows)), NULL,
                                 (rap_solve_options){0});
    ASSERT_OK(h.ctx, s.status);
    ck_assert_int_le(s.report.iterations, 15);
}

void add_node_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_block_size_converges_as_the_scalar_problem_does, 0,
                        test_size(6, 5));
    tcase_add_loop_test(tests, each_type_has_galerkin_levels_after_each_update, 0,
                        sampled_type_count());
    tcase_add_loop_test(tests, incomplete_blocks_duplicates_and_scale_change_nothing, 0, 3);
    tcase_add_test(tests, mostly_empty_blocks_are_not_filled);
    tcase_add_loop_test(tests, block_csr_gives_the_hierarchy_of_its_entries, 0, 2);
    tcase_add_test(tests, budgets_and_threads_keep_the_bits);
    tcase_add_loop_test(tests, a_solid_fits_five_times_its_matrix, 0, test_size(1, 0));
    tcase_add_test(tests, a_thin_plate_is_coarsened_through_its_thickness);
    tcase_add_loop_test(tests, the_smoother_follows_new_values, 0, 2);
    tcase_add_test(tests, a_floating_system_converges);
}
