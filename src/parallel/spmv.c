/* A distributed matrix times a vector, and the public call for that. */
#include "core/dense.h"
#include "parallel/dist_matrix.h"

#include <rapamg/spmm.h>

rap_vec rap_with_room(rap_context *ctx, rap_vec x, rap_vec spare)
{
    if (rap_has_room(x, spare))
        return x;
    rap_assign(ctx, x, spare);
    return spare;
}

void *rap_fill_ghosts(rap_context *ctx, const rap_index_map *map, rap_vec x)
{
    void *all = rap_with_ghosts(map, x);
    (void)rap_exchange_halo(ctx, map, rap_row_bytes(x), all);
    return all;
}

typedef void row_work(const void *job, int64_t begin, int64_t end);

/* Calls `work` for all of a's rows, in runs, while it fills the ghosts of x. */
static void overlap_halo(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, row_work *work,
                         const void *job)
{
    const rap_comm_plan *halo = &a->columns.halo;
    const size_t bytes = rap_row_bytes(x);
    void *all = rap_with_ghosts(&a->columns, x);
    const bool has_ghosts = rap_ghost_count(&a->columns) > 0;
    const int64_t begin = has_ghosts ? a->inner_begin : 0;
    const int64_t end = has_ghosts ? a->inner_end : a->csr.rows;
    rap_start_sending(ctx, halo, bytes, all, all);
    if (begin < end)
        work(job, begin, end);
    rap_finish_sending(ctx, halo, bytes, all);
    if (begin > 0)
        work(job, 0, begin);
    if (end < a->csr.rows)
        work(job, end, a->csr.rows);
}

/* A panel with any ghost in it must wait for the halo. */
static void keep_whole_inner_panels(rap_dist_matrix *a)
{
    a->inner_begin += (RAP_PANEL_ROWS - a->inner_begin % RAP_PANEL_ROWS) % RAP_PANEL_ROWS;
    if (a->inner_end < a->csr.rows)
        a->inner_end -= a->inner_end % RAP_PANEL_ROWS;
    if (a->inner_begin >= a->inner_end)
        a->inner_begin = a->inner_end = 0;
}

rap_status rap_add_sell(rap_arena *arena, rap_sell_request request, rap_dist_matrix *a)
{
    request.safe_begin = a->columns.lower;
    request.safe_end = a->columns.lower + a->columns.own.count;
    keep_whole_inner_panels(a);
    return rap_plan_sell(arena, a->csr, request, &a->sell);
}

rap_status rap_fit_to_multivectors(rap_arena *arena, int width, rap_dist_matrix *a)
{
    if (width <= a->most_width)
        return RAP_SUCCESS;
    rap_arena buffers = {.ctx = arena->ctx};
    rap_dist_matrix wider = *a;
    wider.most_width = width;
    rap_allocate_buffers(&buffers, (size_t)width * rap_value_size(a->csr.value_type),
                         &wider.columns.halo);
    const rap_status status = rap_fit_sell_to_multivectors(&buffers, a->csr, width, &wider.sell);
    if (status == RAP_SUCCESS) {
        *a = wider;
        rap_move_all(&buffers, arena);
    }
    rap_release_all(&buffers);
    return status;
}

typedef struct spmv_job {
    rap_context *ctx;
    const rap_dist_matrix *a;
    rap_fused_spmv spmv;
} spmv_job;

static void spmv_rows(const void *job, int64_t begin, int64_t end)
{
    const spmv_job *p = job;
    rap_spmv_rows(p->ctx, &p->a->sell, rap_row_window(p->a->csr, begin, end), p->spmv);
}

void rap_run_spmv(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_fused_spmv spmv)
{
    spmv.x = rap_with_ghosts(&a->columns, x);
    spmv.own_x = x.values;
    spmv.width = x.width;
    overlap_halo(ctx, a, x, spmv_rows, &(spmv_job){ctx, a, spmv});
}

rap_scalars rap_dot_after_spmv(rap_context *ctx, const rap_dist_matrix *a, rap_fused_spmv spmv,
                               rap_vec partner)
{
    if (!rap_sell_can_run(&a->sell, spmv))
        return rap_dot_each(ctx, partner, rap_vec_at(partner, spmv.result));
    if (partner.width)
        return rap_sums_of_columns(ctx, rap_dots_of_spmv(ctx, &a->sell, a->csr, partner.width),
                                   partner);
    return (rap_scalars){{rap_scalar_of_ranks(ctx, rap_dot_of_spmv(ctx, &a->sell, a->csr))}};
}

rap_scalars rap_run_spmv_with_dot(rap_context *ctx, const rap_dist_matrix *a, rap_vec x,
                                  rap_fused_spmv spmv, rap_vec partner)
{
    spmv.partner = partner.values;
    rap_run_spmv(ctx, a, x, spmv);
    return rap_dot_after_spmv(ctx, a, spmv, partner);
}

void rap_apply_matrix(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_vec to)
{
    rap_run_spmv(ctx, a, x, rap_product_spmv(to, false));
}

void rap_residual(rap_context *ctx, const rap_dist_matrix *a, rap_vec x, rap_vec b, rap_vec r)
{
    rap_run_spmv(ctx, a, x, rap_residual_spmv(b, r, false));
}

/* y = alpha * A * x + beta * y */
typedef struct product {
    rap_context *ctx;
    rap_local_csr a;
    rap_scalar alpha, beta;
    const void *x;
    void *y;
} product;

static void multiply_rows(const void *job, int64_t begin, int64_t end)
{
    const product *p = job;
    rap_core_values(p->ctx, p->a)
        ->spmv(&p->ctx->queue, rap_row_window(p->a, begin, end), p->alpha, p->x, p->beta, p->y,
               p->y);
}

/* The caller's x has no room for ghosts, so a rank that has some works on a copy. */
static rap_status spmv(rap_arena *scratch, const rap_matrix *matrix, const void *alpha,
                       const rap_vector *x, const void *beta, rap_vector *y)
{
    rap_context *ctx = matrix->ctx;
    const rap_dist_matrix a = rap_dist_of(matrix);
    const rap_value_type type = a.csr.value_type;
    rap_scalar scalars[2];
    RAP_TRY(rap_check_distributed(ctx, "A", matrix));
    RAP_TRY(rap_read_scalar(ctx, "alpha", alpha, type, RAP_MEMORY_HOST, &scalars[0]));
    RAP_TRY(rap_read_scalar(ctx, "beta", beta, type, RAP_MEMORY_HOST, &scalars[1]));
    RAP_TRY(rap_check_vector(ctx, "x", x, a.columns.own.count, type));
    RAP_TRY(rap_check_vector(ctx, "y", y, a.rows.count, type));
    RAP_TRY(rap_check_distinct("y", y, "x", x));
    const rap_footprint footprint = rap_matrix_footprint("A", matrix);
    RAP_TRY(rap_check_outside(ctx, rap_dense_region("y", y), &footprint, 1));
    rap_log(ctx, RAP_LOG_TRACE, "rap_spmv(a=%" PRId64 "x%" PRId64 ", alpha=%g%+gi, beta=%g%+gi)",
            a.rows.total, a.columns.own.total, scalars[0].re, scalars[0].im, scalars[1].re,
            scalars[1].im);
    const rap_vec shape = rap_column_shape(&a);
    const rap_vec spare = rap_ghost_count(&a.columns) > 0 ? rap_new_vec(scratch, shape) : shape;
    RAP_TRY(scratch->status);
    const rap_vec input = rap_with_room(ctx, rap_vec_at(shape, rap_dense_fetch(x).values), spare);
    RAP_TRY(rap_trust(ctx, RAP_SUCCESS));
    void *result = rap_dense_output(y, scalars[1]).values;
    (void)rap_matrix_fetch(matrix);
    const product job = {ctx,   a.csr, scalars[0], scalars[1], rap_with_ghosts(&a.columns, input),
                         result};
    overlap_halo(ctx, &a, input, multiply_rows, &job);
    rap_dense_publish(y);
    return RAP_SUCCESS;
}

rap_status rap_spmv(const rap_matrix *a, const void *alpha, const rap_vector *x, const void *beta,
                    rap_vector *y)
{
    if (!a)
        return RAP_ERROR_NULL_HANDLE;
    rap_arena scratch = {.ctx = a->ctx};
    const rap_status status = spmv(&scratch, a, alpha, x, beta, y);
    rap_release_all(&scratch);
    return rap_conclude(a->ctx, status);
}
