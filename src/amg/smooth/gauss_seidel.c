/* Multicolour Gauss-Seidel. A sweep goes through the colours forward and back. */
#include "amg/labels.h"
#include "amg/smooth/smoother.h"

typedef struct colouring {
    int64_t count;
    void *starts; /* host offsets into `rows` */
    void *rows;
    void *inverse; /* of the diagonal itself */
} colouring;

static const rap_smooth_pattern_kernels *pattern_kernels(const rap_level *level)
{
    return RAP_PATTERN_KERNELS(rap_smooth_pattern_tables, level->arena.ctx, level->a);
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
static rap_status choose_colours(rap_arena *scratch, const rap_level *level, void *labels,
                                 int64_t *count)
{
    rap_context *ctx = scratch->ctx;
    const rap_dist_matrix *a = &level->op;
    const rap_neighbours own = {a->csr, rap_allocate(scratch, a->rows.count, sizeof(uint64_t)),
                                rap_allocate_zeros(scratch, a->rows.count, sizeof(uint32_t))};
    rap_neighbours sides[2];
    rap_transposition t;
    RAP_TRY(scratch->status);
    RAP_TRY(rap_plan_transposition(scratch, a, 0, &t));
    pattern_kernels(level)->fill_priorities(&ctx->queue, a->rows.count, a->rows.first,
                                            own.priorities);
    RAP_TRY(meet_neighbours(scratch, a, own, &sides[0]));
    RAP_TRY(meet_neighbours(scratch, &t.result, own, &sides[1]));
    uint64_t *cell = rap_clear_cells(ctx);
    do {
        RAP_TRY(
            rap_fill_around(ctx, &a->columns, sizeof *own.colours, own.colours, sides[0].colours));
        RAP_TRY(rap_fill_around(ctx, &t.result.columns, sizeof *own.colours, own.colours,
                                sides[1].colours));
    } while (rap_on_any_rank(
        ctx, pattern_kernels(level)->colour_round(&ctx->queue, own, sides[0], sides[1], cell) > 0));
    uint64_t greatest = 0;
    rap_read_cells(ctx, &greatest, 1);
    *count = (int64_t)rap_max_of_ranks(ctx, greatest);
    pattern_kernels(level)->label_colours(&ctx->queue, a->rows.count, own.colours, labels);
    return rap_finish(ctx, RAP_SUCCESS);
}

static rap_status colour_rows(rap_arena *scratch, rap_level *level, colouring *state)
{
    rap_context *ctx = scratch->ctx;
    const rap_local_csr a = level->op.csr;
    void *labels = rap_allocate_labels(scratch, a, a.rows);
    int64_t count = 0;
    rap_local_csr by_row;
    rap_transpose by_colour;
    RAP_TRY(choose_colours(scratch, level, labels, &count));
    RAP_TRY(rap_label_matrix(scratch, a, labels, count, &by_row));
    RAP_TRY(rap_transpose_pattern(scratch, by_row, &by_colour));
    const rap_local_csr members = by_colour.csr;
    state->starts = rap_allocate_host(&level->arena, (int64_t)rap_offsets_bytes(members), 1);
    RAP_TRY(level->arena.status);
    rap_download(ctx, state->starts, members.offsets, rap_offsets_bytes(members));
    rap_move_buffer(scratch, members.columns, &level->arena);
    state->count = members.rows;
    state->rows = members.columns;
    return RAP_SUCCESS;
}

static rap_status setup(rap_level *level)
{
    colouring *state = rap_allocate_host(&level->arena, 1, sizeof *state);
    void *inverse = rap_allocate_values(&level->arena, level->a, level->op.csr.rows);
    RAP_TRY(level->arena.status);
    state->inverse = inverse;
    level->smoother = state;
    rap_arena scratch = {.ctx = level->arena.ctx};
    const rap_status status = colour_rows(&scratch, level, state);
    rap_release_all(&scratch);
    return status;
}

static void update(const rap_level *level)
{
    const colouring *state = level->smoother;
    rap_amg_values(level->arena.ctx, level->a)
        ->invert_plain_diagonal(&level->arena.ctx->queue, level->op.csr, rap_own_positions(level),
                                rap_own_values(level, level->diagonal.inverse).values,
                                state->inverse);
}

static void relax_colour(const rap_level *level, int64_t colour, rap_vec b, rap_vec x)
{
    const colouring *state = level->smoother;
    const size_t width = rap_offset_size(level->a.index_type);
    const int64_t begin = rap_get_integer(state->starts, colour, width);
    const int64_t end = rap_get_integer(state->starts, colour + 1, width);
    const char *rows = (char *)state->rows + (size_t)begin * rap_column_size(level->a.index_type);
    rap_context *ctx = level->arena.ctx;
    rap_smooth_values(level)->relax_rows(&ctx->queue, level->op.csr, state->inverse, rows,
                                         end - begin, rap_column_count(x), b.values,
                                         rap_fill_ghosts(ctx, &level->op.columns, x), x.values);
}

/* Relaxing a colour twice in a row changes nothing, so each turning point is visited once. */
static void after(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    const int64_t count = ((const colouring *)level->smoother)->count;
    for (int sweep = 0; sweep < level->sweeps; sweep++) {
        for (int64_t colour = sweep > 0; colour < count; colour++)
            relax_colour(level, colour, b, iterate->x);
        for (int64_t colour = count - 2; colour >= 0; colour--)
            relax_colour(level, colour, b, iterate->x);
    }
}

static void before(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate)
{
    if (from_zero)
        rap_zero(level->arena.ctx, iterate->x);
    after(level, b, iterate);
}

const rap_smoother_method rap_gauss_seidel = {.is_symmetric = true,
                                              .default_sweeps = 1,
                                              .passes = 2,
                                              .setup = setup,
                                              .update = update,
                                              .before = before,
                                              .after = after};
