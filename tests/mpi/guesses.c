/* A first guess from earlier solutions, across ranks. */
#include "mpi/matrices.h"
#include "mpi/suite.h"
#include "mpi/twins.h"
#include "support/reference.h"

/* The solutions lie on a parabola, so three of them give the next, whatever the matrix. */
START_TEST(earlier_solutions_give_the_next)
{
    if (!join_team(USUAL_TEAM))
        return;
    const host_matrix a = shuffled_mesh();
    twins t = new_twins(new_team_context(), a, plain_form((dealing)(_i % DEALINGS)),
                        (rap_amg_options){0});
    rap_context *ctx = t.distributed.ctx;
    const number *seed = random_vector(&t);
    rap_solve_options options = {.struct_size = sizeof options,
                                 .krylov = _i % 2 ? RAP_KRYLOV_GMRES : RAP_KRYLOV_CG,
                                 .use_initial_guess = 1,
                                 .guess_history = 4};
    for (int step = 0; step < 4; step++) {
        update_twins(&t, scaled_matrix(a, 1 + step),
                     step == 2 ? RAP_REUSE_REBUILD : RAP_REUSE_AUTO);
        number *exact = new_array(a.rows, sizeof *exact);
        for (int64_t i = 0; i < a.rows; i++)
            exact[i] = (1 + step * seed[i]) * (1 + step * seed[i]);
        const rap_vector *b = dist_vector(&t, reference_spmv(t.whole.a, exact));
        rap_vector *x = dist_vector(&t, reference_spmv(a, seed));
        rap_solve_report report = {.struct_size = sizeof report};
        options.tolerance = step < 3 ? 1e-11 : 1e-7;
        const rap_context_report before = context_report(ctx);
        ASSERT_OK(ctx, rap_amg_solve(t.distributed.amg, b, x, &options, &report));
        ck_assert_int_eq(report.guess_solutions, step);
        ck_assert_int_eq(report.iterations == 0, step == 3);
        if (step == 1)
            assert_only_numeric_work(ctx, before);
        assert_values_near(gather_vector(x), exact, a.rows, 1e-7);
    }
}

void add_guess_tests(TCase *tests)
{
    tcase_add_loop_test(tests, earlier_solutions_give_the_next, 0, DEALINGS);
}
