/* A model of the hierarchy's costs. The unit is one matrix entry in an SpMV. */
#include "amg/reuse/work.h"

/* Rough ratios of the phases' times on Poisson problems. */
static const double VECTOR_WORK_PER_ROW = 8;
static const double SYMBOLIC_WORK_PER_PRODUCT = 5;
static const double COARSENING_WORK_PER_ENTRY = 25;
static const double WEIGHTS_WORK_PER_ENTRY = 6;

static double iteration_work(const rap_hierarchy *h)
{
    const int64_t passes_per_sweep = 2 * (int64_t)h->smoother->passes;
    double work =
        (double)h->levels[0].a.nnz + VECTOR_WORK_PER_ROW * (double)h->levels[0].op.csr.rows;
    for (int number = 0; number < h->count; number++) {
        const rap_level *level = &h->levels[number];
        work += level->visits *
                (double)(passes_per_sweep * level->sweeps * (level->a.nnz + level->op.csr.rows) +
                         2 * level->transfer.p.csr.nnz);
    }
    return rap_sum_of_ranks(h->ctx, work);
}

void rap_price_updates(const rap_hierarchy *h, rap_reuse_policy *policy)
{
    double entries = 0;
    double products = 0;
    for (int number = 0; number < h->count; number++) {
        const rap_level *level = &h->levels[number];
        entries += (double)level->nnz;
        products +=
            (double)(rap_galerkin_sizes(&level->galerkin).products + level->transfer.products);
    }
    products = rap_sum_of_ranks(h->ctx, products);
    const double iteration = iteration_work(h) + 1;
    policy->has_weights = h->method->renew != NULL;
    policy->weights.price = WEIGHTS_WORK_PER_ENTRY * entries / iteration;
    policy->rebuild.price =
        (SYMBOLIC_WORK_PER_PRODUCT * products + COARSENING_WORK_PER_ENTRY * entries) / iteration;
}
