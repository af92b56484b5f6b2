#include "amg/smooth/approximate_inverse.h"

#include "amg/operator/storage.h"

/* A row of U costs the cube of its length. This holds the lower triangle of a solid on hexahedra,
 * 42 entries, and of a shell on quadrilaterals, 30. */
enum { LONGEST_ROW = 48 };

/* So many rows share one dense triangle, in turn. A GPU needs more workers to be busy, and takes as
 * many as have this many entries for each of U. */
enum { CPU_WORKER_ROWS = 128, GPU_WORK_PER_ENTRY = 2 };

static rap_status plan_pattern(rap_arena *arena, const rap_operator *op, rap_fsai_job *job)
{
    rap_context *ctx = arena->ctx;
    const rap_local_csr a = op->matrix.csr;
    const rap_lower_job lower = {a, op->diagonal.inverse, op->matrix.columns.lower, LONGEST_ROW};
    int64_t longest = 0;
    job->node_rows = a.nodes.rows > 1 ? a.nodes.rows : 1;
    job->u = rap_csr_like(a, a.rows, a.cols);
    job->u.sorted = true;
    job->u.may_repeat = false;
    RAP_TRY(rap_exchange_values(op, op->diagonal.inverse));
    RAP_TRY(rap_allocate_offsets(arena, &job->u));
    rap_smooth_values(ctx, a)->count_lower(&ctx->queue, lower, job->u.offsets);
    RAP_TRY(rap_scan_offsets(ctx, "the approximate inverse", &job->u, &longest));
    RAP_TRY(rap_allocate_entries(arena, &job->u));
    rap_smooth_values(ctx, a)->fill_lower(&ctx->queue, lower, job->u);
    job->triangle_entries = longest * (longest + 1) / 2;
    return RAP_SUCCESS;
}

static rap_status allocate_work(rap_arena *arena, rap_fsai_job *job)
{
    const size_t wide = rap_is_complex(job->u.value_type) ? sizeof(double complex) : sizeof(double);
    const int64_t nodes = job->u.rows / job->node_rows;
    const int64_t wanted = arena->ctx->on_gpu
                               ? GPU_WORK_PER_ENTRY * job->u.nnz / (job->triangle_entries + 1) + 1
                               : job->u.rows / CPU_WORKER_ROWS + 1;
    job->workers = wanted < nodes ? wanted : nodes;
    job->work = rap_allocate(arena, job->workers * job->triangle_entries, wide);
    job->scales = rap_allocate_values(arena, job->u, job->u.rows);
    return arena->status;
}

/* The fetched rows have more columns than A has, and so other local indices. */
static rap_status fetch_rows(rap_arena *arena, rap_approximate_inverse *m)
{
    const rap_dist_matrix *a = &m->a->matrix;
    RAP_TRY(rap_extend(arena, a, &a->columns, &m->rows));
    const int64_t count = rap_local_size(&a->columns);
    if (count == rap_local_size(&m->rows.columns))
        return RAP_SUCCESS;
    int64_t *on_host = rap_allocate_host(arena, count, sizeof *on_host);
    int64_t *column_of_row = rap_allocate(arena, count, sizeof *column_of_row);
    RAP_TRY(arena->status);
    rap_renumber(&a->columns, &m->rows.columns, on_host);
    rap_upload(arena->ctx, column_of_row, on_host, (size_t)count * sizeof *on_host);
    rap_release(arena, on_host);
    m->job.column_of_row = column_of_row;
    return RAP_SUCCESS;
}

/* The factors are never rounded, so that each stays the other's adjoint. */
static rap_status store(rap_arena *arena, const rap_operator *a, int width, rap_dist_matrix *factor)
{
    const rap_storage how = {.wants_sell = rap_has_sell(&a->matrix.sell), .needs_exact_a = true};
    RAP_TRY(rap_store_a(arena, how, factor));
    return rap_fit_to_multivectors(arena, width, factor);
}

rap_status rap_plan_approximate_inverse(rap_arena *arena, const rap_operator *a, int width,
                                        rap_approximate_inverse *m)
{
    *m = (rap_approximate_inverse){.a = a};
    RAP_TRY(plan_pattern(arena, a, &m->job));
    RAP_TRY(allocate_work(arena, &m->job));
    RAP_TRY(fetch_rows(arena, m));
    const rap_dist_matrix lower = {
        .csr = m->job.u, .rows = a->matrix.rows, .columns = a->matrix.columns};
    RAP_TRY(rap_finalize(arena, &lower, lower.rows, &m->u));
    RAP_TRY(rap_plan_transposition(arena, &m->u, 0, &m->adjoint));
    RAP_TRY(store(arena, a, width, &m->u));
    RAP_TRY(store(arena, a, width, &m->adjoint.result));
    m->between = rap_column_shape(&m->adjoint.result);
    m->between.width = width;
    m->between = rap_new_vec(arena, m->between);
    return arena->status;
}

void rap_update_approximate_inverse(const rap_approximate_inverse *m)
{
    const rap_operator *a = m->a;
    rap_context *ctx = a->ctx;
    rap_fsai_job job = m->job;
    job.a = rap_refresh(ctx, &m->rows, a->matrix.csr);
    job.l1_inverse = a->diagonal.inverse;
    (void)rap_exchange_values(a, a->diagonal.inverse);
    rap_smooth_values(ctx, job.u)->find_fsai(&ctx->queue, job);
    rap_adjoint_values(ctx, &m->adjoint, m->u.csr);
    rap_refill(ctx, &m->u);
    rap_refill(ctx, &m->adjoint.result);
}

void rap_run_approximate_inverse(const rap_approximate_inverse *m, rap_vec x, rap_fused_spmv spmv)
{
    rap_vec between = m->between;
    between.width = x.width;
    rap_fused_spmv first = rap_product_spmv(between, false);
    first.scales = m->job.scales;
    rap_run_spmv(m->a->ctx, &m->u, x, first);
    rap_run_spmv(m->a->ctx, &m->adjoint.result, between, spmv);
}
