#include "solver/columns.h"

#include "core/dense.h"

static rap_status check_dense(rap_context *ctx, const char *name, const rap_dense *dense,
                              rap_local_csr a)
{
    RAP_TRY(rap_check_handle(ctx, name, dense));
    if (dense->array.rows != a.rows)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s has %" PRId64 " rows, but the matrix needs %" PRId64, name,
                        dense->array.rows, a.rows);
    return rap_check_value_type(ctx, name, dense->array.value_type, a.value_type);
}

static rap_status check_shapes(rap_context *ctx, rap_in_and_out o, rap_local_csr a)
{
    if (o.are_vectors) {
        RAP_TRY(rap_check_vector(ctx, o.input_name, o.input, a.rows, a.value_type));
        return rap_check_vector(ctx, o.output_name, o.output, a.rows, a.value_type);
    }
    RAP_TRY(check_dense(ctx, o.input_name, o.input, a));
    RAP_TRY(check_dense(ctx, o.output_name, o.output, a));
    if (o.input->array.cols != o.output->array.cols)
        return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "%s has %" PRId64 " columns, but %s has %" PRId64, o.input_name,
                        o.input->array.cols, o.output_name, o.output->array.cols);
    return rap_check_same(ctx, "their numbers of columns", (uint64_t)o.input->array.cols);
}

rap_status rap_check_operands(const rap_amg *amg, rap_in_and_out operands)
{
    RAP_TRY(rap_check_current(amg));
    const rap_footprint matrix = rap_matrix_footprint("A", amg->a);
    RAP_TRY(check_shapes(amg->ctx, operands, amg->a->csr));
    RAP_TRY(rap_check_distinct(operands.output_name, operands.output, operands.input_name,
                               operands.input));
    return rap_check_outside(amg->ctx, rap_dense_region(operands.output_name, operands.output),
                             &matrix, 1);
}

rap_status rap_prepare_forms(rap_amg *amg, rap_op op, int64_t columns, rap_forms *forms)
{
    const rap_preconditioner m = amg->m;
    const int width =
        columns > RAP_NARROW_MULTIVECTOR ? RAP_WIDE_MULTIVECTOR : RAP_NARROW_MULTIVECTOR;
    *forms = (rap_forms){0};
    RAP_TRY(m.calls->prepare(m.self, op, 0, &forms->single));
    forms->is_conjugated = forms->single.op != op && rap_is_complex(amg->pattern.value_type);
    return columns < rap_least_columns(width) ? RAP_SUCCESS
                                              : m.calls->prepare(m.self, op, width, &forms->multi);
}

bool rap_next_group(const rap_forms *forms, rap_column_group *group)
{
    const int width = forms->multi.shape.width;
    group->first += group->count;
    const int64_t left = group->b.cols - group->first;
    if (!forms->multi.apply || left < rap_least_columns(width))
        group->count = 1;
    else
        group->count = left < width ? (int)left : width;
    return left > 0;
}
