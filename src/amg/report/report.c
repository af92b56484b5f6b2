#include "amg/report/report.h"

static int64_t level_bytes(const rap_hierarchy *h, const rap_level *level)
{
    return level->arena.bytes + level->a.arena.bytes +
           rap_galerkin_sizes(&level->galerkin).plan_bytes +
           (level == rap_coarsest_level(h) ? rap_factors_bytes(&h->factors) : 0);
}

static double ratio(int64_t total, int64_t finest)
{
    return finest ? (double)total / (double)finest : 1;
}

rap_amg_report rap_report_hierarchy(const rap_hierarchy *h)
{
    const double *seconds = h->watch.seconds;
    rap_amg_report report = {
        .levels = h->count,
        .method = h->options.method,
        .smoother = h->options.smoother,
        .bytes = h->arena.bytes + h->import.merge.arena.bytes + h->scale_arena.bytes,
        .coarsening_seconds = seconds[RAP_PHASE_COARSENING],
        .interpolation_seconds = seconds[RAP_PHASE_INTERPOLATION],
        .symbolic_seconds = seconds[RAP_PHASE_SYMBOLIC],
        .numeric_seconds = seconds[RAP_PHASE_NUMERIC],
        .smoother_seconds = seconds[RAP_PHASE_SMOOTHER],
        .coarsest_seconds = seconds[RAP_PHASE_COARSEST],
    };
    int64_t rows = 0;
    int64_t nnz = 0;
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++) {
        report.notes |= level->notes;
        rows += level->a.matrix.rows.total;
        nnz += level->a.nnz;
        report.bytes += level_bytes(h, level);
        report.schedule_bytes += rap_galerkin_sizes(&level->galerkin).schedule_bytes +
                                 level->transfer.renewal.schedule_bytes;
    }
    report.operator_complexity = ratio(nnz, h->levels->a.nnz);
    report.grid_complexity = ratio(rows, h->levels->a.matrix.rows.total);
    return report;
}

/* A handle needs its pattern's hash, which the setup would spend time on for nothing. */
static const rap_matrix *show(rap_context *ctx, const rap_dist_matrix *a, rap_matrix *handle)
{
    if (!handle->ctx) {
        *handle = (rap_matrix){.ctx = ctx, .csr = a->csr};
        handle->id = rap_identify(ctx, &handle->csr);
        rap_mark_distributed(a, handle);
    }
    return handle;
}

static rap_traffic traffic_of(const rap_comm_plan *first, const rap_comm_plan *second)
{
    return rap_add_traffic(rap_traffic_of(first), rap_traffic_of(second));
}

static const rap_gathered *gathered_of(const rap_hierarchy *h)
{
    return rap_has_factors(&h->factors) ? &h->factors.level : &h->coarsest.level;
}

static rap_traffic vector_traffic(const rap_hierarchy *h, const rap_level *level)
{
    const rap_comm_plan *of_a = &level->a.matrix.columns.halo;
    if (level == rap_coarsest_level(h))
        return traffic_of(of_a, &gathered_of(h)->map.halo);
    return rap_add_traffic(rap_traffic_of(of_a),
                           traffic_of(&level->p.columns.halo, &level->r.columns.halo));
}

static rap_traffic matrix_traffic(const rap_hierarchy *h, const rap_level *level)
{
    if (level == rap_coarsest_level(h))
        return traffic_of(&level->a.mirror.values, &gathered_of(h)->rows.values);
    const rap_comm_plan *const *renewal = level->transfer.renewal.comms;
    const rap_traffic own =
        rap_add_traffic(traffic_of(&level->a.mirror.values, &level->p_to_r.rows.values),
                        rap_galerkin_traffic(&level->galerkin));
    return renewal[0] ? rap_add_traffic(own, traffic_of(renewal[0], renewal[1])) : own;
}

static int32_t entry_bits(const rap_operator *a)
{
    if (a->is_mixed)
        return a->lumps ? 16 : 32;
    return rap_is_single(a->square.value_type) ? 32 : 64;
}

rap_level_report rap_report_level(rap_hierarchy *h, int number)
{
    rap_context *ctx = h->ctx;
    rap_level *level = &h->levels[number];
    const bool is_callers = number == 0 && !rap_is_scaled(&h->import);
    const bool is_solved = !rap_has_p(level) && rap_solves_last_level(h);
    const rap_classical_choices classical = level->choices.classical;
    const rap_traffic vectors = vector_traffic(h, level);
    const rap_traffic matrices = matrix_traffic(h, level);
    return (rap_level_report){
        .a = is_callers ? h->a : show(ctx, &level->a.matrix, &level->handles[0]),
        .p = rap_has_p(level) ? show(ctx, &level->p, &level->handles[1]) : NULL,
        .r = rap_has_p(level) ? show(ctx, &level->r, &level->handles[2]) : NULL,
        .rows = level->a.matrix.rows.total,
        .nnz = level->a.nnz,
        .products = level->products,
        .bytes = level_bytes(h, level),
        .notes = level->notes,
        .ranks = rap_owner_count(ctx, level->a.matrix.rows),
        .vector_messages = vectors.messages,
        .vector_bytes = vectors.bytes,
        .matrix_messages = matrices.messages,
        .matrix_bytes = matrices.bytes,
        .is_aggressive = classical.is_aggressive,
        .is_low_order = classical.is_low_order,
        .is_mixed = level->a.is_mixed,
        .entry_bits = entry_bits(&level->a),
        .sweeps = is_solved ? 0 : level->smoother.settings.sweeps,
        .interpolation_entries =
            classical.interpolation_entries == INT32_MAX ? 0 : classical.interpolation_entries,
        .correction_weight = level->choices.correction_weight,
    };
}
