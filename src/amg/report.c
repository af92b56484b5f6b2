/* What the caller can learn of a hierarchy. */
#include "amg/amg.h"

static int64_t level_bytes(const rap_level *level)
{
    return level->arena.bytes + rap_galerkin_sizes(&level->galerkin).plan_bytes;
}

static double ratio(int64_t total, int64_t finest)
{
    return finest ? (double)total / (double)finest : 1;
}

rap_status rap_amg_get_report(const rap_amg *amg, rap_amg_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_amg_report filled = {
        .levels = amg->h.count,
        .method = amg->h.options.method,
        .smoother = amg->h.options.smoother,
        .reuse = amg->last_depth,
        .bytes = (int64_t)sizeof *amg + amg->arena.bytes + amg->h.intake.merge.arena.bytes +
                 amg->h.scale_arena.bytes + amg->solver.workspace.arena.bytes +
                 amg->multi_solver.workspace.arena.bytes + rap_borrowed_bytes(&amg->multi) +
                 rap_borrowed_bytes(&amg->transposed.cycle) +
                 rap_borrowed_bytes(&amg->transposed.multi),
        .coarsening_seconds = amg->h.watch.seconds[RAP_PHASE_COARSENING],
        .interpolation_seconds = amg->h.watch.seconds[RAP_PHASE_INTERPOLATION],
        .symbolic_seconds = amg->h.watch.seconds[RAP_PHASE_SYMBOLIC],
        .numeric_seconds = amg->h.watch.seconds[RAP_PHASE_NUMERIC],
        .smoother_seconds = amg->h.watch.seconds[RAP_PHASE_SMOOTHER],
        .coarsest_seconds = amg->h.watch.seconds[RAP_PHASE_COARSEST],
    };
    int64_t rows = 0;
    int64_t nnz = 0;
    for (int number = 0; number < amg->h.count; number++) {
        const rap_level *level = &amg->h.levels[number];
        filled.notes |= level->notes;
        rows += level->op.rows.total;
        nnz += level->nnz;
        filled.bytes += level_bytes(level);
        filled.schedule_bytes +=
            rap_galerkin_sizes(&level->galerkin).schedule_bytes + level->transfer.schedule_bytes;
    }
    filled.operator_complexity = ratio(nnz, amg->h.levels[0].nnz);
    filled.grid_complexity = ratio(rows, amg->h.levels[0].op.rows.total);
    return rap_write_struct(amg->ctx, "report", &filled, sizeof filled, report);
}

/* A handle needs its pattern's hash, which setup would spend time on for nothing. */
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

static rap_traffic vector_traffic(const rap_hierarchy *h, const rap_level *level)
{
    const rap_traffic own = rap_traffic_of(&level->op.columns.halo);
    if (level->number + 1 == h->count)
        return rap_add_traffic(own, rap_traffic_of(&h->coarsest.inverse.columns.halo));
    return rap_add_traffic(
        own, traffic_of(&level->transfer.p.columns.halo, &level->r.result.columns.halo));
}

static rap_traffic matrix_traffic(const rap_hierarchy *h, const rap_level *level)
{
    if (level->number + 1 == h->count)
        return traffic_of(&level->mirror.values, &h->coarsest.rows.values);
    const rap_comm_plan *const *renewal = level->transfer.comms;
    const rap_traffic own =
        rap_add_traffic(traffic_of(&level->mirror.values, &level->r.rows.values),
                        rap_galerkin_traffic(&level->galerkin));
    return renewal[0] ? rap_add_traffic(own, traffic_of(renewal[0], renewal[1])) : own;
}

rap_status rap_amg_get_level(const rap_amg *amg, int32_t level, rap_level_report *report)
{
    RAP_TRY(rap_check_current(amg));
    rap_context *ctx = amg->ctx;
    RAP_TRY(rap_check_range(ctx, "level", level, 0, amg->h.count - 1));
    rap_level *shown = &amg->h.levels[level];
    const bool coarsest = level == amg->h.count - 1;
    const rap_traffic vectors = vector_traffic(&amg->h, shown);
    const rap_traffic matrices = matrix_traffic(&amg->h, shown);
    const rap_level_report filled = {
        .a =
            level == 0 && !rap_is_scaled(shown) ? amg->h.a : show(ctx, &shown->op, &shown->shown_a),
        .p = coarsest ? NULL : show(ctx, &shown->transfer.p, &shown->shown_p),
        .r = coarsest ? NULL : show(ctx, &shown->r.result, &shown->shown_r),
        .rows = shown->op.rows.total,
        .nnz = shown->nnz,
        .products = shown->products,
        .bytes = level_bytes(shown),
        .notes = shown->notes,
        .ranks = rap_owner_count(ctx, shown->op.rows),
        .vector_messages = vectors.messages,
        .vector_bytes = vectors.bytes,
        .matrix_messages = matrices.messages,
        .matrix_bytes = matrices.bytes,
        .is_mixed = shown->is_mixed,
        .is_aggressive = shown->transfer.is_aggressive,
    };
    return rap_finish(ctx, rap_write_struct(ctx, "report", &filled, sizeof filled, report));
}
