/* hypre's side of the benchmark, on the host: the GPU's settings, and hierarchies that lag. */
#include "bench.h"
#include "hypre/settings.h"
#include "support/harness.h"
#include "support/objects.h"

#include <math.h>
#include <stdlib.h>

static const double tolerance = 1e-8;

static void start_on_host(void)
{
    hypre_MPI_Init(NULL, NULL);
    HYPRE_Init();
    HYPRE_SetMemoryLocation(HYPRE_MEMORY_HOST);
    HYPRE_SetExecutionPolicy(HYPRE_EXEC_HOST);
}

static void stop(void)
{
    HYPRE_Finalize();
    hypre_MPI_Finalize();
}

/* The caller destroys it. */
static hypre_ParCSRMatrix *generate_in_hypre(const char *spec)
{
    rap_context *ctx = new_context();
    rap_matrix *a = NULL;
    ASSERT_OK(ctx, rap_problem_generate(ctx, spec, NULL, &a));
    const rap_csr csr = bench_csr_of(keep_matrix(a));
    return bridge_matrix(hypre_MPI_COMM_WORLD, &csr);
}

static int solve_and_verify(const bridge_solver *solver)
{
    const int iterations = bridge_solve(solver);
    ck_assert_int_eq(HYPRE_GetError(), 0);
    ck_assert_double_le(bridge_residual(solver), 2 * tolerance);
    return iterations;
}

START_TEST(the_settings_for_the_gpu_solve_and_take_effect)
{
    hypre_ParCSRMatrix *a = generate_in_hypre("poisson7:20");
    int matched_iterations = 0;
    for (const named_setting *setting = settings_for_gpu; setting->name; setting++) {
        if (setting->tuning.is_float)
            continue;
        const bridge_solver solver =
            bridge_solver_create(a, (bridge_settings){.is_matched = setting->is_matched,
                                                      .tuning = setting->tuning,
                                                      .tolerance = tolerance});
        bridge_set_up(&solver);
        const int iterations = solve_and_verify(&solver);
        if (setting == settings_for_gpu)
            matched_iterations = iterations;
        else if (setting->tuning.agg_num_levels)
            ck_assert_double_lt(bridge_operator_complexity(&solver), 2);
        else if (setting->tuning.relax_wt == 0.5) /* l1-Jacobi's weight, away from the walls */
            ck_assert_int_le(iterations, matched_iterations);
        else
            ck_assert_int_lt(iterations, matched_iterations);
        bridge_solver_destroy(&solver);
    }
    hypre_ParCSRMatrixDestroy(a);
}
END_TEST

START_TEST(the_coupled_settings_for_the_gpu_solve)
{
    const bench_physics physics = (bench_physics)_i;
    const bool has_edges = physics == BENCH_EDGES;
    hypre_ParCSRMatrix *a = generate_in_hypre(has_edges ? "edges:8" : "reservoir:10");
    const bridge_settings problem = {.physics = physics,
                                     .gradient = has_edges ? generate_in_hypre("gradient:8") : NULL,
                                     .uses_gmres = !has_edges,
                                     .tolerance = tolerance};
    for (const named_setting *setting = settings_for(physics, true); setting->name; setting++) {
        const bridge_solver solver = bridge_solver_create(a, with_setting(problem, setting));
        bridge_set_up(&solver);
        ck_assert_int_lt(solve_and_verify(&solver), 30);
        bridge_solver_destroy(&solver);
    }
    hypre_ParCSRMatrixDestroy(problem.gradient);
    hypre_ParCSRMatrixDestroy(a);
}
END_TEST

START_TEST(an_old_hierarchy_solves_for_the_current_matrix)
{
    hypre_ParCSRMatrix *old = generate_in_hypre("diffusion3d:12");
    hypre_ParCSRMatrix *current = generate_in_hypre("diffusion3d:12,time=0.001");
    bridge_solver solver = bridge_solver_create(
        old, (bridge_settings){.keeps_old_matrix = _i, .tolerance = tolerance});
    bridge_set_up(&solver);
    (void)solve_and_verify(&solver);
    solver.a = current;
    ck_assert_double_gt(bridge_residual(&solver), 1e-3);
    (void)solve_and_verify(&solver);
    ck_assert_ptr_eq(((hypre_ParAMGData *)solver.amg)->A_array[0], _i ? old : current);
    bridge_solver_destroy(&solver);
    hypre_ParCSRMatrixDestroy(current);
    hypre_ParCSRMatrixDestroy(old);
}
END_TEST

#ifdef HYPRE_MIXED_PRECISION
static bridge_solver set_up(hypre_ParCSRMatrix *a, bridge_settings settings, bool is_float)
{
    settings.tuning.is_float = is_float;
    settings.tolerance = tolerance;
    const bridge_solver solver = bridge_solver_create(a, settings);
    bridge_set_up(&solver);
    return solver;
}

/* Both find the same x in about as many iterations, yet not to the last bit. */
static void solve_alike(const bridge_solver *in_float, const bridge_solver *in_double)
{
    ck_assert_int_le(abs(solve_and_verify(in_float) - solve_and_verify(in_double)), 1);
    hypre_ParVectorAxpy(-1, in_double->x, in_float->x);
    const double error = sqrt(hypre_ParVectorInnerProd(in_float->x, in_float->x) /
                              hypre_ParVectorInnerProd(in_double->x, in_double->x));
    ck_assert_double_gt(error, 0);
    ck_assert_double_lt(error, tolerance);
}

START_TEST(float_settings_solve_as_in_double_and_for_a_new_matrix_too)
{
    hypre_ParCSRMatrix *old = generate_in_hypre("diffusion3d:12");
    hypre_ParCSRMatrix *current = generate_in_hypre("diffusion3d:12,time=0.001");
    for (const named_setting *setting = settings_for_gpu; setting->name; setting++) {
        if (!setting->tuning.is_float)
            continue;
        const bridge_settings settings =
            with_setting((bridge_settings){.keeps_old_matrix = _i}, setting);
        bridge_solver in_float = set_up(old, settings, true);
        bridge_solver in_double = set_up(old, settings, false);
        solve_alike(&in_float, &in_double);
        in_float.a = in_double.a = current;
        solve_alike(&in_float, &in_double);
        bridge_solver_destroy(&in_double);
        bridge_solver_destroy(&in_float);
    }
    hypre_ParCSRMatrixDestroy(current);
    hypre_ParCSRMatrixDestroy(old);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("bench_hypre");
    TCase *solves = add_case(suite, "solves");
    tcase_add_unchecked_fixture(solves, start_on_host, stop);
    tcase_add_test(solves, the_settings_for_the_gpu_solve_and_take_effect);
    tcase_add_loop_test(solves, the_coupled_settings_for_the_gpu_solve, BENCH_RESERVOIR,
                        BENCH_EDGES + 1);
    tcase_add_loop_test(solves, an_old_hierarchy_solves_for_the_current_matrix, 0, 2);
#ifdef HYPRE_MIXED_PRECISION
    tcase_add_loop_test(solves, float_settings_solve_as_in_double_and_for_a_new_matrix_too, 0, 2);
#endif
    return suite;
}
