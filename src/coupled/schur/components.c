/* Each candidate for a numbering is tested on K's values; see kernels/numbering.h. The even ones
 * come first. Slip conditions and pinned pressures leave none of those, and the nodes are then
 * guessed from the pattern. */
#include "coupled/schur/components.h"

#include "coupled/schur/diagonal.h"
#include "parallel/fetch.h"

/* Rows beside a wall do not cancel, and in a small 3D mesh those are most. Under a wrong numbering
 * next to none does. */
static const double LEAST_CANCELLING_FRACTION = 0.25;

/* Runs of a node's size must have this fraction of the rows. */
static const double LEAST_IN_NODES = 0.25;

/* Each round carries the components one element further from the nodes that were recognised, and
 * corrects the guesses of the last. */
enum { SPREADING_ROUNDS = 4 };

static bool fits_numbering(rap_context *ctx, rap_numbering_survey job)
{
    double counts[RAP_NUMBERING_COUNTS];
    rap_schur_values(ctx, job.k)->survey_numbering(&ctx->queue, job, rap_clear_cells(ctx));
    rap_add_up_cells(ctx, counts, RAP_NUMBERING_COUNTS);
    const double rows = counts[RAP_SAMPLED_ROWS];
    return rows > 0 && (counts[RAP_ROWS_OF_WHOLE_NODES] == rows ||
                        counts[RAP_CANCELLING_ROWS] > LEAST_CANCELLING_FRACTION * rows);
}

static rap_status find_runs(rap_arena *scratch, const rap_dist_matrix *k, rap_row_runs *runs)
{
    const rap_partition own = k->rows;
    const int64_t margin = RAP_MOST_COMPONENTS;
    const int64_t first = own.first > margin ? own.first - margin : 0;
    const int64_t wanted_end = own.first + own.count + margin;
    const int64_t count = (wanted_end < own.total ? wanted_end : own.total) - first;
    rap_index_map rows;
    rap_extension extension;
    RAP_TRY(rap_make_run_map(scratch, own, first, count, &rows));
    RAP_TRY(rap_extend(scratch, k, &rows, &extension));
    uint8_t *joins = rap_allocate(scratch, count, sizeof *joins);
    RAP_TRY(scratch->status);
    rap_schur_values(scratch->ctx, k->csr)
        ->join_rows(&scratch->ctx->queue, rap_extended(&extension, k->csr), joins);
    *runs = (rap_row_runs){joins, count, own.first - first, own.count};
    return RAP_SUCCESS;
}

/* Returns the size of a node, or 1. */
static int seed_components(rap_context *ctx, const rap_dist_matrix *k, rap_row_runs runs,
                           uint8_t *seeds)
{
    for (int size = RAP_MOST_COMPONENTS; size > 1; size--) {
        const int64_t rows =
            rap_schur_values(ctx, k->csr)->number_runs(&ctx->queue, runs, size, seeds);
        if ((double)rap_count_of_ranks(ctx, rows) > LEAST_IN_NODES * (double)k->rows.total)
            return size;
    }
    return 1;
}

static rap_status share(rap_context *ctx, const rap_dist_matrix *k, const uint8_t *own,
                        uint8_t *all)
{
    rap_copy_within(ctx, all + k->columns.lower, own, (size_t)k->rows.count);
    return rap_exchange_halo(ctx, &k->columns, sizeof *all, all);
}

static rap_status follow_nodes(rap_arena *scratch, const rap_dist_matrix *k,
                               rap_numbering_survey job, rap_components *found)
{
    rap_context *ctx = scratch->ctx;
    rap_row_runs runs;
    RAP_TRY(find_runs(scratch, k, &runs));
    uint8_t *seeds = rap_allocate(scratch, k->rows.count, sizeof *seeds);
    uint8_t *all = rap_allocate(scratch, rap_local_size(&k->columns), sizeof *all);
    RAP_TRY(rap_agree(ctx, scratch->status));
    job.numbering = (rap_numbering){seed_components(ctx, k, runs, seeds), false};
    job.components = all;
    if (job.numbering.size == 1)
        return RAP_SUCCESS;
    RAP_TRY(share(ctx, k, seeds, all));
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        rap_schur_values(ctx, k->csr)->spread_components(&ctx->queue, job, seeds, found->of_rows);
        RAP_TRY(share(ctx, k, found->of_rows, all));
    }
    found->count = fits_numbering(ctx, job) ? job.numbering.size : 1;
    return RAP_SUCCESS;
}

rap_status rap_find_components(rap_arena *scratch, const rap_dist_matrix *k, rap_components *found)
{
    static const rap_numbering even[] = {{3, true}, {2, true}, {3, false}, {2, false}};
    rap_context *ctx = scratch->ctx;
    const int64_t ghost_count = rap_ghost_count(&k->columns);
    int64_t *ghosts = rap_allocate(scratch, ghost_count, sizeof *ghosts);
    *found = (rap_components){1, rap_allocate(scratch, k->rows.count, sizeof *found->of_rows)};
    RAP_TRY(scratch->status);
    if (ghost_count > 0)
        rap_upload(ctx, ghosts, k->columns.ghosts, (size_t)ghost_count * sizeof *ghosts);
    rap_numbering_survey job = {.k = k->csr,
                                .first_row = k->rows.first,
                                .total_rows = k->rows.total,
                                .lower = k->columns.lower,
                                .ghosts = ghosts,
                                .stride = rap_sample_stride(k->rows.total)};
    for (size_t n = 0; n < RAP_COUNT(even); n++) {
        job.numbering = even[n];
        if (job.total_rows % even[n].size == 0 && fits_numbering(ctx, job)) {
            found->count = even[n].size;
            rap_schur_values(ctx, k->csr)->number_evenly(&ctx->queue, job, found->of_rows);
            return RAP_SUCCESS;
        }
    }
    return follow_nodes(scratch, k, job, found);
}
