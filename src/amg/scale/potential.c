#include "amg/scale/potential.h"

#include <math.h>

/* A matrix with convection has no potential, and shows that within so many rows. */
enum { TRIAL_ROWS = 1 << 14 };

/* In octaves. A uniform wind has a potential too, which grows without bound. */
static const double WIDEST_RANGE = 80;
static const double SINGLE_WIDEST_RANGE = 40;

/* The paths of the search depend on the ranks, and so does its rounding error. Rounding the result
 * to multiples of these, in octaves, hides that. P needs the columns' scales far more exactly than
 * R needs the rows'. */
static const double ROW_QUANTUM = 0x1p-3;
static const double COLUMN_QUANTUM = 0x1p-24;
static const double SINGLE_COLUMN_QUANTUM = 0x1p-10;

/* A row without two-way links weighs so many octaves less than the least of the others. */
static const double LONE_ROW_OCTAVES = 10;

/* The host's copy of the rank's first rows. Arrays over points have one item for each local index.
 */
typedef struct graph {
    rap_context *ctx;
    const rap_index_map *map;
    int64_t rows;
    rap_host_array offsets, columns;
    const double *rises; /* of the potential along each entry; NaN for one that is no link */
    double tolerance;
    int64_t *parts; /* for each own row, the first that it is connected to within the rank */
    int64_t *roots; /* for each point, the first global row that it is known to be connected to */
    double *potential; /* for each point; 0 at its root */
} graph;

static int64_t own_row_of(const graph *g, int64_t k)
{
    return rap_at(g->columns, k) - g->map->lower;
}

static bool is_inner_link(const graph *g, int64_t k)
{
    return !isnan(g->rises[k]) && own_row_of(g, k) >= 0 && own_row_of(g, k) < g->rows;
}

static void search_part(const graph *g, int64_t first, int64_t *queue)
{
    double *potential = g->potential + g->map->lower;
    g->parts[first] = queue[0] = first;
    potential[first] = 0;
    for (int64_t next = 0, end = 1; next < end; next++) {
        const int64_t i = queue[next];
        g->roots[g->map->lower + i] = g->map->own.first + first;
        for (int64_t k = rap_at(g->offsets, i); k < rap_at(g->offsets, i + 1); k++) {
            const int64_t j = own_row_of(g, k);
            if (!is_inner_link(g, k) || g->parts[j] >= 0)
                continue;
            g->parts[j] = first;
            potential[j] = potential[i] + g->rises[k];
            queue[end++] = j;
        }
    }
}

static rap_status search(rap_arena *scratch, const rap_operator *op, const double *rises,
                         int64_t rows, graph *g)
{
    const rap_local_csr a = op->matrix.csr;
    const rap_index_map *map = &op->matrix.columns;
    const rap_host_array offsets =
        rap_read_on_host(scratch, a.offsets, rows + 1, rap_offset_size(a.index_type));
    RAP_TRY(scratch->status);
    const int64_t entries = rap_at(offsets, rows);
    const int64_t points = rows < a.rows ? map->lower + rows : rap_local_size(map);
    const rap_host_array columns =
        rap_read_on_host(scratch, a.columns, entries, rap_column_size(a.index_type));
    *g = (graph){.ctx = scratch->ctx,
                 .map = map,
                 .rows = rows,
                 .offsets = offsets,
                 .columns = columns,
                 .rises = rap_read_on_host(scratch, rises, entries, sizeof *rises).items,
                 .tolerance = pow(rap_epsilon(a.value_type), 0.4),
                 .parts = rap_allocate_host(scratch, rows, sizeof *g->parts),
                 .roots = rap_allocate_host(scratch, points, sizeof *g->roots),
                 .potential = rap_allocate_host(scratch, points, sizeof *g->potential)};
    int64_t *queue = rap_allocate_host(scratch, rows, sizeof *queue);
    RAP_TRY(scratch->status);
    for (int64_t i = 0; i < rows; i++)
        g->parts[i] = -1;
    for (int64_t i = 0; i < rows; i++)
        if (g->parts[i] < 0)
            search_part(g, i, queue);
    return RAP_SUCCESS;
}

/* Collective: whether every link agrees with the potential; those to ghosts too, if they have one.
 */
static bool loops_close(const graph *g, bool has_ghosts)
{
    bool is_open = false;
    for (int64_t i = 0; !is_open && i < g->rows; i++) {
        for (int64_t k = rap_at(g->offsets, i); k < rap_at(g->offsets, i + 1); k++) {
            if (has_ghosts ? isnan(g->rises[k]) : !is_inner_link(g, k))
                continue;
            const double rise =
                g->potential[rap_at(g->columns, k)] - g->potential[g->map->lower + i];
            is_open |= !(fabs(rise - g->rises[k]) <= g->tolerance);
        }
    }
    return !rap_on_any_rank(g->ctx, is_open) && g->ctx->ranks.failure == RAP_SUCCESS;
}

/* Fills the ghosts of a host array of words, through one in the back end's memory. */
static rap_status fraction_words(const graph *g, void *staged, void *words)
{
    const size_t bytes = (size_t)rap_local_size(g->map) * sizeof(int64_t);
    rap_upload(g->ctx, staged, words, bytes);
    RAP_TRY(rap_exchange_halo(g->ctx, g->map, sizeof(int64_t), staged));
    rap_download(g->ctx, words, staged, bytes);
    return RAP_SUCCESS;
}

/* Each part takes the lowest root among its ghosts, and shifts its potential to theirs. The first
 * row of a part holds the root meanwhile. Returns whether any part has. */
static bool adopt_roots(const graph *g, double *shifts)
{
    int64_t *roots = g->roots + g->map->lower;
    double *potential = g->potential + g->map->lower;
    bool has_changed = false;
    for (int64_t i = 0; i < g->rows; i++) {
        shifts[i] = 0;
        for (int64_t k = rap_at(g->offsets, i); k < rap_at(g->offsets, i + 1); k++) {
            const int64_t j = own_row_of(g, k);
            if (isnan(g->rises[k]) || is_inner_link(g, k) || roots[j] >= roots[g->parts[i]])
                continue;
            roots[g->parts[i]] = roots[j];
            shifts[g->parts[i]] = potential[j] - g->rises[k] - potential[i];
            has_changed = true;
        }
    }
    for (int64_t i = 0; i < g->rows; i++) {
        roots[i] = roots[g->parts[i]];
        potential[i] += shifts[g->parts[i]];
    }
    return has_changed;
}

static rap_status join_ranks(rap_arena *scratch, const graph *g)
{
    if (rap_is_alone(g->ctx))
        return RAP_SUCCESS;
    void *staged = rap_allocate(scratch, rap_local_size(g->map), sizeof(int64_t));
    double *shifts = rap_allocate_host(scratch, g->rows, sizeof *shifts);
    RAP_TRY(scratch->status);
    do {
        RAP_TRY(fraction_words(g, staged, g->roots));
        RAP_TRY(fraction_words(g, staged, g->potential));
    } while (rap_on_any_rank(g->ctx, adopt_roots(g, shifts)));
    return g->ctx->ranks.failure;
}

static bool is_lone(const graph *g, int64_t i)
{
    for (int64_t k = rap_at(g->offsets, i); k < rap_at(g->offsets, i + 1); k++)
        if (!isnan(g->rises[k]))
            return false;
    return true;
}

/* Turns the own potential into the rounded logarithm of the scales, and returns its range. */
static double take_logarithms(const graph *g, double sign, double quantum, double *least)
{
    double *logs = g->potential + g->map->lower;
    double most = 0;
    *least = 0;
    for (int64_t i = 0; i < g->rows; i++) {
        logs[i] = quantum * round(sign * logs[i] / quantum);
        most = fmax(most, logs[i]);
        *least = fmin(*least, logs[i]);
    }
    *least = -rap_greatest_of_ranks(g->ctx, -*least);
    return rap_greatest_of_ranks(g->ctx, most) - *least;
}

/* A lone row with a size is a constraint, which must not outweigh the rows that it refers to. Any
 * other lone row or column gets the least scale. */
static rap_status write_scales(rap_arena *scratch, const graph *g, const void *sizes, double least,
                               rap_vec scales)
{
    const int64_t parts = rap_is_complex(scales.type) ? 2 : 1;
    const double *logs = g->potential + g->map->lower;
    const size_t width = rap_value_size(scales.type);
    const rap_host_array size =
        rap_read_on_host(scratch, sizes ? sizes : scales.values, g->rows, width);
    const rap_host_array staged = rap_write_on_host(scratch, scales.values, g->rows, width);
    RAP_TRY(scratch->status);
    double lightest = (double)INFINITY;
    for (int64_t i = 0; sizes && i < g->rows; i++)
        if (!is_lone(g, i))
            lightest =
                fmin(lightest, exp2(logs[i]) * rap_get_real(size.items, i * parts, scales.type));
    lightest = -rap_greatest_of_ranks(g->ctx, -lightest) * exp2(-LONE_ROW_OCTAVES);
    for (int64_t i = 0; i < g->rows; i++) {
        const double own = sizes ? rap_get_real(size.items, i * parts, scales.type) : 0;
        const double if_lone = own > 0 && isfinite(lightest) ? lightest / own : exp2(least);
        rap_set_real(staged.items, i * parts + parts - 1, scales.type, 0);
        rap_set_real(staged.items, i * parts, scales.type, is_lone(g, i) ? if_lone : exp2(logs[i]));
    }
    rap_write_back(g->ctx, staged);
    return RAP_SUCCESS;
}

static rap_status find_rises(rap_arena *scratch, const rap_operator *op, const void *sizes,
                             double **rises)
{
    rap_context *ctx = scratch->ctx;
    const size_t width = rap_value_size(op->square.value_type);
    void *all_sizes = rap_allocate_around(scratch, &op->matrix.columns, width, sizes);
    *rises = rap_allocate(scratch, op->square.nnz, sizeof **rises);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_fill_around(ctx, &op->matrix.columns, width, sizes, all_sizes));
    rap_scale_values(ctx, op->square)
        ->find_rises(&ctx->queue, op->square, rap_refresh_mirror(ctx, &op->mirror, &op->matrix),
                     all_sizes, *rises);
    return ctx->ranks.failure;
}

rap_status rap_symmetrise(rap_arena *scratch, const rap_operator *op, const void *sizes,
                          bool by_rows, rap_vec scales, bool *exists)
{
    const int64_t rows = op->matrix.rows.count;
    const bool is_single = rap_is_single(scales.type);
    double *rises = NULL;
    double least = 0;
    graph g;
    *exists = false;
    RAP_TRY(find_rises(scratch, op, sizes, &rises));
    RAP_TRY(search(scratch, op, rises, rows < TRIAL_ROWS ? rows : TRIAL_ROWS, &g));
    if (!loops_close(&g, false))
        return scratch->ctx->ranks.failure;
    RAP_TRY(search(scratch, op, rises, rows, &g));
    RAP_TRY(join_ranks(scratch, &g));
    const double quantum = by_rows     ? ROW_QUANTUM
                           : is_single ? SINGLE_COLUMN_QUANTUM
                                       : COLUMN_QUANTUM;
    *exists = loops_close(&g, true) && take_logarithms(&g, by_rows ? -1 : 1, quantum, &least) <=
                                           (is_single ? SINGLE_WIDEST_RANGE : WIDEST_RANGE);
    return *exists ? write_scales(scratch, &g, by_rows ? sizes : NULL, least, scales)
                   : scratch->ctx->ranks.failure;
}
