/* rapamg's classical hierarchy against BoomerAMG's. */
#include "hypre/boomer.h"
#include "support/harness.h"
#include "support/objects.h"

#include <math.h>
#include <stdio.h>

typedef struct problem {
    const char *name;       /* generated, or a file of the test data */
    const char *small_name; /* NULL for a file */
    bool is_nonsymmetric;
} problem;

static const problem PROBLEMS[] = {{"poisson5:120", "poisson5:40", false},
                                   {"poisson7:30", "poisson7:12", false},
                                   {"poisson27:24", "poisson27:12", false},
                                   {"diffusion2d:120", "diffusion2d:40", false},
                                   {"diffusion3d:26", "diffusion3d:12", false},
                                   {"mesh:22", "mesh:12", false},
                                   {"matrices/fasp_poisson_fe.mtx.gz", NULL, false},
                                   {"matrices/hypre_nodal_poisson.mtx.gz", NULL, false},
                                   {"matrices/hypre_tucker21935.mtx.gz", NULL, false},
                                   {"matrices/pyamg_ldg_diffusion.mtx.gz", NULL, false},
                                   {"matrices/1138_bus.mtx.gz", NULL, false},
                                   {"matrices/orsreg_1.mtx.gz", NULL, true},
                                   {"matrices/pyamg_recirc_flow.mtx.gz", NULL, true},
                                   {"matrices/add32.mtx.gz", NULL, true}};

static const rap_amg_options MATCHED = {.struct_size = sizeof(rap_amg_options),
                                        .method = RAP_METHOD_CLASSICAL,
                                        .smoother = RAP_SMOOTHER_L1_JACOBI,
                                        .sweeps = 1,
                                        .strength_threshold = 0.25,
                                        .max_row_sum = 0.9,
                                        .interpolation_entries = 4};

/* NULL for a file, without the test data. */
static rap_matrix *load(rap_context *ctx, const problem *which)
{
    rap_matrix *a = NULL;
    if (which->small_name) {
        const char *spec = test_size(1, 0) ? which->name : which->small_name;
        ASSERT_OK(ctx, rap_problem_generate(ctx, spec, NULL, &a));
        return keep_matrix(a);
    }
    const char *path = shared_path(which->name);
    if (!path)
        return NULL;
    ASSERT_OK(ctx, rap_matrix_read(ctx, path, NULL, &a));
    return keep_matrix(a);
}

static void release_amg(void *amg)
{
    rap_amg_destroy(amg);
}

static rap_amg *new_amg(rap_context *ctx, const rap_matrix *a, const rap_amg_options *options)
{
    rap_amg *amg = NULL;
    ASSERT_OK(ctx, rap_amg_setup(ctx, a, options, &amg));
    return keep(amg, release_amg);
}

/* To 1e-12 of the largest entry, as sums in another order can be no closer where they cancel. */
static void assert_agree(rap_context *ctx, const rap_matrix *ours, host_matrix theirs,
                         const problem *which, int level)
{
    double largest = 0;
    for (int64_t k = 0; k < theirs.nnz; k++)
        largest = fmax(largest, fabs((double)theirs.values[k]));
    const rap_compare_options options = {.struct_size = sizeof options,
                                         .absolute_tolerance = 1e-12 * largest,
                                         .relative_tolerance = RAP_NONE};
    rap_compare_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_matrix_compare(ours, new_plain_matrix(ctx, theirs), &options, &report));
    ck_assert_msg(report.differences == 0, "%s, level %d, ours and hypre's: %s", which->name, level,
                  report.description);
}

static void assert_same_matrices(rap_context *ctx, const rap_amg *amg,
                                 const boomer_hierarchy *theirs, const problem *which)
{
    for (int level = 1; level < theirs->levels; level++) {
        rap_level_report ours = {.struct_size = sizeof ours};
        ASSERT_OK(ctx, rap_amg_get_level(amg, level, &ours));
        assert_agree(ctx, ours.a, theirs->a[level], which, level);
    }
}

/* D A D for a rough positive D: every value changes, and no two rows alike. */
static host_matrix rescaled(host_matrix a)
{
    const host_matrix result = scaled_matrix(a, 1);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            result.values[k] *= (2 + sin((double)row)) * (2 + sin((double)a.columns[k]));
    return result;
}

START_TEST(its_prolongators_give_its_coarse_matrices)
{
    rap_context *ctx = new_context();
    rap_matrix *a = load(ctx, &PROBLEMS[_i]);
    if (!a)
        return;
    boomer_hierarchy theirs = boomer_set_up(read_matrix(a), BOOMER_MATCHED);
    ck_assert_int_ge(theirs.levels, 3);
    const rap_matrix *prolongators[BOOMER_MAX_LEVELS];
    for (int level = 0; level < theirs.levels - 1; level++)
        prolongators[level] = new_plain_matrix(ctx, theirs.p[level]);
    rap_amg_options options = MATCHED;
    options.prolongators = prolongators;
    options.prolongator_count = theirs.levels - 1;
    options.max_levels = theirs.levels;
    options.coarse_rows = 1;
    rap_amg *amg = new_amg(ctx, a, &options);
    assert_same_matrices(ctx, amg, &theirs, &PROBLEMS[_i]);

    theirs.a[0] = rescaled(read_matrix(a));
    for (int level = 1; level < theirs.levels; level++)
        theirs.a[level] = boomer_coarse_matrix(theirs.a[level - 1], theirs.p[level - 1]);
    write_values(a, theirs.a[0].values);
    ASSERT_OK(ctx, rap_amg_update(amg, a, RAP_REUSE_GALERKIN));
    assert_same_matrices(ctx, amg, &theirs, &PROBLEMS[_i]);
}
END_TEST

START_TEST(its_splitting_gives_its_interpolation)
{
    rap_context *ctx = new_context();
    const rap_matrix *a = load(ctx, &PROBLEMS[_i]);
    if (!a)
        return;
    const boomer_hierarchy theirs = boomer_set_up(read_matrix(a), BOOMER_UNTRUNCATED);
    ck_assert_int_ge(theirs.levels, 3);
    rap_amg_options options = MATCHED;
    options.interpolation_entries = RAP_NONE;
    for (int level = 0; level < theirs.levels - 1; level++) {
        rap_matrix *p = NULL;
        ASSERT_OK(ctx, rap_classical_prolongator(new_plain_matrix(ctx, theirs.a[level]),
                                                 theirs.is_coarse[level], &options, &p));
        assert_agree(ctx, keep_matrix(p), theirs.p[level], &PROBLEMS[_i], level);
    }
}
END_TEST

static int64_t count_iterations(rap_context *ctx, rap_amg *amg, int64_t rows, rap_krylov krylov)
{
    number *ones = new_array(rows, sizeof *ones);
    for (int64_t i = 0; i < rows; i++)
        ones[i] = 1;
    const rap_vector *b = new_vector(ctx, RAP_VALUE_DOUBLE, rows, ones, WRAP_NATIVE);
    rap_vector *x = new_vector(ctx, RAP_VALUE_DOUBLE, rows, NULL, WRAP_NATIVE);
    const rap_solve_options options = {
        .struct_size = sizeof options, .krylov = krylov, .tolerance = BOOMER_TOLERANCE};
    rap_solve_report report = {.struct_size = sizeof report};
    ASSERT_OK(ctx, rap_amg_solve(amg, b, x, &options, &report));
    return report.iterations;
}

START_TEST(matched_settings_give_its_iterations_and_complexity)
{
    const problem *which = &PROBLEMS[_i];
    rap_context *ctx = new_context();
    const rap_matrix *a = load(ctx, which);
    if (!a)
        return;
    const boomer_outcome theirs = boomer_solve(read_matrix(a), which->is_nonsymmetric);
    rap_amg *amg = new_amg(ctx, a, &MATCHED);
    rap_amg_report ours = {.struct_size = sizeof ours};
    ASSERT_OK(ctx, rap_amg_get_report(amg, &ours));
    const int64_t iterations = count_iterations(
        ctx, amg, csr_of(a).rows, which->is_nonsymmetric ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG);
    printf("%-36s iterations %3d, hypre %3d; complexity %.3f, hypre %.3f\n", which->name,
           (int)iterations, theirs.iterations, ours.operator_complexity,
           theirs.operator_complexity);
    ck_assert_double_le((double)iterations, 1.15 * theirs.iterations + 2);
    ck_assert_double_eq_tol(ours.operator_complexity / theirs.operator_complexity, 1, 0.1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hypre");
    TCase *boomer = add_case(suite, "boomer");
    tcase_add_unchecked_fixture(boomer, boomer_start, boomer_stop);
    tcase_add_loop_test(boomer, its_prolongators_give_its_coarse_matrices, 0, COUNT(PROBLEMS));
    tcase_add_loop_test(boomer, its_splitting_gives_its_interpolation, 0, COUNT(PROBLEMS));
    tcase_add_loop_test(boomer, matched_settings_give_its_iterations_and_complexity, 0,
                        COUNT(PROBLEMS));
    return suite;
}
