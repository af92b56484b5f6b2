#include "coupled/report.h"

#include <math.h>

static int64_t own_bytes(const rap_coupled_system *system)
{
    int64_t bytes =
        system->arena.bytes + system->a.op.arena.bytes + system->a.import.merge.arena.bytes;
    for (int k = 0; k < RAP_MOST_PARTS; k++)
        bytes += rap_galerkin_sizes(&system->galerkin[k]).plan_bytes;
    return bytes;
}

static void add_seconds(rap_amg_report part, rap_amg_report *sum)
{
    sum->coarsening_seconds += part.coarsening_seconds;
    sum->interpolation_seconds += part.interpolation_seconds;
    sum->symbolic_seconds += part.symbolic_seconds;
    sum->numeric_seconds += part.numeric_seconds;
    sum->smoother_seconds += part.smoother_seconds;
    sum->coarsest_seconds += part.coarsest_seconds;
}

static void add_part(const rap_coupled_system *system, const rap_part_solver *solver,
                     rap_amg_report *sum)
{
    const rap_amg_report part = rap_report_part(solver);
    const double entries = fmax(1, (double)system->a.op.nnz);
    const double rows = fmax(1, (double)rap_matrix_of(system)->rows.total);
    if (sum->parts++ == 0)
        sum->smoother = part.smoother;
    sum->levels += part.levels;
    sum->reuse = part.reuse > sum->reuse ? part.reuse : sum->reuse;
    sum->operator_complexity += part.operator_complexity * (double)solver->nnz / entries;
    sum->grid_complexity += part.grid_complexity * (double)solver->matrix.rows.total / rows;
    sum->bytes += part.bytes;
    sum->schedule_bytes += part.schedule_bytes;
    sum->notes |= part.notes;
    sum->coarse_lag = part.coarse_lag > sum->coarse_lag ? part.coarse_lag : sum->coarse_lag;
    add_seconds(part, sum);
}

rap_amg_report rap_report_system(const rap_coupled_system *system)
{
    const int64_t budget = system->plan_budget == 0 ? INT64_MAX : system->plan_budget;
    rap_amg_report report = {.levels = 1,
                             .method = system->options.method,
                             .operator_complexity = 1,
                             .grid_complexity = 1,
                             .bytes = system->operands.bytes + own_bytes(system),
                             .schedule_bytes = budget - system->allowance.schedule_bytes,
                             .symbolic_seconds = system->watch.seconds[RAP_PHASE_SYMBOLIC],
                             .numeric_seconds = system->watch.seconds[RAP_PHASE_NUMERIC],
                             .schur_approximation = system->schur_approximation};
    for (int k = 0; k < RAP_MOST_PARTS; k++)
        if (system->parts[k].m.self)
            add_part(system, &system->parts[k], &report);
    return report;
}

static rap_level_report report_whole(const rap_coupled_system *system, const rap_matrix *a)
{
    rap_traffic vectors = {0};
    for (int k = 0; k < RAP_MOST_FACTORS; k++)
        if (system->factors[k].matrix)
            vectors =
                rap_add_traffic(vectors, rap_traffic_of(&system->factors[k].matrix->columns.halo));
    const rap_traffic matrices = rap_traffic_of(&system->a.op.mirror.values);
    return (rap_level_report){.a = a,
                              .rows = rap_matrix_of(system)->rows.total,
                              .nnz = system->a.op.nnz,
                              .bytes = own_bytes(system),
                              .ranks = rap_owner_count(system->ctx, rap_matrix_of(system)->rows),
                              .vector_messages = vectors.messages,
                              .vector_bytes = vectors.bytes,
                              .matrix_messages = matrices.messages,
                              .matrix_bytes = matrices.bytes,
                              .is_mixed = system->is_mixed,
                              .sweeps = system->sweeps};
}

rap_level_report rap_report_system_level(const rap_coupled_system *system, const rap_matrix *a,
                                         int number)
{
    rap_level_report level = report_whole(system, a);
    int within = number - 1;
    for (int k = 0; within >= 0 && k < RAP_MOST_PARTS; k++) {
        const rap_part_solver *part = &system->parts[k];
        if (!part->m.self)
            continue;
        rap_amg_report of_part = rap_report_part(part);
        if (within < of_part.levels) {
            part->m.calls->report(part->m.self, &of_part, within, &level);
            level.part = part->name;
            level.level_in_part = within;
        }
        within -= of_part.levels;
    }
    return level;
}
