/* Classical interpolation for the caller's own splitting. */
#include "amg/classical/classical.h"
#include "amg/operator/diagonal.h"
#include "amg/operator/import.h"
#include "amg/operator/kinds.h"
#include "amg/options.h"

static rap_status import_matrix(rap_operator *a, const rap_matrix *matrix)
{
    rap_import import = {0};
    const rap_dist_matrix given = rap_fetch_dist(matrix);
    const rap_status status = rap_import_pattern(a, &given, 1, (rap_scales){0}, &import);
    if (status == RAP_SUCCESS)
        rap_import_values(a, &import, given.csr);
    rap_reset_spgemm(a->ctx, &import.merge);
    return status;
}

static rap_status check_values(rap_operator *a)
{
    const rap_operator *ops[] = {a};
    RAP_TRY(rap_add_diagonal(a, false));
    (void)rap_clear_cells(a->ctx);
    rap_update_diagonal(a, 0, NULL, false);
    return rap_check_diagonals(ops, 0, 1, &(rap_row_findings){0});
}

static rap_status read_arguments(const rap_matrix *a, const uint8_t *is_coarse,
                                 const rap_amg_options *options, rap_amg_options *checked)
{
    rap_context *ctx = a->ctx;
    rap_amg_options given;
    RAP_TRY(rap_check_square(ctx, a));
    RAP_TRY(rap_check_array(ctx, "is_coarse", is_coarse, a->csr.rows, RAP_MEMORY_HOST));
    RAP_TRY(rap_read_options(ctx, options, &given, sizeof given));
    given.method = RAP_METHOD_CLASSICAL;
    given.smoother = RAP_SMOOTHER_AUTO;
    RAP_TRY(rap_read_amg_options(ctx, &given, a, checked));
    checked->rank_rows = RAP_NONE;
    return rap_check_block_size(ctx, checked->block_size, a->csr.rows);
}

/* The operator's arena serves as the job's scratch. */
static rap_status interpolate(rap_operator *a, rap_arena *kept, const rap_matrix *matrix,
                              const uint8_t *is_coarse, const rap_amg_options *given,
                              rap_matrix **p)
{
    rap_amg_options options;
    RAP_TRY(read_arguments(matrix, is_coarse, given, &options));
    rap_coarsening job = {.a = a,
                          .options = &options,
                          .given.block_size = options.block_size,
                          .kept = kept,
                          .scratch = &a->arena,
                          .choices.interpolation_entries = rap_usual_entries(&options)};
    if (options.row_kinds)
        RAP_TRY(rap_copy_kinds(&a->arena, options.row_kinds, matrix->csr.rows, &job.given.kinds));
    RAP_TRY(import_matrix(a, matrix));
    RAP_TRY(check_values(a));
    RAP_TRY(rap_interpolate_for_splitting(&job, is_coarse));
    return rap_adopt_dist(kept, &job.p, p);
}

rap_status rap_classical_prolongator(const rap_matrix *a, const uint8_t *is_coarse,
                                     const rap_amg_options *options, rap_matrix **p)
{
    if (p)
        *p = NULL;
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = a->ctx;
    rap_operator op = rap_empty_operator(ctx);
    rap_arena kept = {.ctx = ctx};
    rap_matrix *made = NULL;
    rap_status status = rap_check_pointer(ctx, "p", p);
    if (status == RAP_SUCCESS)
        status = interpolate(&op, &kept, a, is_coarse, options, &made);
    rap_release_all(&kept);
    rap_release_all(&op.arena);
    return rap_hand_over_matrix(ctx, status, made, p);
}
