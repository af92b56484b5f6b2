#include "bench.h"

rap_status bench_open_context(const bench_run *run, rap_context **ctx)
{
    const rap_context_options options = {.struct_size = sizeof options,
                                         .backend = run->context.backend,
                                         .threads = run->context.threads};
    return rap_context_create_with(&options, ctx);
}

rap_status bench_set_up(const bench_run *run, rap_context *ctx, const rap_matrix *a,
                        int64_t plan_budget, rap_amg **amg)
{
    rap_amg_options options = run->options->amg;
    rap_dense *modes = NULL;
    options.plan_budget = plan_budget;
    /* The other methods get a block size only if --block-size gives one. */
    if (options.method != RAP_METHOD_CLASSICAL && options.method != RAP_METHOD_AIR) {
        if (run->near_nullspace.values)
            BENCH_TRY(rap_dense_wrap(ctx, &run->near_nullspace, &modes));
        options.block_size = run->block_size;
        options.near_nullspace = modes;
    }
    const rap_status status = rap_amg_setup(ctx, a, &options, amg);
    rap_dense_destroy(modes);
    return status;
}

rap_solve_options bench_solve_options(const bench_run *run)
{
    return (rap_solve_options){.struct_size = sizeof(rap_solve_options),
                               .tolerance = run->options->tolerance};
}
