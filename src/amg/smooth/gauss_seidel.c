/* Multicolour Gauss-Seidel. A sweep goes through the colours forward and back. */
#include "amg/labels.h"
#include "amg/smooth/smoother.h"

typedef struct colouring {
    int64_t count;
    void *starts; /* host offsets into `rows` */
    void *rows;
    void *inverse; /* of the diagonal itself */
} colouring;

static rap_status colour_rows(rap_arena *scratch, rap_level *level, colouring *state)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_smooth_pattern_kernels *kernels =
        RAP_PATTERN_KERNELS(rap_smooth_pattern_tables, ctx, a);
    uint32_t *colours = rap_allocate_zeros(scratch, a.rows, sizeof *colours);
    void *labels = rap_allocate_labels(scratch, a, a.rows);
    rap_transpose transpose;
    RAP_TRY(rap_transpose_pattern(scratch, a, &transpose));
    uint64_t count = 0;
    uint64_t *greatest = rap_clear_cells(ctx);
    while (kernels->colour_round(&ctx->queue, a, transpose.view, colours, greatest) > 0) {
    }
    rap_read_cells(ctx, &count, 1);
    kernels->label_colours(&ctx->queue, a.rows, colours, labels);
    rap_view members;
    RAP_TRY(rap_class_members(scratch, a, labels, (int64_t)count, &members));
    state->starts = rap_allocate_host(&level->arena, (int64_t)rap_offsets_bytes(members), 1);
    RAP_TRY(level->arena.status);
    rap_download(ctx, state->starts, members.offsets, rap_offsets_bytes(members));
    rap_move_block(scratch, members.columns, &level->arena);
    state->count = members.rows;
    state->rows = members.columns;
    return RAP_SUCCESS;
}

static rap_status setup(rap_level *level)
{
    colouring *state = rap_allocate_host(&level->arena, 1, sizeof *state);
    void *inverse = rap_allocate_values(&level->arena, level->a, level->a.rows);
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
    rap_smooth_values(level)->invert_plain_diagonal(&level->arena.ctx->queue, level->a,
                                                    level->diagonal.positions,
                                                    level->diagonal.inverse, state->inverse);
}

static void relax_colour(const rap_level *level, int64_t colour, rap_vec b, rap_vec x)
{
    const colouring *state = level->smoother;
    const size_t width = rap_offset_size(level->a.index_type);
    const int64_t begin = rap_get_integer(state->starts, colour, width);
    const int64_t end = rap_get_integer(state->starts, colour + 1, width);
    const char *rows = (char *)state->rows + (size_t)begin * rap_column_size(level->a.index_type);
    rap_smooth_values(level)->relax_rows(&level->arena.ctx->queue, level->a, state->inverse, rows,
                                         end - begin, b.values, x.values);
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
                                              .passes = 2,
                                              .setup = setup,
                                              .update = update,
                                              .before = before,
                                              .after = after};
