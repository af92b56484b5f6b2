#include "amg/transfer/interpolation.h"

/* Every point that depends on a fine point takes all of its coarse neighbours, before truncation.
 * For a hub that would be quadratic, so above this many the link to it is lumped instead. */
enum { MOST_PASSED_ON = 64 };

static rap_status make_factors(rap_arena *scratch, rap_interpolation_job in, rap_view *spread,
                               rap_view *direct)
{
    rap_context *ctx = scratch->ctx;
    const rap_view graph = in.strength.graph;
    const rap_transfer_value_kernels *kernels = rap_transfer_values(ctx, graph);
    void *direct_sums = rap_allocate_values(scratch, graph, graph.rows);
    spread->sorted = direct->sorted = graph.sorted;
    RAP_TRY(rap_allocate_offsets(scratch, spread));
    RAP_TRY(rap_allocate_offsets(scratch, direct));
    kernels->count_factors(&ctx->queue, in, *spread, *direct);
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", spread));
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", direct));
    kernels->fill_direct(&ctx->queue, in, *direct, direct_sums);
    kernels->fill_spread(&ctx->queue, in, direct_sums, *spread);
    return RAP_SUCCESS;
}

static rap_status truncate_into(rap_arena *arena, rap_numbering numbering, rap_view full,
                                int64_t entries, rap_view *p)
{
    rap_context *ctx = arena->ctx;
    const rap_transfer_value_kernels *kernels = rap_transfer_values(ctx, full);
    *p = rap_view_like(full, full.rows, full.cols);
    p->sorted = true;
    RAP_TRY(rap_allocate_offsets(arena, p));
    kernels->count_truncated(&ctx->queue, numbering.numbers, full, entries, *p);
    RAP_TRY(rap_complete_offsets(arena, "P", p));
    kernels->fill_truncated(&ctx->queue, numbering.numbers, full, *p);
    return RAP_SUCCESS;
}

rap_status rap_interpolate(const rap_transfer_job *job, rap_strength strength,
                           rap_numbering numbering, int64_t entries, rap_view *p)
{
    const rap_view a = job->level->a;
    const rap_interpolation_job in = {strength, numbering.numbers, job->is_hermitian,
                                      entries < INT32_MAX ? MOST_PASSED_ON : INT64_MAX};
    rap_view spread = rap_view_like(a, a.rows, a.rows);
    rap_view direct = rap_view_like(a, a.rows, numbering.count);
    rap_view full;
    RAP_TRY(make_factors(job->scratch, in, &spread, &direct));
    rap_release_view(job->scratch, &strength.graph);
    /* Truncation sorts what it keeps, but by insertion. */
    RAP_TRY(rap_multiply_once(job->scratch, spread, direct,
                              entries < INT32_MAX ? RAP_ANY_ORDER : RAP_SORTED_ROWS, &full));
    rap_release_view(job->scratch, &spread);
    return truncate_into(job->kept, numbering, full, entries, p);
}
