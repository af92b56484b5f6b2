/* Classical interpolation for the caller's own splitting. */
#include "amg/classical.h"
#include "amg/options.h"
#include "amg/smoother.h"

static rap_status interpolate(rap_arena *scratch, rap_level *level, const rap_amg_options *options,
                              const uint8_t *is_coarse, rap_matrix **p)
{
    rap_context *ctx = scratch->ctx;
    rap_splitting splitting;
    int64_t coarse_rows = 0;
    uint64_t fault = 0;
    if (level->a.may_repeat) {
        rap_product merge = {0};
        const rap_view a = level->a;
        const rap_status status = rap_plan_merge(&merge, a, scratch, &level->a);
        if (status == RAP_SUCCESS)
            rap_merge_values(&merge, a, level->a);
        rap_product_reset(ctx, &merge);
        RAP_TRY(status);
    }
    RAP_TRY(rap_smoother_setup(level, options));
    rap_move_all(&level->arena, scratch);
    rap_smoother_update(level, NULL, options, rap_clear_cells(ctx));
    rap_read_cells(ctx, &fault, 1);
    RAP_TRY(rap_check_fault(level, 0, fault));
    RAP_TRY(rap_split(scratch, level, options, is_coarse, &splitting, &coarse_rows));
    RAP_TRY(rap_interpolate(scratch, level, options, splitting, coarse_rows));
    return rap_matrix_adopt(&level->arena, level->p, p);
}

rap_status rap_classical_prolongator(const rap_matrix *a, const uint8_t *is_coarse,
                                     const rap_amg_options *options, rap_matrix **p)
{
    if (p)
        *p = NULL;
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = a->ctx;
    rap_amg_options given;
    rap_amg_options checked;
    RAP_TRY(rap_check_pointer(ctx, "p", p));
    RAP_TRY(rap_check_square(ctx, a->view));
    RAP_TRY(rap_check_array(ctx, "is_coarse", is_coarse, a->view.rows, RAP_MEMORY_HOST));
    RAP_TRY(rap_read_options(ctx, options, &given, sizeof given));
    given.method = RAP_METHOD_CLASSICAL;
    given.smoother = RAP_SMOOTHER_L1_JACOBI;
    RAP_TRY(rap_read_amg_options(ctx, &given, a->view, &checked));
    rap_arena scratch = {.ctx = ctx};
    rap_level level = {.arena = {.ctx = ctx}, .a = rap_matrix_fetch(a)};
    const rap_status status = interpolate(&scratch, &level, &checked, is_coarse, p);
    rap_release_all(&scratch);
    rap_release_all(&level.arena);
    return rap_finish(ctx, status);
}
