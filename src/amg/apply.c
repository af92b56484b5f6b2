/* The public cycles, for a caller's own Krylov method. */
#include "amg/cycle.h"
#include "amg/systems.h"
#include "core/arguments.h"
#include "core/dense.h"

#include <math.h>

static void apply_to_vector(rap_amg *amg, rap_strided r, rap_strided z)
{
    const rap_vec roomy = amg->h.levels[0].x;
    const rap_vec result = rap_vec_at(roomy, z.values);
    const rap_vec x = roomy.values ? roomy : result;
    rap_prepare_cycle(&amg->h, x);
    rap_apply_cycle(&amg->h, rap_vec_at(x, r.values), x, NULL);
    rap_assign(amg->ctx, x, result);
}

static rap_status apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    RAP_TRY(rap_trust(amg->ctx, rap_check_operands(amg, (rap_in_and_out){"r", "z", r, z, true})));
    rap_log(amg->ctx, RAP_LOG_TRACE, "rap_amg_apply(rows=%" PRId64 ")", r->array.rows);
    apply_to_vector(amg, rap_dense_fetch(r), rap_dense_strided(z));
    rap_dense_publish(z);
    return RAP_SUCCESS;
}

rap_status rap_amg_apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    return amg ? rap_conclude(amg->ctx, apply(amg, r, z)) : RAP_ERROR_NULL_HANDLE;
}

/* Two vectors for a cycle, from the workspace of a solve, which may so lose its scales. */
static rap_status take_vectors(rap_amg *amg, const rap_hierarchy *h, const rap_vec **vectors)
{
    const rap_vec shape = h->levels->spare;
    rap_workspace *workspace = &(shape.width ? &amg->multi_solver : &amg->solver)->workspace;
    amg->solver_is_current = false;
    rap_workspace_fit(workspace, shape);
    RAP_TRY(rap_reserve_vectors(workspace, 2, &workspace->shared));
    *vectors = workspace->shared.items;
    return RAP_SUCCESS;
}

static rap_status find_blind_spot(rap_amg *amg, double *factor)
{
    const rap_vec *v = NULL;
    RAP_TRY(rap_agree(amg->ctx, rap_check_pointer(amg->ctx, "factor", factor)));
    RAP_TRY(rap_check_current(amg));
    if (!amg->is_probed) {
        RAP_TRY(take_vectors(amg, &amg->h, &v));
        rap_prepare_cycle(&amg->h, v[0]);
        RAP_TRY(rap_probe_cycle(amg));
    }
    *factor = amg->h.is_unresolved ? (double)INFINITY : amg->blind_spot * amg->new_contrast;
    return RAP_SUCCESS;
}

rap_status rap_amg_find_blind_spot(rap_amg *amg, double *factor)
{
    return amg ? rap_conclude(amg->ctx, find_blind_spot(amg, factor)) : RAP_ERROR_NULL_HANDLE;
}

static rap_status apply_to_columns(rap_amg *amg, rap_op op, rap_strided r, rap_strided z)
{
    const rap_value_type type = amg->pattern.value_type;
    const rap_vec *v = NULL;
    rap_cycles cycles;
    RAP_TRY(take_vectors(amg, &amg->h, &v));
    rap_prepare_cycle(&amg->h, v[0]);
    if (op != RAP_OP_NONE)
        (void)rap_is_hermitian(&amg->h, v[0]);
    RAP_TRY(rap_choose_cycles(amg, op, r.cols, &cycles));
    for (int64_t first = 0, count = 0; first < r.cols; first += count) {
        count = rap_group_size(&cycles, r.cols - first);
        const rap_hierarchy *h = count > 1 ? cycles.multi : cycles.single;
        RAP_TRY(take_vectors(amg, h, &v));
        rap_interleave(amg->ctx, rap_columns_of(r, type, first, count, cycles.is_conjugated), v[0]);
        rap_apply_cycle(h, v[0], v[1], NULL);
        rap_deinterleave(amg->ctx, v[1],
                         rap_columns_of(z, type, first, count, cycles.is_conjugated));
    }
    return RAP_SUCCESS;
}

static rap_status apply_many(rap_amg *amg, rap_op op, const rap_dense *r, rap_dense *z)
{
    rap_context *ctx = amg->ctx;
    RAP_TRY(rap_check_enum(ctx, "op", (int)op, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_operands(amg, (rap_in_and_out){"r", "z", r, z, false}));
    RAP_TRY(rap_trust(ctx, rap_check_same(ctx, "op", op)));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_apply_many(op=%s, rows=%" PRId64 ", cols=%" PRId64 ")",
            rap_op_name(op), r->array.rows, r->array.cols);
    RAP_TRY(apply_to_columns(amg, op, rap_dense_fetch(r), rap_dense_strided(z)));
    rap_dense_publish(z);
    return RAP_SUCCESS;
}

rap_status rap_amg_apply_many(rap_amg *amg, rap_op op, const rap_dense *r, rap_dense *z)
{
    return amg ? rap_conclude(amg->ctx, apply_many(amg, op, r, z)) : RAP_ERROR_NULL_HANDLE;
}
