/* kernels/joins.h links consecutive rows into runs. The longer runs give the size of a node, and
 * each run is cut into nodes of at most that size. Any grouping is correct, since the modes say
 * what the coarse levels must reproduce. A poor one only costs time. */
#include "amg/nodes/search.h"

#include "parallel/fetch.h"
#include "parallel/nodes.h"

/* A rank reads so many of its neighbours' rows: for a run, and for what its first join reads. */
enum { MARGIN = 2 * RAP_MOST_NODE_ROWS + 1 };

/* Runs of at least a node's size must have this fraction of the rows. In a plate of two layers
 * with rollers on both faces, they have a third. */
static const double LEAST_IN_FULL_NODES = 0.25;

/* Padded rows over given ones. With more, the padded matrix would be mostly zeros. */
static const double MOST_PADDING = 1.5;

/* The rank's own rows with that margin. The arrays are in host memory. */
typedef struct window {
    rap_index_map rows;
    uint8_t *places;                             /* of each row in its run, and later in its node */
    double rows_in_runs[RAP_MOST_NODE_ROWS + 2]; /* own rows, by length; the last for all longer */
} window;

static rap_status find_joins(rap_arena *scratch, const rap_dist_matrix *a, rap_modes modes,
                             window *w)
{
    rap_context *ctx = scratch->ctx;
    const rap_partition own = a->rows;
    const int64_t first = own.first > MARGIN ? own.first - MARGIN : 0;
    const int64_t wanted_end = own.first + own.count + MARGIN;
    const int64_t count = (wanted_end < own.total ? wanted_end : own.total) - first;
    const size_t bytes = (size_t)modes.count * rap_value_size(a->csr.value_type);
    rap_extension extension;
    RAP_TRY(rap_make_run_map(scratch, own, first, count, &w->rows));
    RAP_TRY(rap_extend(scratch, a, &w->rows, &extension));
    RAP_TRY(rap_exchange_wide_halo(scratch, &w->rows, bytes, modes.values, &modes.values));
    uint8_t *joins = rap_allocate(scratch, count, sizeof *joins);
    w->places = rap_allocate_host(scratch, count, sizeof *w->places);
    RAP_TRY(scratch->status);
    rap_nodes_values(ctx, a->csr)
        ->find_joins(&ctx->queue, rap_extended(&extension, a->csr), modes, joins);
    rap_download(ctx, w->places, joins, (size_t)count);
    return rap_agree(ctx, RAP_SUCCESS);
}

/* Turns the joins into places. The rows of a run that is too long for a node stay apart. */
static void measure_runs(window *w)
{
    const int64_t count = rap_local_size(&w->rows);
    for (int64_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && w->places[end])
            end++;
        const bool is_long = end - begin > RAP_MOST_NODE_ROWS;
        for (int64_t i = begin; i < end; i++) {
            w->places[i] = is_long ? 0 : (uint8_t)(i - begin);
            w->rows_in_runs[is_long ? RAP_MOST_NODE_ROWS + 1 : end - begin] +=
                rap_ghost_number(&w->rows, i) < 0;
        }
    }
}

/* A node has no more unknowns than there are modes. */
static int32_t choose_size(rap_context *ctx, window *w, int64_t modes)
{
    const double least = LEAST_IN_FULL_NODES * (double)w->rows.own.total;
    int32_t size = RAP_MOST_NODE_ROWS + 1;
    rap_sums_of_ranks(ctx, w->rows_in_runs, RAP_COUNT(w->rows_in_runs));
    double rows = w->rows_in_runs[size];
    while (rows < least && size > 1)
        rows += w->rows_in_runs[--size];
    return size <= modes && size <= RAP_MOST_NODE_ROWS ? size : 1;
}

/* If no node crosses a multiple of the size, that is a block size. It also keeps the fixed unknowns
 * whose rows have lost their pattern with their nodes. Returns the number of all nodes. */
static int64_t cut_runs(rap_context *ctx, window *w, int32_t size)
{
    const rap_index_map *rows = &w->rows;
    const int64_t first = rows->own.first - rows->lower;
    bool crosses = rows->own.total % size != 0;
    int64_t nodes = 0;
    for (int64_t i = 0; i < rap_local_size(rows); i++) {
        const bool is_own = rap_ghost_number(rows, i) < 0;
        w->places[i] = (uint8_t)(w->places[i] % size);
        crosses |= is_own && w->places[i] > 0 && (first + i) % size == 0;
        nodes += is_own && w->places[i] == 0;
    }
    if (rap_on_any_rank(ctx, crosses))
        return rap_count_of_ranks(ctx, nodes);
    for (int64_t i = 0; i < rap_local_size(rows); i++)
        w->places[i] = (uint8_t)((first + i) % size);
    return rows->own.total / size;
}

static rap_status number_rows(rap_arena *arena, const window *w, rap_node_layout *layout)
{
    const uint8_t *places = w->places + w->rows.lower;
    const int64_t own = w->rows.own.count;
    int64_t nodes = 0;
    for (int64_t i = 0; i < own; i++) {
        nodes += places[i] == 0;
        layout->given_away += nodes == 0;
    }
    while (nodes > 0 && layout->taken < w->rows.upper && places[own + layout->taken] > 0)
        layout->taken++;
    layout->moves_rows = rap_on_any_rank(arena->ctx, layout->taken > 0);
    RAP_TRY(rap_copy_partition(arena, w->rows.own, &layout->rows));
    RAP_TRY(rap_make_partition(arena, own - layout->given_away + layout->taken, &layout->held));
    RAP_TRY(rap_make_partition(arena, nodes * layout->size, &layout->padded));
    int64_t *new_rows = rap_allocate_host(arena, own + layout->taken, sizeof *new_rows);
    RAP_TRY(arena->status);
    int64_t start = layout->padded.first - layout->size;
    for (int64_t i = 0; i < own + layout->taken; i++) {
        start += places[i] == 0 ? layout->size : 0;
        new_rows[i] = start + places[i];
    }
    layout->new_rows = new_rows;
    return RAP_SUCCESS;
}

static rap_status find_nodes(rap_arena *arena, rap_arena *scratch, const rap_dist_matrix *a,
                             rap_modes modes, rap_node_layout *layout)
{
    rap_context *ctx = arena->ctx;
    window w = {0};
    RAP_TRY(find_joins(scratch, a, modes, &w));
    measure_runs(&w);
    const int32_t size = choose_size(ctx, &w, modes.count);
    if (size == 1 ||
        (double)(cut_runs(ctx, &w, size) * size) > MOST_PADDING * (double)a->rows.total)
        return ctx->ranks.failure;
    layout->size = size;
    return number_rows(arena, &w, layout);
}

rap_status rap_find_nodes(rap_arena *arena, const rap_dist_matrix *a, rap_modes modes,
                          rap_node_layout *layout)
{
    rap_arena scratch = {.ctx = arena->ctx};
    *layout = (rap_node_layout){.size = 1};
    const rap_status status = find_nodes(arena, &scratch, a, modes, layout);
    rap_release_all(&scratch);
    return status;
}
