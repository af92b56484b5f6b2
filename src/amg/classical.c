#include "amg/classical.h"

static rap_status find_strong(rap_arena *scratch, const rap_level *level,
                              const rap_amg_options *options, uint32_t *dependants,
                              rap_splitting *splitting)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    rap_view graph = rap_view_like(a, a.rows, a.cols);
    graph.sorted = a.sorted;
    void *cutoffs = rap_allocate_values(scratch, a, a.rows);
    void *weak_sums = rap_allocate_values(scratch, a, a.rows);
    RAP_TRY(rap_allocate_offsets(scratch, &graph));
    kernels->count_strong(&ctx->queue, a, level->diagonal_positions, options->strength_threshold,
                          options->max_row_sum, cutoffs, weak_sums, graph);
    RAP_TRY(rap_complete_offsets(scratch, "the strength graph", &graph));
    kernels->fill_strong(&ctx->queue, a, cutoffs, graph, dependants);
    *splitting = (rap_splitting){.graph = graph, .weak_sums = weak_sums, .cutoffs = cutoffs};
    return RAP_SUCCESS;
}

rap_status rap_split(rap_arena *scratch, const rap_level *level, const rap_amg_options *options,
                     const uint8_t *is_coarse, rap_splitting *splitting, int64_t *coarse_count)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_amg_pattern_kernels *kernels = rap_amg_pattern(ctx, a);
    uint32_t *keys = rap_allocate_zeros(scratch, a.rows, sizeof *keys);
    uint8_t *flags = rap_allocate(scratch, a.rows, sizeof *flags);
    void *coarse = rap_allocate_counts(scratch, a, a.rows);
    RAP_TRY(find_strong(scratch, level, options, keys, splitting));
    if (is_coarse) {
        rap_upload(ctx, flags, is_coarse, (size_t)a.rows);
        kernels->mark_given(&ctx->queue, a.rows, flags, coarse);
    } else {
        kernels->start_splitting(&ctx->queue, splitting->graph, keys, flags);
        int64_t round = 0;
        while (kernels->split_round(&ctx->queue, splitting->graph, round, keys, flags) > 0)
            round++;
        kernels->mark_coarse(&ctx->queue, a.rows, keys, coarse);
    }
    splitting->coarse = coarse;
    return rap_scan(ctx, coarse, a.rows, rap_offset_size(a.index_type), coarse_count);
}

static rap_status make_factors(rap_arena *scratch, rap_splitting in, rap_view *spread,
                               rap_view *direct)
{
    rap_context *ctx = scratch->ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, in.graph);
    void *direct_sums = rap_allocate_values(scratch, in.graph, in.graph.rows);
    spread->sorted = direct->sorted = in.graph.sorted;
    RAP_TRY(rap_allocate_offsets(scratch, spread));
    RAP_TRY(rap_allocate_offsets(scratch, direct));
    kernels->count_factors(&ctx->queue, in, *spread, *direct);
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", spread));
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", direct));
    kernels->fill_direct(&ctx->queue, in, *direct, direct_sums);
    kernels->fill_spread(&ctx->queue, in, direct_sums, *spread);
    return RAP_SUCCESS;
}

rap_status rap_interpolate(rap_arena *scratch, rap_level *level, const rap_amg_options *options,
                           rap_splitting splitting, int64_t coarse_count)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, a);
    const int64_t limit = options->interpolation_entries;
    rap_view spread = rap_view_like(a, a.rows, a.rows);
    rap_view direct = rap_view_like(a, a.rows, coarse_count);
    rap_view full;
    RAP_TRY(make_factors(scratch, splitting, &spread, &direct));
    rap_release_view(scratch, &splitting.graph);
    /* Truncation sorts what it keeps, but by insertion. */
    RAP_TRY(rap_multiply_once(scratch, spread, direct,
                              limit < INT32_MAX ? RAP_ANY_ORDER : RAP_SORTED_ROWS, &full));
    rap_release_view(scratch, &spread);
    level->p = rap_view_like(a, a.rows, coarse_count);
    level->p.sorted = true;
    RAP_TRY(rap_allocate_offsets(&level->arena, &level->p));
    kernels->count_truncated(&ctx->queue, splitting.coarse, full, limit, level->p);
    RAP_TRY(rap_complete_offsets(&level->arena, "P", &level->p));
    kernels->fill_truncated(&ctx->queue, splitting.coarse, full, level->p);
    return RAP_SUCCESS;
}
