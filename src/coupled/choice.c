#include "coupled/choice.h"

#include "amg/options.h"
#include "coupled/coupled.h"
#include "coupled/cpr/cells.h"
#include "coupled/schur/saddle.h"
#include "spgemm/spgemm.h"

#include <rapamg/names.h>

/* An option that belongs to one method selects it. */
static rap_status follow_operands(rap_context *ctx, rap_amg_options *o)
{
    const struct {
        const char *name;
        bool is_given;
        rap_method method;
    } operands[] = {
        {"schur_matrix", o->schur_matrix != NULL, RAP_METHOD_SCHUR},
        {"schur_approximation", o->schur_approximation != RAP_SCHUR_AUTO, RAP_METHOD_SCHUR},
        {"pressure_weights", o->pressure_weights != NULL, RAP_METHOD_CPR},
        {"gradient", o->gradient != NULL, RAP_METHOD_AMS},
        {"vertex_coordinates", o->vertex_coordinates != NULL, RAP_METHOD_AMS},
        {"edge_interpolations", o->edge_interpolation_count != 0, RAP_METHOD_AMS},
    };
    uint64_t hash = o->schur_approximation;
    for (size_t k = 0; k < RAP_COUNT(operands); k++) {
        hash = rap_fold(hash, operands[k].is_given);
        if (operands[k].is_given && o->method == RAP_METHOD_AUTO)
            o->method = operands[k].method;
        if (operands[k].is_given && o->method != operands[k].method)
            return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "%s is for the method %s, and not for %s",
                            operands[k].name, rap_method_name((int)operands[k].method),
                            rap_method_name((int)o->method));
    }
    return rap_check_same(ctx, "the options of the hierarchy",
                          rap_fold(hash, rap_is_coupled(o->method) ? o->method : 0));
}

/* Multigrid on A itself fails on both kinds of matrix. */
static rap_status follow_matrix(const rap_matrix *a, rap_amg_options *o)
{
    rap_diagonal_findings found;
    RAP_TRY(rap_examine_diagonal(a, &found));
    if (!found.is_unusual)
        return RAP_SUCCESS;
    if (found.is_saddle_point)
        o->method = RAP_METHOD_SCHUR;
    else if (rap_has_local_constraints(a, o->near_nullspace ? 0 : o->block_size))
        o->method = RAP_METHOD_CPR;
    if (o->method != RAP_METHOD_AUTO)
        rap_log(a->ctx, RAP_LOG_INFO, "the matrix calls for the method %s",
                rap_method_name((int)o->method));
    return RAP_SUCCESS;
}

static rap_status check_for_coupled(const rap_matrix *a, const rap_amg_options *o)
{
    rap_context *ctx = a->ctx;
    const rap_csrgemm_options budget = {sizeof budget, o->plan_budget};
    int64_t bytes = 0;
    RAP_TRY(rap_read_budget(ctx, &budget, &bytes));
    if (o->prolongator_count > 0)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "%s uses no prolongators",
                        rap_method_name((int)o->method));
    RAP_TRY(rap_check_near_nullspace(ctx, a->csr, o->near_nullspace));
    return rap_check_same_options(ctx, o);
}

rap_status rap_choose_method(const rap_matrix *a, const rap_amg_options *given,
                             rap_amg_options *options)
{
    rap_context *ctx = a->ctx;
    const rap_node_shape nodes = a->blocks.shape;
    RAP_TRY(rap_read_options(ctx, given, options, sizeof *options));
    RAP_TRY(rap_check_option_ranges(ctx, options));
    RAP_TRY(follow_operands(ctx, options));
    if (options->block_size == 0 && nodes.rows == nodes.cols && !options->row_kinds)
        options->block_size = nodes.rows;
    if (!rap_on_any_rank(ctx, options->method != RAP_METHOD_AUTO || options->prolongator_count > 0))
        RAP_TRY(follow_matrix(a, options));
    return rap_is_coupled(options->method) ? check_for_coupled(a, options) : ctx->ranks.failure;
}
