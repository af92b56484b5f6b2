/* Classical AMG by node, for unknowns that act on each other more than on themselves.
 *
 * A is condensed to the scalar matrix of trace(inverse(A_ii) A_ij), which shows how a node follows
 * its neighbours once all of its equations hold. That is coarsened classically, and all unknowns of
 * a node take its weights. So every coarse level has the couplings of the finest. The smoother
 * inverts whole nodes; see smooth/kernels/node_scales.h. */
#include "amg/classical/classical.h"
#include "amg/classical/truncation.h"
#include "amg/operator/diagonal.h"
#include "parallel/nodes.h"

typedef struct work {
    rap_operator scalar;
    rap_amg_options options;
    rap_coarsening job; /* on that operator; or on A, by unknown, if it has no nodes */
} work;

static rap_status condense(const rap_coarsening *job, rap_operator *scalar)
{
    rap_arena *scratch = job->scratch;
    const rap_dist_matrix *a = &job->a->matrix;
    rap_dist_matrix made = {0};
    RAP_TRY(rap_map_of_nodes(scratch, &a->columns, a->csr.nodes.rows, &made.columns));
    RAP_TRY(rap_node_pattern(scratch, a->csr, &made.csr));
    made.rows = made.columns.own;
    made.csr.values = rap_allocate_values(scratch, a->csr, made.csr.nnz);
    void *inverses = rap_allocate_values(scratch, a->csr, a->csr.rows * a->csr.nodes.rows);
    RAP_TRY(scratch->status);
    rap_classical_values(scratch->ctx, a->csr)
        ->condense_nodes(&scratch->ctx->queue, job->a->square, job->a->diagonal, inverses,
                         made.csr);
    rap_release(scratch, inverses);
    RAP_TRY(rap_finalize(scratch, &made, made.rows, &made));
    RAP_TRY(rap_set_operator(scalar, &made));
    return rap_add_diagonal(scalar, false);
}

static rap_status start_scalar_job(const rap_coarsening *job, work *w)
{
    w->scalar = rap_empty_operator(job->scratch->ctx);
    const rap_status status = condense(job, &w->scalar);
    rap_move_all(&w->scalar.arena, job->scratch);
    w->options = *job->options;
    w->options.rank_rows /= job->a->square.nodes.rows;
    w->job.a = &w->scalar;
    w->job.options = &w->options;
    w->job.symmetry = RAP_NONSYMMETRIC;
    w->job.given = (rap_given_unknowns){.block_size = 1};
    w->job.kept = job->scratch;
    return status;
}

static rap_status find_strength(rap_coarsening *job)
{
    work *w = job->work;
    w->job = *job;
    if (rap_has_nodes(job->a->square))
        RAP_TRY(start_scalar_job(job, w));
    RAP_TRY(rap_allocate_work(&rap_classical, &w->job));
    return rap_classical.find_strength(&w->job);
}

static rap_status split(rap_coarsening *job)
{
    rap_coarsening *inner = &((work *)job->work)->job;
    inner->choices.interpolation_entries = rap_usual_entries(job->options);
    RAP_TRY(rap_classical.split(inner));
    job->points = inner->points;
    job->coarse_points = inner->coarse_points;
    return RAP_SUCCESS;
}

static rap_status interpolate(rap_coarsening *job)
{
    rap_context *ctx = job->kept->ctx;
    rap_coarsening *inner = &((work *)job->work)->job;
    RAP_TRY(rap_classical.interpolate(inner));
    job->choices = inner->choices;
    job->note = inner->note;
    if (!rap_has_nodes(job->a->square)) {
        job->p = inner->p;
        job->transfer = inner->transfer;
        return RAP_SUCCESS;
    }
    RAP_TRY(rap_expand_dist(job->kept, &inner->p, job->a->square.nodes, &job->p));
    rap_classical_values(ctx, job->p.csr)->spread_weights(&ctx->queue, inner->p.csr, job->p.csr);
    return RAP_SUCCESS;
}

static double relative_cost(const rap_amg_options *options, int64_t modes)
{
    return (double)modes * rap_classical.relative_cost(options, modes);
}

const rap_amg_method rap_nodal = {
    .name = "nodal AMG",
    .takes_blocks = true,
    .forms_nodes = true,
    .minds_scales = true,
    .default_threshold = RAP_CLASSICAL_THRESHOLD,
    .small_degree = 2,
    .large_degree = 2,
    .last_fallback = RAP_CLASSICAL_FALLBACKS,
    .relative_cost = relative_cost,
    .work_bytes = sizeof(work),
    .find_strength = find_strength,
    .split = split,
    .interpolate = interpolate,
};
