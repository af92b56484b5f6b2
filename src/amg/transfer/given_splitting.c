/* Classical interpolation for the caller's own splitting. */
#include "amg/diagonal.h"
#include "amg/intake.h"
#include "amg/options.h"
#include "amg/transfer/interpolation.h"
#include "amg/transfer/kinds.h"

static rap_status take_matrix(rap_level *level, const rap_matrix *matrix)
{
    rap_intake intake = {0};
    const rap_dist_matrix a = rap_fetch_dist(matrix);
    const rap_status status = rap_take_pattern(level, &a, 1, &intake);
    if (status == RAP_SUCCESS)
        rap_take_values(level, &intake, a.csr);
    rap_reset_spgemm(level->arena.ctx, &intake.merge);
    return status;
}

/* The level's arena is the job's scratch. */
static rap_status interpolate(const rap_transfer_job *job, rap_level *level,
                              const uint8_t *is_coarse, rap_matrix **result)
{
    rap_context *ctx = level->arena.ctx;
    const rap_amg_options *options = job->options;
    const rap_index_map *points = &level->op.columns;
    rap_strength strength;
    rap_splitting splitting;
    rap_numbering numbering;
    rap_dist_matrix p;
    RAP_TRY(rap_diagonal_setup(job->scratch, level->a, false, &level->diagonal));
    (void)rap_clear_cells(ctx);
    rap_diagonal_update(level, false);
    RAP_TRY(rap_check_diagonals(level, 1, &(rap_cancellation){0}));
    RAP_TRY(rap_find_strength_by_kind(job, &strength, &(rap_transfer){0}));
    RAP_TRY(rap_split_as_given(job->scratch, points, strength.graph, is_coarse, &splitting));
    RAP_TRY(rap_number_coarse_points(job->scratch, points, strength.graph, splitting, &numbering));
    RAP_TRY(rap_interpolate(job, strength, numbering, rap_usual_entries(options), RAP_NONE, &p));
    return rap_adopt_dist(job->kept, &p, result);
}

static rap_status describe_unknowns(rap_transfer_job *job)
{
    const int64_t rows = job->level->op.csr.rows;
    job->block_size = job->options->block_size;
    RAP_TRY(rap_check_block_size(job->scratch->ctx, job->block_size, rows));
    if (!job->options->row_kinds)
        return RAP_SUCCESS;
    return rap_copy_kinds(job->scratch, job->options->row_kinds, rows, &job->kinds);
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
    return rap_read_amg_options(ctx, &given, a, checked);
}

rap_status rap_classical_prolongator(const rap_matrix *a, const uint8_t *is_coarse,
                                     const rap_amg_options *options, rap_matrix **p)
{
    if (p)
        *p = NULL;
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_context *ctx = a->ctx;
    rap_amg_options checked;
    rap_arena kept = {.ctx = ctx};
    rap_level level = {.arena = {.ctx = ctx}};
    rap_transfer_job job = {
        .kept = &kept, .scratch = &level.arena, .level = &level, .options = &checked};
    rap_matrix *made = NULL;
    rap_status status = rap_check_pointer(ctx, "p", p);
    if (status == RAP_SUCCESS)
        status = read_arguments(a, is_coarse, options, &checked);
    if (status == RAP_SUCCESS)
        status = take_matrix(&level, a);
    if (status == RAP_SUCCESS)
        status = describe_unknowns(&job);
    if (status == RAP_SUCCESS)
        status = interpolate(&job, &level, is_coarse, &made);
    rap_release_all(&kept);
    rap_release_all(&level.arena);
    return rap_hand_over_matrix(ctx, status, made, p);
}
