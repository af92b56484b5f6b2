#include "faults/workload.h"

#include <stdio.h>

workload new_workload(int id, int threads)
{
    const int side = test_size(60, 8) + id;
    return (workload){.id = id,
                      .threads = threads,
                      .backend = test_backend(),
                      .side = side,
                      .x = new_array(side * side, sizeof(double))};
}

static void note(workload *work, rap_status status)
{
    if (work->status == RAP_SUCCESS)
        work->status = status;
}

static void take_step(workload *work, rap_context *ctx, rap_amg **amg, int step,
                      rap_vector *vectors[2])
{
    const rap_amg_options options = {.struct_size = sizeof options,
                                     .method = (rap_method)(1 + work->id % 2),
                                     .smoother = (rap_smoother)(work->id % 4)};
    const rap_solve_options solve = {sizeof solve, (rap_krylov)step, .tolerance = 1e-4};
    char spec[64];
    rap_matrix *a = NULL;
    (void)snprintf(spec, sizeof spec, "diffusion2d:%d,contrast=%d", work->side, 10 + step);
    note(work, rap_problem_generate(ctx, spec, NULL, &a));
    note(work, step == 0
                   ? rap_amg_setup(ctx, a, &options, amg)
                   : rap_amg_update(*amg, a, step % 2 ? RAP_REUSE_GALERKIN : RAP_REUSE_REBUILD));
    note(work, rap_amg_solve(*amg, vectors[0], vectors[1], &solve, NULL));
    rap_matrix_destroy(a);
}

/* After a failure the remaining calls meet NULL handles, which they refuse. */
void run_workload(workload *work)
{
    const rap_context_options options = {
        .struct_size = sizeof options, .backend = work->backend, .threads = work->threads};
    const int rows = work->side * work->side;
    rap_context *ctx = NULL;
    rap_amg *amg = NULL;
    rap_vector *vectors[2] = {NULL, NULL};
    for (int i = 0; i < rows; i++)
        work->x[i] = 1;
    note(work, rap_context_create_with(&options, &ctx));
    note(work, rap_vector_create(ctx, RAP_VALUE_DOUBLE, rows, &vectors[0]));
    note(work, rap_dense_set_values(vectors[0], work->x, RAP_MEMORY_HOST));
    note(work, rap_vector_wrap(ctx, RAP_VALUE_DOUBLE, rows, work->x, RAP_MEMORY_HOST, &vectors[1]));
    for (int step = 0; step < test_size(4, 2); step++)
        take_step(work, ctx, &amg, step, vectors);
    rap_amg_destroy(amg);
    rap_vector_destroy(vectors[0]);
    rap_vector_destroy(vectors[1]);
    rap_context_destroy(ctx);
}

void assert_undisturbed(const workload *work)
{
    workload alone = new_workload(work->id, 1);
    run_workload(&alone);
    ASSERT_OK(NULL, alone.status);
    ASSERT_OK(NULL, work->status);
    ck_assert_mem_eq(work->x, alone.x, (size_t)(work->side * work->side) * sizeof *work->x);
}
