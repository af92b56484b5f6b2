/* A model of the hierarchy's costs. The unit is one matrix entry in an SpMV. */
#include "amg/work.h"

/* Rough ratios of the phases' times on Poisson problems. */
static const double VECTOR_WORK_PER_ROW = 8;
static const double SYMBOLIC_WORK_PER_PRODUCT = 5;
static const double COARSENING_WORK_PER_ENTRY = 25;
static const double WEIGHTS_WORK_PER_ENTRY = 6;

static double iteration_work(const rap_amg *amg)
{
    const rap_amg_options *options = &amg->options;
    const int64_t passes_per_sweep = options->smoother == RAP_SMOOTHER_GAUSS_SEIDEL ? 4 : 2;
    double work =
        (double)amg->levels[0].a.nnz + VECTOR_WORK_PER_ROW * (double)amg->levels[0].a.rows;
    double visits = 1;
    for (int number = 0; number < amg->level_count; number++) {
        const rap_level *level = &amg->levels[number];
        work +=
            visits * (double)(passes_per_sweep * level->sweeps * (level->a.nnz + level->a.rows) +
                              2 * level->p.nnz);
        visits += options->cycle == RAP_CYCLE_W ? visits : options->cycle == RAP_CYCLE_F;
    }
    return work;
}

void rap_price_updates(rap_amg *amg)
{
    double entries = 0;
    double products = 0;
    for (int number = 0; number < amg->level_count; number++) {
        const rap_level *level = &amg->levels[number];
        entries += (double)level->a.nnz;
        products += (double)(rap_triple_report(&level->galerkin).products +
                             level->smoothed.plan.layout.products);
    }
    const double iteration = iteration_work(amg) + 1;
    amg->policy.has_weights = amg->options.method == RAP_METHOD_AGGREGATION;
    amg->policy.weights.price = WEIGHTS_WORK_PER_ENTRY * entries / iteration;
    amg->policy.rebuild.price =
        (SYMBOLIC_WORK_PER_PRODUCT * products + COARSENING_WORK_PER_ENTRY * entries) / iteration;
}
