#include "coupled/system.h"

#include <string.h>

rap_status rap_add_factor(rap_coupled_system *system, int number, rap_dist_matrix *a, int row_space,
                          int column_space)
{
    system->factors[number] =
        (rap_factor){.matrix = a, .row_space = row_space, .column_space = column_space};
    return rap_store_factor(&system->arena, rap_saves_memory(system), a);
}

rap_amg_options rap_part_options(const rap_coupled_system *system)
{
    const rap_amg_options *given = &system->options;
    return (rap_amg_options){.struct_size = sizeof(rap_amg_options),
                             .smoother = given->smoother,
                             .cycle = given->cycle,
                             .sweeps = given->sweeps,
                             .max_levels = given->max_levels,
                             .coarse_rows = given->coarse_rows,
                             .strength_threshold = given->strength_threshold,
                             .max_row_sum = given->max_row_sum,
                             .interpolation_entries = given->interpolation_entries,
                             .plan_budget = system->plan_budget,
                             .rank_rows = given->rank_rows,
                             .aggressive_levels = given->aggressive_levels,
                             .mixed_precision = given->mixed_precision};
}

/* From about this size on, an aggressive first level costs ams and cpr at most one iteration, and
 * saves up to a fifth of the memory. */
rap_amg_options rap_lean_part_options(const rap_coupled_system *system, const rap_dist_matrix *a)
{
    const int64_t least_aggressive_rows = 4096;
    rap_amg_options options = rap_part_options(system);
    options.sweeps = 0;
    if (options.aggressive_levels == 0 && a->rows.total >= least_aggressive_rows)
        options.aggressive_levels = 1;
    return options;
}

rap_status rap_add_part(rap_coupled_system *system, int space, rap_part name,
                        const rap_dist_matrix *a, const rap_amg_options *options)
{
    return rap_start_part(&system->parts[space - 1], name, a, options, system->shared);
}

/* The part has a stopwatch of its own. */
rap_status rap_follow_part(rap_coupled_system *system, int space, rap_reuse reuse)
{
    rap_end_phase(&system->watch, RAP_PHASE_NUMERIC);
    RAP_TRY(rap_update_part(&system->parts[space - 1], reuse));
    system->watch.phase_start = rap_seconds(system->ctx);
    return RAP_SUCCESS;
}

void rap_release_plans(rap_coupled_system *system)
{
    for (int k = 0; k < RAP_MOST_PARTS; k++) {
        rap_release_part(&system->parts[k]);
        rap_reset_galerkin(system->ctx, &system->galerkin[k]);
    }
    rap_release_all(&system->arena);
    rap_release_whole(&system->a);
    memset(system->spaces, 0, sizeof system->spaces);
    memset(system->factors, 0, sizeof system->factors);
}
