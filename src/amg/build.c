/* Builds the levels, finest first. */
#include "amg/build.h"

#include "amg/diagonal.h"

/* Where coarsening stalls, a level up to this size is still solved densely. */
enum { MAX_STALLED_DENSE_ROWS = 128 };

/* A level with fewer entries is too cheap to economise on. */
enum { MIN_LIGHTENED_LEVEL = 1 << 16 };

typedef struct builder {
    rap_hierarchy *h;
    rap_arena scratch; /* of one level */
    int64_t budget;
} builder;

static rap_level *add_level(rap_hierarchy *h)
{
    rap_level *level = &h->levels[h->count++];
    *level = (rap_level){.arena = {.ctx = h->ctx}};
    return level;
}

static rap_status add_finest_level(rap_hierarchy *h)
{
    rap_level *level = add_level(h);
    if (h->a->view.may_repeat)
        RAP_TRY(rap_plan_merge(&h->merge, h->a->view, &level->arena, &level->a));
    (void)rap_fetch_finest(h);
    return RAP_SUCCESS;
}

/* This checks the level's values too, before coarsening relies on them. */
static rap_status add_vectors_and_diagonal(rap_hierarchy *h, int number)
{
    rap_level *level = &h->levels[number];
    level->spare = rap_new_vec(&level->arena, level->a);
    if (number > 0) {
        level->b = rap_new_vec(&level->arena, level->a);
        level->x = rap_new_vec(&level->arena, level->a);
    }
    RAP_TRY(rap_diagonal_setup(&level->arena, level->a, h->method->balances_diagonal,
                               &level->diagonal));
    (void)rap_clear_cells(h->ctx);
    rap_diagonal_update(h->levels, number);
    RAP_TRY(rap_check_diagonals(h->levels, number + 1));
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status take_given_p(const rap_hierarchy *h, int number)
{
    rap_level *level = &h->levels[number];
    level->transfer.p = h->given_p[number];
    if (level->transfer.p.rows == level->a.rows)
        return RAP_SUCCESS;
    return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "prolongator %d has %" PRId64 " rows, but its level has %" PRId64, number,
                    level->transfer.p.rows, level->a.rows);
}

static rap_status learn_hermiticity(builder *b)
{
    if (b->h->hermiticity != RAP_HERMITICITY_UNKNOWN)
        return RAP_SUCCESS;
    const rap_vec scratch = rap_new_vec(&b->scratch, b->h->levels[0].a);
    RAP_TRY(b->scratch.status);
    (void)rap_is_hermitian(b->h, scratch);
    rap_release(&b->scratch, scratch.values);
    return RAP_SUCCESS;
}

static rap_status build_transfer(builder *b, int number)
{
    rap_hierarchy *h = b->h;
    rap_level *level = &h->levels[number];
    RAP_TRY(learn_hermiticity(b));
    const rap_transfer_job job = {.kept = &level->arena,
                                  .scratch = &b->scratch,
                                  .level = level,
                                  .options = &h->options,
                                  .is_hermitian = h->hermiticity == RAP_HERMITIAN,
                                  .handover = number > 0 ? level[-1].transfer.handover : NULL,
                                  .block_size = number == 0 ? h->options.block_size : 1,
                                  .modes = number == 0 ? h->given_modes : (rap_modes){0},
                                  .budget = &b->budget,
                                  .watch = &h->watch};
    RAP_TRY(h->method->build(&job, &level->transfer));
    rap_release_all(&b->scratch);
    rap_end_phase(&h->watch, RAP_PHASE_INTERPOLATION);
    return RAP_SUCCESS;
}

/* Leaves P without columns if the level is to be the coarsest. */
static rap_status add_transfer(builder *b, int number)
{
    const rap_amg_options *options = &b->h->options;
    if (number + 1 == options->max_levels)
        return RAP_SUCCESS;
    if (number < options->prolongator_count)
        return take_given_p(b->h, number);
    if (b->h->levels[number].a.rows <= options->coarse_rows)
        return RAP_SUCCESS;
    return build_transfer(b, number);
}

static rap_status add_restriction(rap_level *level)
{
    const rap_view p = level->transfer.p;
    RAP_TRY(rap_transpose_pattern(&level->arena, p, &level->r));
    rap_transpose_values(level->arena.ctx, &level->r, p.values, true);
    if (!level->transfer.renewal) {
        rap_release(&level->arena, level->r.sources);
        level->r.sources = NULL;
    }
    return RAP_SUCCESS;
}

static rap_status add_coarser_level(builder *b, rap_level *finer)
{
    RAP_TRY(add_restriction(finer));
    rap_level *level = add_level(b->h);
    RAP_TRY(rap_triple_plan(&finer->galerkin, &finer->r.view, finer->a, finer->transfer.p,
                            &b->budget, &level->arena, &level->a));
    rap_end_phase(&b->h->watch, RAP_PHASE_SYMBOLIC);
    rap_triple_compute(&finer->galerkin, &finer->r.view, finer->a, finer->transfer.p, level->a);
    rap_end_phase(&b->h->watch, RAP_PHASE_NUMERIC);
    return RAP_SUCCESS;
}

static rap_status add_levels(builder *b)
{
    rap_hierarchy *h = b->h;
    RAP_TRY(add_finest_level(h));
    for (int number = 0;; number++) {
        rap_level *level = &h->levels[number];
        rap_log(h->ctx, RAP_LOG_PROGRESS, "level %d: %" PRId64 " rows, %" PRId64 " entries", number,
                level->a.rows, level->a.nnz);
        RAP_TRY(add_vectors_and_diagonal(h, number));
        RAP_TRY(add_transfer(b, number));
        if (level->transfer.p.cols == 0)
            return RAP_SUCCESS;
        RAP_TRY(add_coarser_level(b, level));
    }
}

static int sweeps_for(const rap_hierarchy *h, const rap_level *level, bool is_dominant)
{
    const rap_degrees degrees = h->method->degrees;
    if (h->options.sweeps)
        return h->options.sweeps;
    if (2 * level->a.nnz < h->levels[0].a.nnz)
        return degrees.small;
    return is_dominant && level->a.nnz >= MIN_LIGHTENED_LEVEL ? degrees.large_dominant
                                                              : degrees.large;
}

static rap_status add_smoothers(rap_hierarchy *h)
{
    const rap_degrees degrees = h->method->degrees;
    const bool is_dominant = h->options.sweeps == 0 && degrees.large_dominant != degrees.large &&
                             rap_is_diagonally_dominant(h->levels);
    for (rap_level *level = h->levels; level < h->levels + h->count; level++) {
        level->sweeps = sweeps_for(h, level, is_dominant);
        RAP_TRY(h->smoother->setup(level));
        if (h->smoother->update)
            h->smoother->update(level);
    }
    rap_end_phase(&h->watch, RAP_PHASE_SMOOTHER);
    return RAP_SUCCESS;
}

static rap_status add_coarsest_solve(rap_hierarchy *h)
{
    rap_level *level = &h->levels[h->count - 1];
    if (level->a.rows > h->options.coarse_rows && level->a.rows > MAX_STALLED_DENSE_ROWS) {
        rap_log(h->ctx, RAP_LOG_INFO,
                "coarsening stopped at %" PRId64 " rows, which are only smoothed", level->a.rows);
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_coarsest_setup(level, &h->coarsest));
    RAP_TRY(rap_coarsest_update(level, h->count == 1, &h->coarsest));
    rap_end_phase(&h->watch, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}

static rap_status check_system_shape(const rap_hierarchy *h)
{
    const int64_t rows = h->a->view.rows;
    if (rows % h->options.block_size != 0)
        return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the block size %d does not divide the matrix's %" PRId64 " rows",
                        (int)h->options.block_size, rows);
    if (h->given_modes.values && h->given_mode_rows != rows)
        return RAP_FAIL(h->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "the near-nullspace has %" PRId64 " rows, but the matrix has %" PRId64,
                        h->given_mode_rows, rows);
    return RAP_SUCCESS;
}

rap_status rap_build_levels(rap_hierarchy *h)
{
    RAP_TRY(check_system_shape(h));
    builder b = {.h = h, .scratch = {.ctx = h->ctx}, .budget = h->options.plan_budget};
    const rap_status status = add_levels(&b);
    rap_release_all(&b.scratch);
    RAP_TRY(status);
    RAP_TRY(add_smoothers(h));
    return add_coarsest_solve(h);
}
