#include "amg/classical/interpolation.h"
#include "amg/classical/truncation.h"

/* Every point that depends on a fine point takes all of its coarse neighbours, before truncation.
 * For a hub that would be quadratic, so above this many the link to it is lumped instead. */
enum { MOST_PASSED_ON = 64 };

/* The rank's own rows of the two factors, and the sums of their product's rows. */
typedef struct factors {
    rap_dist_matrix distribution, direct;
    rap_vec sums;
} factors;

static rap_status make_factors(rap_arena *scratch, const rap_operator *op, rap_interpolation_job in,
                               const rap_index_map *coarse, factors *made)
{
    rap_context *ctx = scratch->ctx;
    const rap_local_csr graph = in.strength.graph;
    const rap_classical_value_kernels *kernels = rap_classical_values(ctx, graph);
    rap_local_csr distribution = rap_csr_with_rows_of(graph, graph.cols);
    rap_local_csr direct = rap_csr_with_rows_of(graph, rap_local_size(coarse));
    void *direct_sums = rap_allocate_values(scratch, graph, graph.rows);
    void *sums = rap_allocate_values(scratch, graph, graph.rows);
    distribution.sorted = direct.sorted = graph.sorted;
    RAP_TRY(rap_allocate_offsets(scratch, &distribution));
    RAP_TRY(rap_allocate_offsets(scratch, &direct));
    kernels->count_factors(&ctx->queue, in, distribution, direct);
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", &distribution));
    RAP_TRY(rap_complete_offsets(scratch, "the interpolation", &direct));
    kernels->fill_direct(&ctx->queue, in, direct, direct_sums);
    RAP_TRY(rap_exchange_values(op, direct_sums));
    kernels->fill_distribution(&ctx->queue, in, direct_sums, distribution, sums);
    rap_release(scratch, direct_sums);
    *made = (factors){rap_own_rows(distribution, op->matrix.rows, &op->matrix.columns),
                      rap_own_rows(direct, op->matrix.rows, coarse), rap_own_values(op, sums)};
    return RAP_SUCCESS;
}

static rap_interpolation_job describe(const rap_coarsening *job, rap_strength strength,
                                      rap_numbering numbering, int64_t entries)
{
    rap_context *ctx = job->scratch->ctx;
    const rap_operator *op = job->a;
    const int64_t rows = op->matrix.rows.total;
    rap_interpolation_job in = {.strength = strength,
                                .coarse = numbering.numbers,
                                .is_symmetric = job->symmetry == RAP_HERMITIAN,
                                .most_passed_on = entries < INT32_MAX ? MOST_PASSED_ON : INT64_MAX};
    in.mean_links = rows ? (rap_count_of_ranks(ctx, strength.graph.nnz) + rows - 1) / rows : 0;
    if (job->symmetry != RAP_HERMITIAN)
        in.mirror = rap_refresh_mirror(ctx, &op->mirror, &op->matrix);
    return in;
}

rap_status rap_interpolate_extended(const rap_coarsening *job, rap_strength strength,
                                    rap_numbering numbering, rap_dist_matrix *p)
{
    rap_arena *scratch = job->scratch;
    const int64_t entries = job->choices.interpolation_entries;
    const rap_interpolation_job in = describe(job, strength, numbering, entries);
    factors f;
    rap_extension direct;
    rap_local_csr full;
    RAP_TRY(scratch->ctx->ranks.failure);
    RAP_TRY(make_factors(scratch, job->a, in, &numbering.coarse, &f));
    rap_release_csr(scratch, &strength.graph);
    RAP_TRY(rap_extend(scratch, &f.direct, &f.distribution.columns, &direct));
    /* Truncation sorts what it keeps, but by insertion. */
    RAP_TRY(rap_multiply_once(scratch, f.distribution.csr,
                              rap_refresh(scratch->ctx, &direct, f.direct.csr),
                              entries < INT32_MAX ? RAP_ANY_ORDER : RAP_SORTED_ROWS, &full));
    rap_release_csr(scratch, &f.distribution.csr);
    *p = (rap_dist_matrix){.rows = f.distribution.rows, .columns = direct.columns};
    RAP_TRY(rap_shape_truncated(job, full, numbering, &p->csr));
    rap_classical_values(scratch->ctx, full)
        ->fill_truncated(&scratch->ctx->queue, full, f.sums.values, p->csr);
    return RAP_SUCCESS;
}
