/* Recomputes the levels' values on their patterns. */
#include "amg/aggregation.h"
#include "amg/hierarchy.h"
#include "amg/smoother.h"

_Static_assert((int)RAP_MAX_LEVELS <= (int)RAP_CELL_COUNT, "each level has a cell for its fault");

void rap_fetch_finest(rap_amg *amg)
{
    const rap_view a = rap_matrix_fetch(amg->a);
    if (a.may_repeat)
        rap_merge_values(&amg->merge, a, amg->levels[0].a);
    else
        amg->levels[0].a = a;
}

uint64_t rap_hash_finest(const rap_amg *amg)
{
    const rap_view a = amg->levels[0].a;
    return rap_core_values(amg->ctx, a)->hash_values(&amg->ctx->queue, a.nnz, a.values);
}

void rap_update_smoother(const rap_amg *amg, int number)
{
    rap_smoother_update(&amg->levels[number], number > 0 ? &amg->levels[number - 1] : NULL,
                        &amg->options, &amg->ctx->cells[number]);
}

static void update_operator(rap_amg *amg, int number)
{
    const rap_level *level = &amg->levels[number];
    rap_triple_compute(&level->galerkin, NULL, level->a, level->p, level[1].a);
}

/* The GPU is kept busy across levels, and waited for only between phases. */
static void keep_prolongators(rap_amg *amg)
{
    for (int number = 0; number + 1 < amg->level_count; number++)
        update_operator(amg, number);
    rap_end_phase(amg, RAP_PHASE_NUMERIC);
    for (int number = 0; number < amg->level_count; number++)
        rap_update_smoother(amg, number);
}

/* P needs the smoother's weights, and the next level needs P. */
static void renew_prolongators(rap_amg *amg)
{
    for (int number = 0; number + 1 < amg->level_count; number++) {
        const rap_level *level = &amg->levels[number];
        rap_update_smoother(amg, number);
        rap_end_phase(amg, RAP_PHASE_SMOOTHER);
        if (level->smoothed.t.offsets) {
            rap_renew_prolongator(level);
            rap_triple_transpose_values(&level->galerkin, level->p);
        }
        rap_end_phase(amg, RAP_PHASE_INTERPOLATION);
        update_operator(amg, number);
        rap_end_phase(amg, RAP_PHASE_NUMERIC);
    }
    rap_update_smoother(amg, amg->level_count - 1);
}

rap_status rap_update_levels(rap_amg *amg, rap_reuse depth)
{
    uint64_t faults[RAP_MAX_LEVELS];
    rap_fetch_finest(amg);
    (void)rap_clear_cells(amg->ctx);
    if (depth == RAP_REUSE_WEIGHTS)
        renew_prolongators(amg);
    else
        keep_prolongators(amg);
    rap_read_cells(amg->ctx, faults, RAP_MAX_LEVELS);
    rap_end_phase(amg, RAP_PHASE_SMOOTHER);
    for (int number = 0; number < amg->level_count; number++)
        RAP_TRY(rap_check_fault(&amg->levels[number], number, faults[number]));
    RAP_TRY(rap_coarsest_update(&amg->levels[amg->level_count - 1], amg->level_count == 1,
                                &amg->coarsest));
    rap_end_phase(amg, RAP_PHASE_COARSEST);
    return RAP_SUCCESS;
}
