/* The smoother of a reduction: after the coarse correction, Jacobi sweeps on the fine points and
 * then one on the coarse. Nothing runs before it. A level without a splitting has only fine points.
 */
#include "amg/smooth/smoother.h"

typedef struct class_scales {
    void *fine, *coarse; /* the inverse diagonal in those points, and zero in the others */
    void *marks;         /* of the coarse points, with ghosts */
} class_scales;

static rap_status setup(rap_level *level)
{
    rap_arena *arena = &level->arena;
    class_scales *state = rap_allocate_host(arena, 1, sizeof *state);
    const class_scales scales = {rap_allocate_values(arena, level->a, level->op.rows.count),
                                 rap_allocate_values(arena, level->a, level->op.rows.count),
                                 rap_allocate_values(arena, level->a, level->a.rows)};
    RAP_TRY(arena->status);
    rap_smooth_values(level)->mark_coarse_points(&arena->ctx->queue, level->a.rows,
                                                 level->transfer.coarse_numbers, scales.marks);
    *state = scales;
    level->smoother = state;
    return RAP_SUCCESS;
}

static void update(const rap_level *level)
{
    const class_scales *scales = level->smoother;
    rap_smooth_values(level)->scale_by_class(&level->arena.ctx->queue, level->a, level->diagonal,
                                             scales->marks, scales->fine, scales->coarse);
}

static int pass_count(const rap_level *level)
{
    return level->sweeps + (level->transfer.coarse_numbers != NULL);
}

/* The transpose takes the passes in reverse. */
static void relax(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    const class_scales *scales = level->smoother;
    const int count = pass_count(level);
    for (int k = 0; k < count; k++, rap_exchange(iterate)) {
        const bool is_fine = (level->is_transposed ? count - 1 - k : k) < level->sweeps;
        const rap_fused_spmv spmv = {.b = b.values,
                                     .scales = is_fine ? scales->fine : scales->coarse,
                                     .y = iterate->is_zero ? NULL : iterate->x.values,
                                     .result = iterate->spare.values,
                                     .alpha = 1,
                                     .beta = 1,
                                     .is_rounded = level->is_mixed};
        rap_queue_spmv(iterate->pipeline, iterate->is_zero ? NULL : &level->op, iterate->x, spmv);
        iterate->is_zero = false;
    }
}

static void before(const rap_level *level, rap_vec b, bool from_zero, rap_iterate *iterate)
{
    const bool is_odd = pass_count(level) % 2 == 1;
    iterate->is_zero = from_zero;
    if (is_odd && !from_zero)
        rap_assign(level->arena.ctx, iterate->x, iterate->spare);
    if (is_odd)
        rap_exchange(iterate);
    if (level->is_transposed)
        relax(level, b, iterate);
}

static void after(const rap_level *level, rap_vec b, rap_iterate *iterate)
{
    if (!level->is_transposed)
        relax(level, b, iterate);
}

const rap_smoother_method rap_fc_jacobi = {.uses_pipeline = true,
                                           .default_sweeps = 2,
                                           .passes = 1,
                                           .setup = setup,
                                           .update = update,
                                           .before = before,
                                           .after = after};
