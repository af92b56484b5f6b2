#include "amg/coarse/gathered.h"

#include <float.h>
#include <math.h>

static void download_pattern(rap_context *ctx, rap_local_csr a, const rap_gathered *level)
{
    const size_t width = rap_column_size(a.index_type);
    void *columns = level->pattern.columns;
    rap_download(ctx, level->pattern.offsets, a.offsets, rap_offsets_bytes(a));
    rap_download(ctx, columns, a.columns, rap_columns_bytes(a));
    for (int64_t k = 0; k < a.nnz; k++)
        rap_set_integer(columns, k, width,
                        rap_global_index(&level->rows.columns, rap_get_integer(columns, k, width)));
}

static rap_status plan_vectors(rap_arena *arena, const rap_operator *op, int width,
                               rap_gathered *level)
{
    const rap_partition own = op->matrix.rows;
    RAP_TRY(rap_make_run_map(arena, own, 0, own.count > 0 ? own.total : 0, &level->map));
    level->whole = rap_row_shape(&op->matrix);
    level->whole.room_before = level->map.lower;
    level->whole.room_after = level->map.upper;
    level->whole.width = width;
    if (rap_ghost_count(&level->map) > 0)
        level->whole = rap_new_vec(arena, level->whole);
    if (width > 0)
        rap_allocate_buffers(arena, rap_row_bytes(level->whole), &level->map.halo);
    return arena->status;
}

rap_status rap_gather_pattern(rap_arena *arena, const rap_operator *op, int width,
                              rap_gathered *level)
{
    RAP_TRY(plan_vectors(arena, op, width, level));
    RAP_TRY(rap_extend(arena, &op->matrix, &level->map, &level->rows));
    const rap_local_csr a = rap_extended(&level->rows, op->matrix.csr);
    const int64_t in_vector = a.rows * rap_column_count(level->whole);
    level->pattern = a;
    level->pattern.offsets = rap_allocate_host(arena, (int64_t)rap_offsets_bytes(a), 1);
    level->pattern.columns = rap_allocate_host(arena, (int64_t)rap_columns_bytes(a), 1);
    level->staged = rap_allocate_host(arena, a.nnz > in_vector ? a.nnz : in_vector,
                                      rap_value_size(a.value_type));
    level->full_sizes = rap_allocate_host(arena, a.rows, sizeof(double));
    RAP_TRY(arena->status);
    download_pattern(arena->ctx, a, level);
    return RAP_SUCCESS;
}

void rap_gather_vector(rap_context *ctx, rap_vec own, const rap_gathered *level)
{
    rap_vec whole = level->whole;
    whole.width = own.width;
    own = rap_with_room(ctx, rap_vec_at(own, own.values), whole);
    rap_download(ctx, level->staged, rap_fill_ghosts(ctx, &level->map, own),
                 (size_t)level->pattern.rows * rap_row_bytes(own));
}

double complex rap_staged_value(const rap_gathered *level, int64_t k)
{
    const rap_value_type type = level->pattern.value_type;
    if (!rap_is_complex(type))
        return rap_get_real(level->staged, k, type);
    return rap_get_real(level->staged, 2 * k, type) +
           rap_get_real(level->staged, 2 * k + 1, type) * (double complex)I;
}

void rap_stage_value(const rap_gathered *level, int64_t k, double complex value)
{
    const rap_value_type type = level->pattern.value_type;
    rap_set_real(level->staged, rap_is_complex(type) ? 2 * k : k, type, creal(value));
    if (rap_is_complex(type))
        rap_set_real(level->staged, 2 * k + 1, type, cimag(value));
}

void rap_gather_values(const rap_operator *op, const rap_gathered *level)
{
    rap_context *ctx = op->ctx;
    rap_gather_vector(ctx, rap_own_values(op, op->diagonal.full_sizes), level);
    for (int64_t i = 0; i < level->pattern.rows; i++)
        level->full_sizes[i] = fmin(DBL_MAX, creal(rap_staged_value(level, i)));
    rap_gather_vector(ctx, rap_own_values(op, op->diagonal.inverse), level);
    for (int64_t i = 0; i < level->pattern.rows; i++)
        if (rap_staged_value(level, i) == 0)
            level->full_sizes[i] = 0;
    rap_download(ctx, level->staged, rap_refresh(ctx, &level->rows, op->matrix.csr).values,
                 rap_values_bytes(level->pattern));
}
