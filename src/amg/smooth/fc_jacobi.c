/* The smoother of AIR: after the coarse correction, Jacobi sweeps on the fine points and then one
 * on the coarse points. Nothing runs before it. Without a splitting, all points are fine. */
#include "amg/smooth/smoother.h"

typedef struct class_scales {
    void *fine, *coarse; /* the inverse diagonal in those points, and zero in the others */
    void *marks;         /* of the coarse points, with ghosts */
} class_scales;

static rap_status setup(rap_smoother_instance *smoother, rap_arena *arena)
{
    const rap_operator *a = smoother->a;
    class_scales *scales = smoother->state;
    scales->fine = rap_allocate_values(arena, a->square, a->matrix.rows.count);
    scales->coarse = rap_allocate_values(arena, a->square, a->matrix.rows.count);
    scales->marks = rap_allocate_values(arena, a->square, a->square.rows);
    RAP_TRY(arena->status);
    rap_smooth_values(a->ctx, a->square)
        ->mark_coarse_points(&a->ctx->queue, a->square.rows, smoother->settings.coarse_numbers,
                             scales->marks);
    return RAP_SUCCESS;
}

static rap_status update(rap_smoother_instance *smoother)
{
    const rap_operator *a = smoother->a;
    const class_scales *scales = smoother->state;
    rap_smooth_values(a->ctx, a->square)
        ->scale_by_class(&a->ctx->queue, a->square, a->diagonal, scales->marks, scales->fine,
                         scales->coarse);
    return RAP_SUCCESS;
}

static int all_sweeps(const rap_smoother_instance *smoother)
{
    return smoother->settings.sweeps + (smoother->settings.coarse_numbers != NULL);
}

/* The transpose takes the sweeps in reverse. */
static void relax(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const class_scales *scales = smoother->state;
    const int count = all_sweeps(smoother);
    for (int k = 0; k < count; k++, rap_swap_with_spare(iterate)) {
        const int sweep = iterate->is_transposed ? count - 1 - k : k;
        rap_fused_spmv spmv = rap_sweep_spmv(iterate, b);
        spmv.scales = sweep < smoother->settings.sweeps ? scales->fine : scales->coarse;
        spmv.y = iterate->is_zero ? NULL : iterate->x.values;
        spmv.beta = 1;
        rap_queue_spmv(iterate->pipeline, iterate->is_zero ? NULL : iterate->a, iterate->x, spmv);
        iterate->is_zero = false;
    }
}

/* An odd number of sweeps needs one more swap. */
static void before(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    const bool is_odd = all_sweeps(smoother) % 2 == 1;
    if (is_odd && !iterate->is_zero)
        rap_assign(smoother->a->ctx, iterate->x, iterate->spare);
    if (is_odd)
        rap_swap_with_spare(iterate);
    if (iterate->is_transposed)
        relax(smoother, b, iterate);
}

static void after(const rap_smoother_instance *smoother, rap_vec b, rap_iterate *iterate)
{
    if (!iterate->is_transposed)
        relax(smoother, b, iterate);
}

const rap_smoother_method rap_fc_jacobi = {.uses_pipeline = true,
                                           .default_sweeps = 2,
                                           .spmvs_per_sweep = 1,
                                           .state_bytes = sizeof(class_scales),
                                           .setup = setup,
                                           .update = update,
                                           .before = before,
                                           .after = after};
