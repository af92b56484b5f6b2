/* Iteration counts on real and on growing problems, for b = 1 and a tolerance of 1e-8. */
#include "amg/matrices.h"
#include "amg/suite.h"
#include "support/reference.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct peer_count {
    const char *name;
    int iterations;
} peer_count;

/* BoomerAMG with its default settings. The first is small enough for an emulator. */
static const peer_count HYPRE[] = {
    {"pyamg_recirc_flow", 16},
    {"fasp_poisson_fe", 8},
    {"hypre_nodal_poisson", 9},
    {"hypre_tucker21935", 24},
    {"pyamg_ldg_diffusion", 33},
    {"1138_bus", 12},
    {"pyamg_bar", 38},
    {"orsreg_1", 10},
    {"add32", 8},
};

/* Smoothed aggregation of PyAMG 5.3; the first two with six rigid-body modes. */
static const peer_count PYAMG[] = {{"pyamg_bar", 16},
                                   {"hypre_beam_tet", 32},
                                   {"bcsstk15", 143},
                                   {"bcsstk18", 352},
                                   {"mhd1280b", 19}};

static const char *const TOO_HARD[] = {"hypre_maxwell", "cryg2500"};

static void assert_at_most(const char *name, int64_t iterations, double limit)
{
    ck_assert_msg((double)iterations <= limit, "%s took %d iterations; the limit is %g", name,
                  (int)iterations, limit);
}

START_TEST(defaults_keep_up_with_hypre)
{
    host_matrix a;
    if (!read_shared(HYPRE[_i].name, DOUBLE_32, &a))
        return;
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){0});
    assert_at_most(HYPRE[_i].name, count_iterations(&h), 1.5 * HYPRE[_i].iterations + 2);
}

/* A file with three modes lacks the translations. */
static const rap_dense *read_modes(rap_context *ctx, const char *problem)
{
    enum { MODES = 6 };
    char name[64];
    host_matrix file = {0};
    (void)snprintf(name, sizeof name, "%s_rbm", problem);
    ck_assert(read_shared(name, DOUBLE_32, &file));
    const rap_array shape = {.rows = file.rows, .cols = MODES};
    number *modes = new_array(array_extent(shape), sizeof *modes);
    for (int64_t i = 0; i < file.rows; i++) {
        modes[array_index(shape, i, i % 3)] = file.cols < MODES;
        for (int64_t k = file.offsets[i]; k < file.offsets[i + 1]; k++)
            modes[array_index(shape, i, MODES - file.cols + file.columns[k])] = file.values[k];
    }
    return new_dense(ctx, shape, modes, WRAP_HOST);
}

static bool find_type(rap_value_type value, test_type *type)
{
    for (int i = 0; i < type_count(); i++) {
        *type = type_at(i);
        if (type->value == value)
            return true;
    }
    return false;
}

START_TEST(aggregation_keeps_up_with_pyamg)
{
    const bool has_modes = _i < 2;
    const bool is_last = _i == COUNT(PYAMG) - 1;
    matrix_form form = {.type = DOUBLE_32};
    host_matrix a;
    if (!find_type(is_last ? RAP_VALUE_COMPLEX_DOUBLE : RAP_VALUE_DOUBLE, &form.type) ||
        !read_shared(PYAMG[_i].name, form.type, &a))
        return;
    rap_context *ctx = new_context();
    const rap_amg_options options = {.method = RAP_METHOD_AGGREGATION,
                                     .block_size = has_modes ? 3 : 1,
                                     .near_nullspace =
                                         has_modes ? read_modes(ctx, PYAMG[_i].name) : NULL};
    const hierarchy h = new_hierarchy(ctx, a, form, options);
    assert_at_most(PYAMG[_i].name, count_iterations(&h), 1.5 * PYAMG[_i].iterations);
}

/* try_solve checks that the reported residual is the true one. */
START_TEST(a_problem_that_is_too_hard_says_not_converged)
{
    host_matrix a;
    if (!read_shared(TOO_HARD[_i / MAIN_METHODS], DOUBLE_32, &a))
        return;
    const hierarchy h =
        new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
    const solution s = try_solve(&h, ones(a.rows), NULL, (rap_solve_options){0});
    ASSERT_STATUS(h.ctx, s.status, RAP_ERROR_NOT_CONVERGED, "not converged");
    ck_assert_double_gt(s.report.residual, 1e-8);
    ck_assert_str_ne(s.report.advice, "");
}

/* Its three unknowns a cell differ widely in scale. */
START_TEST(a_reservoir_matrix_needs_no_block_size)
{
    host_matrix a;
    if (!read_shared("sherman5", DOUBLE_32, &a))
        return;
    const hierarchy h = new_plain_hierarchy(a, (rap_amg_options){.method = METHODS[_i]});
    ck_assert_int_le(count_iterations(&h), METHODS[_i] == RAP_METHOD_AGGREGATION ? 40 : 60);
    const solution s = try_solve(&h, reference_spmv(a, ones(a.rows)), NULL, (rap_solve_options){0});
    assert_values_near(s.x, ones(a.rows), a.rows, 1e-5);
}

START_TEST(poisson_iterations_grow_by_at_most_half_at_64_times_the_size)
{
    const rap_amg_options options = {.method = METHODS[_i]};
    const hierarchy small = new_plain_hierarchy(generated("poisson7:20"), options);
    const hierarchy large = new_plain_hierarchy(generated("poisson7:80"), options);
    assert_at_most("poisson7:80", count_iterations(&large), 1.5 * (double)count_iterations(&small));
}

START_TEST(elasticity_iterations_grow_by_at_most_half_at_64_times_the_size)
{
    const hierarchy small = elasticity_hierarchy(new_context(), DOUBLE_32, 6, (rap_amg_options){0});
    const hierarchy large =
        elasticity_hierarchy(new_context(), DOUBLE_32, 26, (rap_amg_options){0});
    ck_assert_int_ge(large.a.rows, 64 * small.a.rows);
    assert_at_most("elasticity:26", count_iterations(&large),
                   1.5 * (double)count_iterations(&small));
}

static void assert_back_ends_agree(const char *name, host_matrix a, rap_amg_options options)
{
    rap_context *ctx = new_context_with((rap_context_options){.backend = RAP_BACKEND_CPU});
    const hierarchy cpu = new_hierarchy(ctx, a, (matrix_form){.place = WRAP_HOST}, options);
    const hierarchy gpu = new_plain_hierarchy(a, options);
    const int64_t on_cpu = count_iterations(&cpu);
    const int64_t on_gpu = count_iterations(&gpu);
    ck_assert_msg(llabs(on_gpu - on_cpu) <= 1 || 10 * llabs(on_gpu - on_cpu) <= on_cpu,
                  "%s took %d iterations on the CPU and %d on the GPU", name, (int)on_cpu,
                  (int)on_gpu);
}

START_TEST(cpu_and_gpu_agree_on_generated_problems)
{
    static const char *const names[] = {"poisson7", "mesh", "diffusion3d"};
    const rap_amg_options options = {.method = METHODS[_i % MAIN_METHODS],
                                     .smoother = (rap_smoother)(1 + _i / MAIN_METHODS)};
    assert_back_ends_agree(names[_i % 3], generated("%s:%d", names[_i % 3], test_size(40, 6)),
                           options);
}

START_TEST(cpu_and_gpu_agree_on_real_problems)
{
    host_matrix a;
    const char *name = HYPRE[_i / MAIN_METHODS].name;
    if (read_shared(name, DOUBLE_32, &a))
        assert_back_ends_agree(name, a, (rap_amg_options){.method = METHODS[_i % MAIN_METHODS]});
}

void add_quality_tests(TCase *tests)
{
    const int real_problems = test_size(COUNT(HYPRE), 1);
    tcase_add_loop_test(tests, defaults_keep_up_with_hypre, 0, real_problems);
    if (test_backend() == RAP_BACKEND_GPU) {
        tcase_add_loop_test(tests, cpu_and_gpu_agree_on_generated_problems, 0, 3 * MAIN_METHODS);
        tcase_add_loop_test(tests, cpu_and_gpu_agree_on_real_problems, 0,
                            real_problems * MAIN_METHODS);
    }
    if (test_is_small())
        return;
    tcase_add_loop_test(tests, aggregation_keeps_up_with_pyamg, 0, COUNT(PYAMG));
    tcase_add_loop_test(tests, a_problem_that_is_too_hard_says_not_converged, 0,
                        COUNT(TOO_HARD) * MAIN_METHODS);
    tcase_add_loop_test(tests, a_reservoir_matrix_needs_no_block_size, 0, MAIN_METHODS);
    tcase_add_loop_test(tests, poisson_iterations_grow_by_at_most_half_at_64_times_the_size, 0,
                        MAIN_METHODS);
    tcase_add_test(tests, elasticity_iterations_grow_by_at_most_half_at_64_times_the_size);
}
