#include "spgemm/blocks.h"

#include "core/nodes.h"

/* If a product of two blocks has fewer multiplications, going entry by entry is as fast. */
enum { LEAST_MULTIPLICATIONS = 8 };

static int64_t multiplications(rap_block_sizes sizes)
{
    return (int64_t)sizes.rows * sizes.inner * sizes.cols;
}

static rap_block_sizes sizes_of(const rap_operands *in)
{
    return (rap_block_sizes){in->a.nodes.rows, in->a.nodes.cols, in->b.nodes.cols};
}

bool rap_suits_blocks(const rap_operands *in)
{
    const rap_block_sizes sizes = sizes_of(in);
    const rap_node_shape d = in->d.nodes;
    return multiplications(sizes) >= LEAST_MULTIPLICATIONS && in->b.nodes.rows == sizes.inner &&
           (!in->d.offsets || (d.rows == sizes.rows && d.cols == sizes.cols));
}

static rap_status find_patterns(rap_spgemm_plan *plan, const rap_operands *in)
{
    rap_operands *patterns = &plan->blocks.patterns;
    RAP_TRY(rap_node_pattern(&plan->arena, in->a, &patterns->a));
    RAP_TRY(rap_node_pattern(&plan->arena, in->b, &patterns->b));
    if (in->d.offsets)
        RAP_TRY(rap_node_pattern(&plan->arena, in->d, &patterns->d));
    plan->blocks.c = rap_csr_like(in->a, patterns->a.rows, patterns->b.cols);
    return rap_allocate_offsets(&plan->arena, &plan->blocks.c);
}

rap_status rap_count_blocks(rap_spgemm_plan *plan, const rap_operands *in, rap_allowance *allowance,
                            rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    rap_block_plan *blocks = &plan->blocks;
    const rap_block_sizes sizes = blocks->sizes = sizes_of(in);
    const rap_node_shape shape = {sizes.rows, sizes.cols};
    rap_local_csr expanded;
    plan->layout.any_order = false;
    RAP_TRY(find_patterns(plan, in));
    RAP_TRY(rap_count_entries(plan, &blocks->patterns, NULL, allowance, &blocks->c));
    blocks->products = plan->layout.products;
    blocks->longest_row = plan->layout.longest_row;
    RAP_TRY(rap_expanded_shape(ctx, "the product", blocks->c, shape, &expanded));
    c->nnz = expanded.nnz;
    rap_core_pattern(ctx, *c)->expand_offsets(&ctx->queue, blocks->c, shape, *c);
    RAP_TRY(rap_spend(ctx, allowance, blocks->products, (double)(multiplications(sizes) - 1) / 3));
    return rap_spend(ctx, allowance, c->nnz - blocks->c.nnz, 1);
}

static rap_status write_schedule(rap_spgemm_plan *plan)
{
    rap_context *ctx = plan->arena.ctx;
    rap_block_plan *blocks = &plan->blocks;
    const rap_spgemm_pattern_kernels *kernels = rap_spgemm_pattern(ctx, blocks->c);
    int64_t total = 0;
    blocks->first_slots = rap_allocate(&plan->arena, blocks->c.rows + 1, sizeof(int64_t));
    blocks->slots = rap_allocate(&plan->arena, blocks->products, sizeof *blocks->slots);
    RAP_TRY(plan->arena.status);
    kernels->count_slots(&ctx->queue, blocks);
    RAP_TRY(rap_scan(ctx, blocks->first_slots, blocks->c.rows, sizeof(int64_t), &total));
    kernels->write_slots(&ctx->queue, blocks);
    rap_release_columns(&plan->arena, &blocks->patterns.b);
    rap_release_columns(&plan->arena, &blocks->c);
    return RAP_SUCCESS;
}

rap_status rap_find_blocks(rap_spgemm_plan *plan, int64_t budget, rap_local_csr *c)
{
    rap_context *ctx = plan->arena.ctx;
    rap_block_plan *blocks = &plan->blocks;
    blocks->c.columns = rap_allocate(&plan->arena, blocks->c.nnz, rap_column_size(c->index_type));
    RAP_TRY(plan->arena.status);
    RAP_TRY(rap_find_columns(plan, &blocks->patterns, NULL, RAP_NONE, &blocks->c));
    rap_release(&plan->arena, plan->layout.tiles);
    rap_release(&plan->arena, plan->layout.scratch);
    rap_release_csr(&plan->arena, &blocks->patterns.d);
    plan->layout = (rap_spgemm_layout){0};
    c->sorted = true;
    c->may_repeat = false;
    c->nodes = (rap_node_shape){blocks->sizes.rows, blocks->sizes.cols};
    rap_core_pattern(ctx, *c)->expand_columns(&ctx->queue, blocks->c, c->nodes, *c);
    const int64_t bytes = blocks->products * (int64_t)sizeof *blocks->slots +
                          (blocks->c.rows + 1) * (int64_t)sizeof *blocks->first_slots;
    if (blocks->products > 0 && blocks->longest_row <= UINT16_MAX &&
        plan->arena.bytes + bytes <= budget) {
        RAP_TRY(write_schedule(plan));
        plan->schedule_bytes = bytes;
    }
    return rap_finish(ctx, RAP_SUCCESS);
}

void rap_sum_blocks(const rap_spgemm_plan *plan, const rap_operands *in, rap_scalar alpha,
                    rap_scalar beta, rap_local_csr c)
{
    rap_context *ctx = plan->arena.ctx;
    rap_block_plan job = plan->blocks;
    job.patterns.a.values = in->a.values;
    job.patterns.b.values = in->b.values;
    job.c.values = c.values;
    rap_spgemm_values(ctx, c)->multiply_blocks(&ctx->queue, &job, alpha);
    if (in->d.nnz > 0)
        rap_spgemm_values(ctx, c)->add(&ctx->queue, beta, in->d, c);
}
