#include "amg/sieve.h"

#include "amg/level.h"

rap_status rap_plan_sieve(rap_arena *arena, const rap_dist_matrix *full, rap_sieve_rule rule,
                          rap_sieve *sieve, rap_dist_matrix *kept)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = full->csr;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    *sieve = (rap_sieve){.full = a,
                         .kept = rap_csr_like(a, a.rows, a.cols),
                         .order = rap_allocate_counts(arena, a, a.nnz),
                         .diagonals = rule.lumps ? rap_allocate_counts(arena, a, a.rows) : NULL};
    sieve->kept.sorted = a.sorted;
    RAP_TRY(rap_allocate_offsets(arena, &sieve->kept));
    kernels->sort_entries_out(&ctx->queue, *sieve, rule, full->columns.lower);
    RAP_TRY(rap_complete_offsets(arena, "a thinned matrix", &sieve->kept));
    kernels->fill_kept_columns(&ctx->queue, *sieve, full->columns.lower);
    rap_sift(ctx, sieve);
    *kept = (rap_dist_matrix){.csr = sieve->kept, .rows = full->rows, .columns = full->columns};
    return RAP_SUCCESS;
}

void rap_sift(rap_context *ctx, const rap_sieve *sieve)
{
    rap_amg_values(ctx, sieve->full)->sift(&ctx->queue, *sieve);
}
