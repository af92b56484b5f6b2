/* Multicolour Gauss-Seidel. A sweep goes through the colours forward and back. */
#include "amg/operator/diagonal.h"
#include "amg/operator/labels.h"
#include "amg/smooth/smoother.h"
#include "parallel/transpose.h"

typedef struct colouring {
    int64_t count;
    void *starts; /* host offsets into `rows` */
    void *rows;
    void *inverse; /* of the diagonal itself */
} colouring;

static const rap_smooth_pattern_kernels *pattern_kernels(const rap_operator *op)
{
    return rap_smooth_pattern(op->ctx, op->square);
}

static rap_status meet_neighbours(rap_arena *scratch, const rap_dist_matrix *a, rap_neighbours own,
                                  rap_neighbours *neighbours)
{
    neighbours->rows = a->csr;
    neighbours->priorities =
        rap_allocate_around(scratch, &a->columns, sizeof *own.priorities, own.priorities);
    neighbours->colours =
        rap_allocate_around(scratch, &a->columns, sizeof *own.colours, own.colours);
    RAP_TRY(scratch->status);
    return rap_fill_around(scratch->ctx, &a->columns, sizeof *own.priorities, own.priorities,
                           neighbours->priorities);
}

/* Writes each row's label, and gives the number of colours on all ranks. */
static rap_status choose_colours(rap_arena *scratch, const rap_operator *op, void *labels,
                                 int64_t *count)
{
    rap_context *ctx = scratch->ctx;
    const rap_dist_matrix *a = &op->matrix;
    const rap_neighbours own = {a->csr, rap_allocate(scratch, a->rows.count, sizeof(uint64_t)),
                                rap_allocate_zeros(scratch, a->rows.count, sizeof(uint32_t))};
    rap_neighbours sides[2];
    rap_transposition t;
    RAP_TRY(scratch->status);
    RAP_TRY(rap_plan_transposition(scratch, a, 0, &t));
    pattern_kernels(op)->fill_priorities(&ctx->queue, a->rows.count, a->rows.first, own.priorities);
    RAP_TRY(meet_neighbours(scratch, a, own, &sides[0]));
    RAP_TRY(meet_neighbours(scratch, &t.result, own, &sides[1]));
    uint64_t *cell = rap_clear_cells(ctx);
    do {
        RAP_TRY(
            rap_fill_around(ctx, &a->columns, sizeof *own.colours, own.colours, sides[0].colours));
        RAP_TRY(rap_fill_around(ctx, &t.result.columns, sizeof *own.colours, own.colours,
                                sides[1].colours));
    } while (rap_on_any_rank(
        ctx, pattern_kernels(op)->colour_round(&ctx->queue, own, sides[0], sides[1], cell) > 0));
    uint64_t greatest = 0;
    rap_read_cells(ctx, &greatest, 1);
    *count = (int64_t)rap_max_of_ranks(ctx, greatest);
    pattern_kernels(op)->label_colours(&ctx->queue, a->rows.count, own.colours, labels);
    return rap_finish(ctx, RAP_SUCCESS);
}

static rap_status colour_rows(rap_arena *arena, rap_arena *scratch, const rap_operator *op,
                              colouring *state)
{
    rap_context *ctx = scratch->ctx;
    const rap_local_csr a = op->matrix.csr;
    void *labels = rap_allocate_labels(scratch, a, a.rows);
    int64_t count = 0;
    rap_local_csr by_row;
    rap_transpose by_colour;
    RAP_TRY(choose_colours(scratch, op, labels, &count));
    RAP_TRY(rap_label_matrix(scratch, a, labels, count, &by_row));
    RAP_TRY(rap_transpose_pattern(scratch, by_row, &by_colour));
    const rap_local_csr members = by_colour.csr;
    state->starts = rap_allocate_host(arena, (int64_t)rap_offsets_bytes(members), 1);
    RAP_TRY(arena->status);
    rap_download(ctx, state->starts, members.offsets, rap_offsets_bytes(members));
    rap_move_buffer(scratch, members.columns, arena);
    state->count = members.rows;
    state->rows = members.columns;
    return RAP_SUCCESS;
}

static rap_status setup(rap_smoother_instance *smoother, rap_arena *arena)
{
    const rap_operator *op = smoother->a;
    colouring *state = smoother->state;
    state->inverse = rap_allocate_values(arena, op->square, op->matrix.rows.count);
    RAP_TRY(arena->status);
    rap_arena scratch = {.ctx = op->ctx};
    const rap_status status = colour_rows(arena, &scratch, op, state);
    rap_release_all(&scratch);
    return status;
}

static rap_status update(rap_smoother_instance *smoother)
{
    rap_invert_plain_diagonal(smoother->a, ((colouring *)smoother->state)->inverse);
    return RAP_SUCCESS;
}

static void relax_colour(const rap_smoother_instance *smoother, int64_t colour, rap_vec b,
                         const rap_iterate *iterate)
{
    rap_context *ctx = smoother->a->ctx;
    const colouring *state = smoother->state;
    const rap_local_csr a = iterate->a->csr;
    const rap_vec x = iterate->x;
    const int64_t begin = rap_get_integer(state->starts, colour, rap_offset_size(a.index_type));
    const int64_t end = rap_get_integer(state->starts, colour + 1, rap_offset_size(a.index_type));
    const char *rows = (char *)state->rows + (size_t)begin * rap_column_size(a.index_type);
    rap_smooth_values(ctx, a)->relax_rows(&ctx->queue, a, state->inverse, rows, end - begin,
                                          rap_column_count(x), b.values,
                                          rap_fill_ghosts(ctx, &iterate->a->columns, x), x.values);
}

/* Relaxing a colour twice in a row changes nothing, so each turning point is visited once. */
static void relax(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const int64_t count = ((const colouring *)smoother->state)->count;
    if (iterate->is_zero)
        rap_zero(smoother->a->ctx, iterate->x);
    iterate->is_zero = false;
    for (int sweep = 0; sweep < smoother->settings.sweeps; sweep++) {
        for (int64_t colour = sweep > 0; colour < count; colour++)
            relax_colour(smoother, colour, b, iterate);
        for (int64_t colour = count - 2; colour >= 0; colour--)
            relax_colour(smoother, colour, b, iterate);
    }
}

const rap_smoother_method rap_gauss_seidel = {.is_symmetric = true,
                                              .default_sweeps = 1,
                                              .spmvs_per_sweep = 2,
                                              .state_bytes = sizeof(colouring),
                                              .setup = setup,
                                              .update = update,
                                              .before = relax,
                                              .after = relax};
