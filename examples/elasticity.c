/* A cantilever under its own weight. Aggregation needs the rigid-body modes to capture bending. */
#include "example.h"

static const char PROBLEM[] = "elasticity:24x3x3";

static int64_t iterations_with(rap_context *ctx, const rap_matrix *a, const rap_dense *modes,
                               const rap_vector *load, rap_vector *displacement)
{
    const rap_amg_options options = {.struct_size = sizeof options,
                                     .method = RAP_METHOD_AGGREGATION,
                                     .block_size = 3,
                                     .near_nullspace = modes};
    rap_amg *amg = NULL;
    rap_solve_report report = {.struct_size = sizeof report};
    check(ctx, rap_amg_setup(ctx, a, &options, &amg));
    check(ctx, rap_amg_solve(amg, load, displacement, NULL, &report));
    printf("%s: %d iterations, residual %.2e\n", modes ? "rigid-body modes" : "translations only",
           (int)report.iterations, report.residual);
    rap_amg_destroy(amg);
    return report.iterations;
}

int main(void)
{
    rap_context *ctx = NULL;
    rap_matrix *a = NULL;
    rap_problem_report beam = {.struct_size = sizeof beam};
    check(NULL, rap_context_create(RAP_BACKEND_AUTO, &ctx));
    check(ctx, rap_problem_get_report(ctx, PROBLEM, &beam));
    check(ctx, rap_problem_generate(ctx, PROBLEM, NULL, &a));

    /* For a mesh of your own, give rap_dense_wrap its nodes: one row of x, y, z for each. */
    rap_dense *coordinates = NULL;
    rap_dense *modes = NULL;
    check(ctx, rap_problem_coordinates(ctx, PROBLEM, NULL, &coordinates));
    check(ctx, rap_rigid_body_modes(coordinates, &modes));

    double *weight = allocate(beam.rows, sizeof *weight);
    for (int64_t z = 2; z < beam.rows; z += 3)
        weight[z] = -1;
    rap_vector *load = NULL;
    rap_vector *displacement = NULL;
    check(ctx, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, beam.rows, weight, RAP_MEMORY_HOST, &load));
    check(ctx, rap_vector_create(ctx, RAP_VALUE_DOUBLE, beam.rows, &displacement));

    const int64_t without = iterations_with(ctx, a, NULL, load, displacement);
    require(iterations_with(ctx, a, modes, load, displacement) < without, "the modes did not help");

    rap_vector_destroy(displacement);
    rap_vector_destroy(load);
    rap_dense_destroy(modes);
    rap_dense_destroy(coordinates);
    rap_matrix_destroy(a);
    rap_context_destroy(ctx);
    free(weight);
    return 0;
}
