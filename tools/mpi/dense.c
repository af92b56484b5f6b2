/* Dense matrices between the leader and all ranks, a column at a time. */
#include "pieces.h"

#include <stdlib.h>

/* Packed and column-major, on the host. */
typedef struct dense_move {
    rap_array whole, piece;
} dense_move;

static rap_status allocate_values(session *s, rap_value_type type, int64_t rows, int64_t cols,
                                  rap_array *array)
{
    *array =
        (rap_array){.struct_size = sizeof *array, .rows = rows, .cols = cols, .value_type = type};
    return allocate_array(s, rows * cols, rap_value_size(type), &array->values);
}

static rap_status copy_to_host(session *s, const rap_dense *dense, rap_array *array)
{
    rap_array own = {.struct_size = sizeof own};
    TRY(rap_dense_get_array(dense, &own));
    TRY(allocate_values(s, own.value_type, own.rows, own.cols, array));
    return rap_dense_get_values(dense, array->values, RAP_MEMORY_HOST);
}

/* NULL for the whole on other ranks than the leader. */
static void *column_of(const rap_array *array, int64_t column)
{
    const size_t start = (size_t)(column * array->rows) * rap_value_size(array->value_type);
    return array->values ? (char *)array->values + start : NULL;
}

static rap_status deal_columns(session *s, dense_move *move, int64_t own_rows, rap_dense **dense)
{
    if (is_leader(s))
        TRY(copy_to_host(s, *dense, &move->whole));
    enum { COLS, TYPE, FACTS };
    int64_t facts[FACTS] = {move->whole.cols, move->whole.value_type};
    rap_dense_destroy(*dense);
    *dense = NULL;
    TRY(greatest_over_ranks(s, facts, FACTS));
    const rap_value_type type = (rap_value_type)facts[TYPE];
    TRY(allocate_values(s, type, own_rows, facts[COLS], &move->piece));
    for (int64_t j = 0; j < facts[COLS]; j++)
        TRY(deal_pieces(s, column_of(&move->whole, j), column_of(&move->piece, j), own_rows,
                        rap_value_size(type)));
    return rap_dense_copy(s->ctx, &move->piece, dense);
}

rap_status scatter_dense(session *s, int64_t own_rows, rap_dense **dense)
{
    if (s->ranks == 1)
        return RAP_SUCCESS;
    dense_move move = {0};
    const rap_status status = deal_columns(s, &move, own_rows, dense);
    free(move.whole.values);
    free(move.piece.values);
    return status;
}

static rap_status join_columns(session *s, dense_move *move, const rap_dense *dense)
{
    const rap_array *piece = &move->piece;
    TRY(copy_to_host(s, dense, &move->piece));
    int64_t rows = piece->rows;
    TRY(sum_over_ranks(s, &rows, 1));
    if (is_leader(s))
        TRY(allocate_values(s, piece->value_type, rows, piece->cols, &move->whole));
    for (int64_t j = 0; j < piece->cols; j++)
        TRY(join_pieces(s, column_of(&move->whole, j), column_of(piece, j), piece->rows,
                        rap_value_size(piece->value_type)));
    return RAP_SUCCESS;
}

static rap_status write_whole(session *s, const rap_array *array, const char *path)
{
    rap_dense *whole = NULL;
    TRY(rap_dense_wrap(s->ctx, array, &whole));
    const rap_status status = rap_dense_write(whole, path);
    rap_dense_destroy(whole);
    return status;
}

rap_status gather_and_write_dense(session *s, const rap_dense *dense, const char *path)
{
    dense_move move = {0};
    rap_status status = join_columns(s, &move, dense);
    if (status == RAP_SUCCESS && is_leader(s))
        status = write_whole(s, &move.whole, path);
    free(move.whole.values);
    free(move.piece.values);
    return status;
}
