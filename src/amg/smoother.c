#include "amg/smoother.h"

#include "amg/labels.h"

#include <math.h>

static rap_status colour_rows(rap_arena *scratch, rap_level *level)
{
    rap_context *ctx = scratch->ctx;
    const rap_view a = level->a;
    const rap_amg_pattern_kernels *kernels = rap_amg_pattern(ctx, a);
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
    void *starts = rap_allocate_host(&level->arena, (int64_t)rap_offsets_bytes(members), 1);
    RAP_TRY(level->arena.status);
    rap_download(ctx, starts, members.offsets, rap_offsets_bytes(members));
    rap_move_block(scratch, members.columns, &level->arena);
    level->colouring = (rap_colouring){members.rows, starts, members.columns};
    return RAP_SUCCESS;
}

rap_status rap_smoother_setup(rap_level *level, const rap_amg_options *options)
{
    rap_arena *arena = &level->arena;
    rap_context *ctx = arena->ctx;
    const rap_view a = level->a;
    level->diagonal_positions = rap_allocate_counts(arena, a, a.rows);
    level->inverse_diagonal = rap_allocate_values(arena, a, a.rows);
    level->full_sizes = rap_allocate_values(arena, a, a.rows);
    /* The unknowns of a system can differ in scale by orders of magnitude. Weights make the l1
     * diagonal blind to that, but loosen it on the M-matrices that classical AMG is for. */
    if (options->method != RAP_METHOD_CLASSICAL)
        level->weights = rap_allocate_values(arena, a, a.rows);
    RAP_TRY(arena->status);
    rap_amg_pattern(ctx, a)->find_diagonal(&ctx->queue, a, level->diagonal_positions);
    if (options->smoother != RAP_SMOOTHER_GAUSS_SEIDEL)
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = ctx};
    const rap_status status = colour_rows(&scratch, level);
    rap_release_all(&scratch);
    return status;
}

/* Single precision has no room for a margin: the lowest mode of a 1000 x 1000 grid is near 20 eps.
 */
double rap_null_tolerance(rap_value_type type)
{
    return (rap_is_single(type) ? 2 : 256) * rap_epsilon(type);
}

void rap_smoother_update(const rap_level *level, const rap_level *finer,
                         const rap_amg_options *options, uint64_t *fault)
{
    rap_context *ctx = level->arena.ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, level->a);
    rap_diagonal_job job = {.a = level->a,
                            .positions = level->diagonal_positions,
                            .weights = level->weights,
                            .plain = options->smoother == RAP_SMOOTHER_GAUSS_SEIDEL,
                            .full_sizes = level->full_sizes,
                            .is_finest = !finer,
                            .null_tolerance = rap_null_tolerance(level->a.value_type),
                            .inverse = level->inverse_diagonal};
    job.fault = fault;
    if (finer)
        kernels->restrict_sizes(&ctx->queue, rap_restriction(finer), finer->full_sizes,
                                level->full_sizes);
    if (level->weights)
        kernels->diagonal_weights(&ctx->queue, level->a, level->diagonal_positions, level->weights);
    kernels->invert_diagonal(&ctx->queue, job);
}

rap_status rap_check_fault(const rap_level *level, int number, uint64_t fault)
{
    if (!fault)
        return RAP_SUCCESS;
    const bool finite = fault % RAP_FAULT_KINDS == RAP_FAULT_NO_DIAGONAL;
    return RAP_FAIL(level->arena.ctx, finite ? RAP_ERROR_ZERO_DIAGONAL : RAP_ERROR_NOT_FINITE,
                    "%s in row %" PRId64 " (counting from 0) on level %d",
                    finite ? "zero or missing diagonal" : "not finite: NaN or infinity",
                    level->a.rows - (int64_t)(fault / RAP_FAULT_KINDS), number);
}

bool rap_is_diagonally_dominant(const rap_level *level)
{
    /* A dominant row's l1 sum is at most twice its diagonal. */
    const double bound = 2.1;
    rap_context *ctx = level->arena.ctx;
    return rap_amg_values(ctx, level->a)
               ->sum_l1_ratios(&ctx->queue, level->a, level->diagonal_positions,
                               level->inverse_diagonal) <= bound * (double)level->a.nnz;
}

static void relax_colour(const rap_level *level, int64_t colour, const void *b, void *x)
{
    rap_context *ctx = level->arena.ctx;
    const rap_colouring *colouring = &level->colouring;
    const size_t width = rap_offset_size(level->a.index_type);
    const int64_t begin = rap_get_integer(colouring->starts, colour, width);
    const int64_t end = rap_get_integer(colouring->starts, colour + 1, width);
    const char *rows =
        (char *)colouring->rows + (size_t)begin * rap_column_size(level->a.index_type);
    rap_amg_values(ctx, level->a)
        ->relax_rows(&ctx->queue, level->a, level->inverse_diagonal, rows, end - begin, b, x);
}

/* Relaxing a colour twice in a row changes nothing, so each turning point is visited once. */
static void gauss_seidel(const rap_level *level, int sweeps, const void *b, void *x)
{
    const int64_t count = level->colouring.count;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int64_t colour = sweep > 0; colour < count; colour++)
            relax_colour(level, colour, b, x);
        for (int64_t colour = count - 2; colour >= 0; colour--)
            relax_colour(level, colour, b, x);
    }
}

/* The polynomial is small on [lower, 1]; the l1 diagonal puts the whole spectrum below 1. For a
 * real spectrum, lower is a fit (to 10% up to degree 8) to the value that minimises the V-cycle's
 * error bound, max x p(x)^2 / (1 - p(x)^2). Otherwise the spectrum of a diagonally dominant A fills
 * the disc through 0 and 1, and 1/3 is the least value with which no degree amplifies near its edge
 * at 0. */
static double chebyshev_lower_end(rap_smoothing how)
{
    return how.real_spectrum ? 1 / (1 + 1.9 * pow(how.sweeps, 1.32)) : 1.0 / 3;
}

/* Step `k` of Chebyshev's three-term recurrence, whose state is `rho`. */
static rap_relaxation chebyshev_step(rap_smoothing how, int k, double *rho)
{
    const double lower = chebyshev_lower_end(how);
    const double centre = (1 + lower) / 2;
    const double radius = (1 - lower) / 2;
    if (k == 0) {
        *rho = radius / centre;
        return (rap_relaxation){.keep = 1, .step = 1 / centre};
    }
    const double next = 1 / (2 * centre / radius - *rho);
    const double momentum = next * *rho;
    *rho = next;
    return (rap_relaxation){.keep = 1 + momentum, .recall = -momentum, .step = 2 * next / radius};
}

static void polynomial(const rap_level *level, rap_smoothing how, const void *b, bool from_zero,
                       rap_iterate *iterate)
{
    rap_context *ctx = level->arena.ctx;
    const rap_amg_value_kernels *kernels = rap_amg_values(ctx, level->a);
    double rho = 0;
    for (int k = 0; k < how.sweeps; k++) {
        rap_relaxation by = how.kind == RAP_SMOOTHER_CHEBYSHEV
                                ? chebyshev_step(how, k, &rho)
                                : (rap_relaxation){.keep = 1, .step = 1};
        if (from_zero && k == 1)
            by.recall = 0;
        if (from_zero && k == 0)
            kernels->relax_from_zero(&ctx->queue, level->a.rows, level->inverse_diagonal, by.step,
                                     b, iterate->spare);
        else
            kernels->relax(&ctx->queue, level->a, level->inverse_diagonal, by, b, iterate->x,
                           iterate->spare);
        *iterate = (rap_iterate){iterate->spare, iterate->x};
    }
}

void rap_smooth(const rap_level *level, rap_smoothing how, const void *b, bool from_zero,
                rap_iterate *iterate)
{
    if (how.kind != RAP_SMOOTHER_GAUSS_SEIDEL) {
        polynomial(level, how, b, from_zero, iterate);
        return;
    }
    if (from_zero)
        rap_fill(level->arena.ctx, iterate->x, 0, rap_vector_bytes(level->a));
    gauss_seidel(level, how.sweeps, b, iterate->x);
}
