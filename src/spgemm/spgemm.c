#include "spgemm/spgemm.h"

#include "core/arguments.h"
#include "spgemm/blocks.h"

rap_status rap_read_budget(rap_context *ctx, const rap_csrgemm_options *options, int64_t *bytes)
{
    rap_csrgemm_options checked;
    RAP_TRY(rap_read_options(ctx, options, &checked, sizeof checked));
    if (checked.plan_budget < RAP_NONE)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_SIZE,
                        "plan_budget is %" PRId64 "; it must be a number of bytes or RAP_NONE",
                        checked.plan_budget);
    *bytes = checked.plan_budget == 0 ? INT64_MAX : checked.plan_budget;
    return RAP_SUCCESS;
}

void rap_reset_spgemm(rap_context *ctx, rap_spgemm_plan *plan)
{
    rap_release_all(&plan->arena);
    *plan = (rap_spgemm_plan){.arena = {.ctx = ctx}};
}

/* Here and in count_into, the allowance may be NULL. */
static rap_status count_within(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                               rap_allowance *allowance, rap_local_csr *c)
{
    rap_allowance unlimited = rap_allow_schedules(RAP_NONE);
    allowance = allowance ? allowance : &unlimited;
    if (rap_suits_blocks(in))
        return rap_count_blocks(plan, in, allowance, c);
    return rap_count_entries(plan, in, workspace, allowance, c);
}

rap_status rap_spgemm_count(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                            rap_local_csr *c)
{
    return count_within(plan, in, workspace, NULL, c);
}

rap_status rap_spgemm_symbolic(rap_spgemm_plan *plan, const rap_operands *in, void *workspace,
                               int64_t budget, rap_local_csr *c)
{
    if (rap_is_in_blocks(plan))
        return rap_find_blocks(plan, budget, c);
    return rap_find_columns(plan, in, workspace, budget, c);
}

void rap_spgemm_numeric(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                        rap_scalar beta, rap_local_csr c)
{
    (rap_is_in_blocks(plan) ? rap_sum_blocks : rap_sum_products)(plan, in, alpha, beta, c);
}

rap_status rap_spgemm_finish_once(rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                                  rap_scalar beta, rap_arena *arena, rap_local_csr *c)
{
    if (!rap_is_in_blocks(plan))
        return rap_finish_unplanned(plan, in, alpha, beta, arena, c);
    RAP_TRY(rap_find_blocks(plan, RAP_NONE, c));
    RAP_TRY(rap_provide_values(arena, c));
    rap_sum_blocks(plan, in, alpha, beta, *c);
    return RAP_SUCCESS;
}

static rap_status count_into(rap_spgemm_plan *plan, const rap_operands *in, rap_row_order order,
                             rap_allowance *allowance, rap_arena *arena, rap_local_csr *c)
{
    const rap_local_csr like = in->a.offsets ? in->a : in->d;
    *c = rap_csr_like(like, like.rows, in->a.offsets ? in->b.cols : like.cols);
    rap_reset_spgemm(arena->ctx, plan);
    plan->layout.any_order = order == RAP_ANY_ORDER;
    RAP_TRY(rap_allocate_offsets(arena, c));
    RAP_TRY(count_within(plan, in, NULL, allowance, c));
    c->columns = rap_allocate(arena, c->nnz, rap_column_size(c->index_type));
    return arena->status;
}

rap_status rap_plan_spgemm(rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr b,
                           rap_row_order order, rap_allowance *allowance, rap_arena *arena,
                           rap_local_csr *c)
{
    const rap_operands in = {.a = a, .b = b};
    RAP_TRY(count_into(plan, &in, order, allowance, arena, c));
    plan->layout.saves_memory = allowance->schedule_bytes <= 0;
    RAP_TRY(rap_spgemm_symbolic(plan, &in, NULL, allowance->schedule_bytes, c));
    allowance->schedule_bytes -= plan->schedule_bytes;
    return rap_provide_values(arena, c);
}

rap_status rap_plan_merge(rap_spgemm_plan *plan, rap_local_csr a, rap_arena *arena,
                          rap_local_csr *c)
{
    const rap_operands in = {.d = a};
    RAP_TRY(count_into(plan, &in, RAP_SORTED_ROWS, NULL, arena, c));
    RAP_TRY(rap_spgemm_symbolic(plan, &in, NULL, RAP_NONE, c));
    return rap_provide_values(arena, c);
}

void rap_merge_values(const rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr c)
{
    const rap_operands in = {.d = a};
    rap_spgemm_numeric(plan, &in, rap_real_scalar(0), rap_real_scalar(1), c);
}

int64_t rap_multiplications(const rap_spgemm_plan *plan)
{
    const rap_block_sizes sizes = plan->blocks.sizes;
    return rap_is_in_blocks(plan) ? plan->blocks.products * sizes.rows * sizes.inner * sizes.cols
                                  : plan->layout.products;
}

bool rap_reads_columns(const rap_spgemm_plan *plan)
{
    return !rap_is_in_blocks(plan) && (!plan->layout.schedule || plan->layout.has_long_rows);
}

void rap_compute_spgemm(const rap_spgemm_plan *plan, rap_local_csr a, rap_local_csr b,
                        rap_local_csr c)
{
    const rap_operands in = {.a = a, .b = b};
    rap_spgemm_numeric(plan, &in, rap_real_scalar(1), rap_real_scalar(0), c);
}

rap_status rap_multiply_once(rap_arena *arena, rap_local_csr a, rap_local_csr b,
                             rap_row_order order, rap_local_csr *c)
{
    rap_spgemm_plan plan = {0};
    const rap_operands in = {.a = a, .b = b};
    rap_status status = count_into(&plan, &in, order, NULL, arena, c);
    if (status == RAP_SUCCESS)
        status =
            rap_spgemm_finish_once(&plan, &in, rap_real_scalar(1), rap_real_scalar(0), arena, c);
    rap_release_all(&plan.arena);
    return status;
}

rap_status rap_multiply_patterns(rap_arena *arena, const rap_operands *in, rap_local_csr *c)
{
    rap_spgemm_plan plan = {0};
    rap_status status = count_into(&plan, in, RAP_SORTED_ROWS, NULL, arena, c);
    if (status == RAP_SUCCESS)
        status = rap_spgemm_symbolic(&plan, in, NULL, RAP_NONE, c);
    rap_release_all(&plan.arena);
    return status;
}
