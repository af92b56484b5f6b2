#include "bench.h"

rap_status bench_open_context(const bench_run *run, rap_context **ctx)
{
    const rap_context_options options = {.struct_size = sizeof options,
                                         .backend = run->context.backend,
                                         .threads = run->context.threads};
    return rap_context_create_with(&options, ctx);
}

/* The run's operands, as handles of one context. */
typedef struct operands {
    rap_dense *modes, *vertices;
    rap_matrix *gradient;
} operands;

static rap_status add_operands(const bench_run *run, rap_context *ctx, operands *made,
                               rap_amg_options *options)
{
    /* These methods get a block size only if --block-size gives one. */
    if (options->method == RAP_METHOD_CLASSICAL || options->method == RAP_METHOD_AIR)
        return RAP_SUCCESS;
    if (run->near_nullspace.values)
        BENCH_TRY(rap_dense_wrap(ctx, &run->near_nullspace, &made->modes));
    if (run->physics == BENCH_EDGES) {
        BENCH_TRY(rap_dense_wrap(ctx, &run->vertices, &made->vertices));
        BENCH_TRY(rap_matrix_wrap(ctx, &run->gradient, &made->gradient));
    }
    if (run->physics == BENCH_RESERVOIR && options->method == RAP_METHOD_AUTO)
        options->method = RAP_METHOD_CPR;
    options->block_size = run->block_size;
    options->near_nullspace = made->modes;
    options->vertex_coordinates = made->vertices;
    options->gradient = made->gradient;
    return RAP_SUCCESS;
}

rap_status bench_set_up(const bench_run *run, rap_context *ctx, const rap_matrix *a,
                        int64_t plan_budget, rap_amg **amg)
{
    rap_amg_options options = run->options->amg;
    operands made = {0};
    options.plan_budget = plan_budget;
    rap_status status = add_operands(run, ctx, &made, &options);
    if (status == RAP_SUCCESS)
        status = rap_amg_setup(ctx, a, &options, amg);
    rap_matrix_destroy(made.gradient);
    rap_dense_destroy(made.vertices);
    rap_dense_destroy(made.modes);
    return status;
}

rap_solve_options bench_solve_options(const bench_run *run)
{
    return (rap_solve_options){.struct_size = sizeof(rap_solve_options),
                               .tolerance = run->options->tolerance};
}
