/* A model of the hierarchy's costs. The unit is one matrix entry in an SpMV. */
#include "amg/reuse/work.h"

/* Rough ratios of the phases' times on Poisson problems. */
static const double VECTOR_WORK_PER_ROW = 8;
static const double SYMBOLIC_WORK_PER_PRODUCT = 5;
static const double NUMERIC_WORK_PER_PRODUCT = 2;
static const double REFRESH_WORK_PER_ENTRY = 4;
static const double COARSENING_WORK_PER_ENTRY = 25;
static const double WEIGHTS_WORK_PER_ENTRY = 6;

double rap_iteration_work(const rap_hierarchy *h)
{
    const rap_local_csr finest = h->levels->a.matrix.csr;
    double work = (double)finest.nnz + VECTOR_WORK_PER_ROW * (double)finest.rows;
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++) {
        const rap_local_csr a = level->a.matrix.csr;
        const int64_t spmvs =
            2 * (int64_t)level->smoother.method->spmvs_per_sweep * level->smoother.settings.sweeps;
        work += level->choices.visits * (double)(spmvs * (a.nnz + a.rows) + 2 * level->p.csr.nnz);
    }
    return rap_sum_of_ranks(h->ctx, work);
}

void rap_price_updates(const rap_hierarchy *h, rap_reuse_policy *policy)
{
    double entries = 0;
    double products = 0;
    for (int number = 0; number < h->count; number++) {
        const rap_level *level = &h->levels[number];
        entries += (double)level->a.nnz;
        products += (double)(rap_galerkin_sizes(&level->galerkin).products +
                             level->transfer.renewal.products);
    }
    products = rap_sum_of_ranks(h->ctx, products);
    const double iteration = rap_iteration_work(h) + 1;
    policy->has_weights = rap_method_of(h)->has_renewals;
    policy->weights.price = WEIGHTS_WORK_PER_ENTRY * entries / iteration;
    policy->rebuild.price =
        (SYMBOLIC_WORK_PER_PRODUCT * products + COARSENING_WORK_PER_ENTRY * entries) / iteration;
}

double rap_price_coarse_levels(const rap_hierarchy *h)
{
    double work = 0;
    for (const rap_level *level = h->levels; level < h->levels + h->count; level++)
        work += NUMERIC_WORK_PER_PRODUCT * (double)level->products +
                REFRESH_WORK_PER_ENTRY * (double)level->a.nnz;
    return work / (rap_iteration_work(h) + 1);
}
