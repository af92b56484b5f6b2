/* The public cycles, for a caller's own Krylov method. */
#include "core/arguments.h"
#include "core/dense.h"
#include "solver/columns.h"

#include <math.h>

static rap_status apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    rap_preconditioner_form form;
    RAP_TRY(rap_trust(amg->ctx, rap_check_operands(amg, (rap_in_and_out){"r", "z", r, z, true})));
    rap_log(amg->ctx, RAP_LOG_TRACE, "rap_amg_apply(rows=%" PRId64 ")", r->array.rows);
    RAP_TRY(amg->m.calls->prepare(amg->m.self, RAP_OP_NONE, 0, &form));
    form.apply(form.self, rap_vec_at(form.shape, rap_dense_fetch(r).values),
               rap_vec_at(form.shape, rap_dense_strided(z).values), NULL);
    rap_dense_publish(z);
    return RAP_SUCCESS;
}

rap_status rap_amg_apply(rap_amg *amg, const rap_vector *r, rap_vector *z)
{
    return amg ? rap_conclude(amg->ctx, apply(amg, r, z)) : RAP_ERROR_NULL_HANDLE;
}

/* The columns are gathered into two of the solver's vectors. */
static rap_status apply_to_group(rap_amg *amg, const rap_forms *forms, rap_column_group group)
{
    const rap_preconditioner_form *form = group.count > 1 ? &forms->multi : &forms->single;
    rap_workspace *workspace = &(group.count > 1 ? &amg->multi_solver : &amg->solver)->workspace;
    const rap_value_type type = form->shape.type;
    rap_workspace_fit(workspace, form->shape);
    RAP_TRY(rap_reserve_vectors(workspace, 2, &workspace->shared));
    const rap_vec r = workspace->shared.items[0];
    const rap_vec z = workspace->shared.items[1];
    rap_interleave(
        amg->ctx, rap_columns_of(group.b, type, group.first, group.count, forms->is_conjugated), r);
    form->apply(form->self, r, z, NULL);
    rap_deinterleave(amg->ctx, z,
                     rap_columns_of(group.x, type, group.first, group.count, forms->is_conjugated));
    return RAP_SUCCESS;
}

static rap_status apply_many(rap_amg *amg, rap_op op, const rap_dense *r, rap_dense *z)
{
    rap_context *ctx = amg->ctx;
    rap_forms forms;
    RAP_TRY(rap_check_enum(ctx, "op", (int)op, RAP_OP_CONJUGATE_TRANSPOSE));
    RAP_TRY(rap_check_operands(amg, (rap_in_and_out){"r", "z", r, z, false}));
    RAP_TRY(rap_trust(ctx, rap_check_same(ctx, "op", op)));
    rap_log(ctx, RAP_LOG_TRACE, "rap_amg_apply_many(op=%s, rows=%" PRId64 ", cols=%" PRId64 ")",
            rap_op_name(op), r->array.rows, r->array.cols);
    RAP_TRY(rap_prepare_forms(amg, op, r->array.cols, &forms));
    rap_column_group group = {.b = rap_dense_fetch(r), .x = rap_dense_strided(z)};
    while (rap_next_group(&forms, &group))
        RAP_TRY(apply_to_group(amg, &forms, group));
    rap_dense_publish(z);
    return RAP_SUCCESS;
}

rap_status rap_amg_apply_many(rap_amg *amg, rap_op op, const rap_dense *r, rap_dense *z)
{
    return amg ? rap_conclude(amg->ctx, apply_many(amg, op, r, z)) : RAP_ERROR_NULL_HANDLE;
}

static rap_status find_blind_spot(rap_amg *amg, double *factor)
{
    rap_accuracy known;
    RAP_TRY(rap_agree(amg->ctx, rap_check_pointer(amg->ctx, "factor", factor)));
    RAP_TRY(rap_check_current(amg));
    RAP_TRY(amg->m.calls->assess(amg->m.self, true, &known));
    *factor = known.is_unresolved ? (double)INFINITY : known.blind_spot * known.new_contrast;
    return RAP_SUCCESS;
}

rap_status rap_amg_find_blind_spot(rap_amg *amg, double *factor)
{
    return amg ? rap_conclude(amg->ctx, find_blind_spot(amg, factor)) : RAP_ERROR_NULL_HANDLE;
}
