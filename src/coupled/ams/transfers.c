#include "coupled/ams/transfers.h"

#include "core/dense.h"
#include "parallel/nodes.h"
#include "parallel/transpose.h"

#include <math.h>

static rap_status check_matrix(const char *name, const rap_matrix *given, const rap_matrix *a)
{
    rap_context *ctx = a->ctx;
    RAP_TRY(rap_check_distributed(ctx, name, given));
    RAP_TRY(rap_check_types(ctx, name, given->csr, a->csr));
    const rap_partition rows = rap_dist_of(given).rows;
    if (rows.total == rap_dist_of(a).rows.total)
        return rap_check_conform(ctx, "edges", rows, "rows of A", rap_dist_of(a).rows);
    return RAP_FAIL(ctx, RAP_ERROR_SHAPE_MISMATCH,
                    "%s has %" PRId64 " rows, but the matrix has %" PRId64, name, rows.total,
                    rap_dist_of(a).rows.total);
}

static rap_status check_vertices(rap_context *ctx, const rap_dense *vertices)
{
    RAP_TRY(rap_check_handle(ctx, "vertex_coordinates", vertices));
    return rap_check_coordinates(ctx, &vertices->array);
}

static rap_status check_operands(const rap_matrix *a, const rap_amg_options *o)
{
    rap_context *ctx = a->ctx;
    const int64_t count = o->edge_interpolation_count;
    if (o->near_nullspace || o->row_kinds)
        return RAP_FAIL(ctx, RAP_ERROR_UNSUPPORTED, "ams uses no %s",
                        o->row_kinds ? "row_kinds" : "near-nullspace");
    if (!o->gradient || !o->vertex_coordinates == (count == 0))
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "ams needs the gradient, and either the coordinates of its vertices or an "
                        "edge interpolation for each direction");
    RAP_TRY(check_matrix("the gradient", o->gradient, a));
    if (o->vertex_coordinates)
        return check_vertices(ctx, o->vertex_coordinates);
    RAP_TRY(rap_check_range(ctx, "edge_interpolation_count", count, 2, RAP_MOST_DIMENSIONS));
    RAP_TRY(rap_check_pointer(ctx, "edge_interpolations", o->edge_interpolations));
    for (int64_t k = 0; k < count; k++)
        RAP_TRY(check_matrix("an edge interpolation", o->edge_interpolations[k], a));
    return rap_check_same(ctx, "edge_interpolation_count", (uint64_t)count);
}

static rap_status add_transfer(rap_arena *arena, rap_part name, const rap_dist_matrix *p,
                               rap_edge_transfers *transfers)
{
    rap_transposition transposition;
    if (name != RAP_PART_GRADIENT && rap_count_of_ranks(arena->ctx, p->csr.nnz) == 0)
        return RAP_SUCCESS;
    RAP_TRY(rap_plan_transposition(arena, p, 0, &transposition));
    rap_adjoint_values(arena->ctx, &transposition, p->csr);
    rap_fix_transposition(arena, &transposition);
    transfers->items[transfers->count++] = (rap_edge_transfer){name, *p, transposition.result};
    return RAP_SUCCESS;
}

static rap_status add_given(rap_arena *arena, rap_part name, const rap_matrix *matrix,
                            rap_edge_transfers *transfers)
{
    rap_dist_matrix given = rap_fetch_dist(matrix);
    rap_dist_matrix p;
    given.csr.nodes = (rap_node_shape){0};
    RAP_TRY(rap_copy_dist(arena, &given, &p));
    return add_transfer(arena, name, &p, transfers);
}

/* The caller's own rows, row by row and in double precision, in the back end's memory. */
static rap_status upload_coordinates(rap_arena *scratch, const rap_dense *vertices, void **own)
{
    rap_array points = vertices->array;
    const int64_t count = points.rows * points.cols;
    points.values = rap_allocate_host(scratch, count, rap_value_size(points.value_type));
    double *wide = rap_allocate_host(scratch, count, sizeof *wide);
    *own = rap_allocate(scratch, count, sizeof *wide);
    RAP_TRY(scratch->status);
    RAP_TRY(rap_dense_get_values(vertices, points.values, RAP_MEMORY_HOST));
    for (int64_t k = 0; k < count; k++) {
        wide[k] = rap_coordinate(&points, k / points.cols, k % points.cols);
        if (!isfinite(wide[k]))
            return RAP_FAIL(scratch->ctx, RAP_ERROR_NOT_FINITE,
                            "the coordinates hold NaN or infinity");
    }
    rap_upload(scratch->ctx, *own, wide, (size_t)count * sizeof *wide);
    return RAP_SUCCESS;
}

/* For each local column of the gradient. */
static rap_status find_coordinates(rap_arena *scratch, const rap_dense *vertices,
                                   const rap_index_map *columns, void **coordinates)
{
    const size_t bytes = (size_t)vertices->array.cols * sizeof(double);
    rap_partition theirs;
    RAP_TRY(rap_make_partition(scratch, vertices->array.rows, &theirs));
    if (theirs.total != columns->own.total)
        return RAP_FAIL(scratch->ctx, RAP_ERROR_SHAPE_MISMATCH,
                        "there are coordinates of %" PRId64
                        " vertices, but the gradient has %" PRId64 " columns",
                        theirs.total, columns->own.total);
    RAP_TRY(upload_coordinates(scratch, vertices, coordinates));
    RAP_TRY(rap_repartition(scratch, theirs, columns->own, bytes, *coordinates, coordinates));
    return rap_exchange_wide_halo(scratch, columns, bytes, *coordinates, coordinates);
}

static rap_status add_direction(rap_arena *arena, rap_edge_job job, rap_edge_transfers *transfers)
{
    rap_context *ctx = arena->ctx;
    const rap_ams_value_kernels *kernels = rap_ams_values(ctx, job.gradient);
    rap_dist_matrix p = transfers->items->p;
    job.to = rap_csr_like(p.csr, p.csr.rows, p.csr.cols);
    job.to.sorted = p.csr.sorted;
    job.to.may_repeat = p.csr.may_repeat;
    RAP_TRY(rap_allocate_offsets(arena, &job.to));
    kernels->interpolate_edges(&ctx->queue, job, rap_clear_cells(ctx));
    const int64_t row = rap_reported_row(ctx, p.rows);
    if (row >= 0)
        return RAP_FAIL(ctx, RAP_ERROR_INVALID_ARGUMENT,
                        "row %" PRId64
                        " (counting from 0) of the gradient has more than two vertices; "
                        "elements of higher order need edge interpolations, and not coordinates",
                        row);
    RAP_TRY(rap_complete_offsets(arena, "an edge interpolation", &job.to));
    kernels->interpolate_edges(&ctx->queue, job, ctx->cells);
    p.csr = job.to;
    RAP_TRY(rap_finalize_in_place(arena, p.columns.own, &p));
    return add_transfer(arena, (rap_part)(RAP_PART_VECTOR_X + job.direction), &p, transfers);
}

static rap_status add_directions(rap_arena *arena, rap_arena *scratch, const rap_dense *vertices,
                                 rap_edge_transfers *transfers)
{
    const rap_dist_matrix *gradient = &transfers->items->p;
    void *coordinates = NULL;
    RAP_TRY(find_coordinates(scratch, vertices, &gradient->columns, &coordinates));
    rap_edge_job job = {.gradient = gradient->csr,
                        .coordinates = coordinates,
                        .dimensions = (int)vertices->array.cols};
    for (; job.direction < job.dimensions; job.direction++)
        RAP_TRY(add_direction(arena, job, transfers));
    return RAP_SUCCESS;
}

rap_status rap_make_edge_transfers(rap_arena *arena, const rap_matrix *a,
                                   const rap_amg_options *options, rap_edge_transfers *transfers)
{
    RAP_TRY(check_operands(a, options));
    RAP_TRY(add_given(arena, RAP_PART_GRADIENT, options->gradient, transfers));
    for (int k = 0; k < options->edge_interpolation_count; k++)
        RAP_TRY(add_given(arena, (rap_part)(RAP_PART_VECTOR_X + k), options->edge_interpolations[k],
                          transfers));
    if (!options->vertex_coordinates)
        return RAP_SUCCESS;
    rap_arena scratch = {.ctx = arena->ctx};
    const rap_status status =
        add_directions(arena, &scratch, options->vertex_coordinates, transfers);
    rap_release_all(&scratch);
    return status;
}
