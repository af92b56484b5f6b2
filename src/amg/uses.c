#include "amg/uses.h"

#include "core/dense.h"
#include "krylov/krylov.h"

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
    const rap_footprint matrix = rap_matrix_footprint("A", amg->h.a);
    RAP_TRY(check_shapes(amg->ctx, operands, amg->h.levels[0].op.csr));
    RAP_TRY(rap_check_distinct(operands.output_name, operands.output, operands.input_name,
                               operands.input));
    return rap_check_outside(amg->ctx, rap_dense_region(operands.output_name, operands.output),
                             &matrix, 1);
}

rap_status rap_choose_cycles(rap_amg *amg, rap_op op, int64_t columns, rap_cycles *cycles)
{
    const int width =
        columns > RAP_NARROW_MULTIVECTOR ? RAP_WIDE_MULTIVECTOR : RAP_NARROW_MULTIVECTOR;
    rap_borrowed *multi = &amg->multi;
    *cycles = (rap_cycles){.single = &amg->h};
    if (op != RAP_OP_NONE) {
        RAP_TRY(rap_transpose_levels(&amg->h, &amg->transposed));
        multi = &amg->transposed.multi;
        cycles->single = &amg->transposed.cycle.h;
        cycles->op = rap_op_of(&amg->transposed);
        cycles->is_conjugated = cycles->op != op && rap_is_complex(amg->pattern.value_type);
    }
    if (columns < rap_least_columns(width) ||
        (multi->h.count == 0 && !rap_suits_multivectors(cycles->single)))
        return RAP_SUCCESS;
    cycles->multi = &multi->h;
    return rap_borrow_for_multivectors(cycles->single, width, multi);
}

int rap_group_size(const rap_cycles *cycles, int64_t remaining)
{
    const int width = cycles->multi ? cycles->multi->levels->spare.width : 0;
    if (width == 0 || remaining < rap_least_columns(width))
        return 1;
    return remaining < width ? (int)remaining : width;
}
