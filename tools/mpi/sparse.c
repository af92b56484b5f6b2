/* Sparse matrices between the leader and all ranks. */
#include "pieces.h"

#include <stdlib.h>

/* Rows on the host, with global columns. They travel with their lengths in place of their offsets,
 * since a length is the same in the whole and in a piece. */
typedef struct sparse_move {
    rap_rows whole, piece;
} sparse_move;

static int64_t offset_at(const rap_rows *rows, int64_t i)
{
    return rows->index_type == RAP_INDEX_32 ? ((const int32_t *)rows->row_offsets)[i]
                                            : ((const int64_t *)rows->row_offsets)[i];
}

static void set_offset(const rap_rows *rows, int64_t i, int64_t value)
{
    if (rows->index_type == RAP_INDEX_32)
        ((int32_t *)rows->row_offsets)[i] = (int32_t)value;
    else
        ((int64_t *)rows->row_offsets)[i] = value;
}

static void offsets_to_lengths(const rap_rows *rows)
{
    for (int64_t i = 0; i < rows->rows; i++)
        set_offset(rows, i, offset_at(rows, i + 1) - offset_at(rows, i));
}

/* Returns the number of entries. */
static int64_t lengths_to_offsets(const rap_rows *rows)
{
    int64_t start = 0;
    for (int64_t i = 0; i < rows->rows; i++) {
        const int64_t length = offset_at(rows, i);
        set_offset(rows, i, start);
        start += length;
    }
    set_offset(rows, rows->rows, start);
    return start;
}

static rap_status allocate_offsets(session *s, int64_t count, rap_rows *rows)
{
    *rows = (rap_rows){.struct_size = sizeof *rows,
                       .rows = count,
                       .value_type = value_type(s),
                       .index_type = s->given.index_type};
    return allocate_array(s, count + 1, rap_offset_size(s->given.index_type), &rows->row_offsets);
}

static rap_status allocate_entries(session *s, int64_t nnz, rap_rows *rows)
{
    rows->nnz = nnz;
    TRY(allocate_array(s, nnz, rap_column_size(s->given.index_type), &rows->columns));
    return allocate_array(s, nnz, rap_value_size(rows->value_type), &rows->values);
}

static void free_rows(rap_rows *rows)
{
    free(rows->row_offsets);
    free(rows->columns);
    free(rows->values);
    *rows = (rap_rows){0};
}

static rap_status export_with_lengths(session *s, const rap_matrix *matrix, rap_rows_report *shape,
                                      rap_rows *rows)
{
    TRY(rap_matrix_get_rows_report(matrix, shape));
    TRY(allocate_offsets(s, shape->rows, rows));
    TRY(allocate_entries(s, shape->nnz, rows));
    TRY(rap_matrix_export_rows(matrix, rows));
    offsets_to_lengths(rows);
    return RAP_SUCCESS;
}

/* By the rule in <rapamg/problems.h>, so that files and generated problems can be mixed. */
static int64_t own_count(const session *s, int64_t count)
{
    const int64_t group = s->group_rows;
    const int64_t groups = count / group / s->ranks + (s->rank < count / group % s->ranks);
    return groups * group + (s->rank == s->ranks - 1 ? count % group : 0);
}

static rap_status deal_rows(session *s, sparse_move *move, rap_matrix **matrix)
{
    const rap_rows *whole = &move->whole;
    rap_rows *piece = &move->piece;
    rap_rows_report shape = {.struct_size = sizeof shape};
    if (is_leader(s))
        TRY(export_with_lengths(s, *matrix, &shape, &move->whole));
    rap_matrix_destroy(*matrix);
    *matrix = NULL;
    int64_t sizes[] = {shape.rows, shape.cols};
    TRY(greatest_over_ranks(s, sizes, COUNT(sizes)));
    TRY(allocate_offsets(s, own_count(s, sizes[0]), piece));
    const int64_t cols = own_count(s, sizes[1]);
    piece->cols = cols ? cols : RAP_NONE;
    TRY(deal_pieces(s, whole->row_offsets, piece->row_offsets, piece->rows,
                    rap_offset_size(s->given.index_type)));
    TRY(allocate_entries(s, lengths_to_offsets(piece), piece));
    TRY(deal_pieces(s, whole->columns, piece->columns, piece->nnz,
                    rap_column_size(s->given.index_type)));
    TRY(deal_pieces(s, whole->values, piece->values, piece->nnz, rap_value_size(value_type(s))));
    free_rows(&move->whole);
    return rap_matrix_copy_rows(s->ctx, piece, matrix);
}

rap_status scatter_matrix(session *s, rap_matrix **matrix)
{
    if (s->ranks == 1)
        return RAP_SUCCESS;
    sparse_move move = {0};
    const rap_status status = deal_rows(s, &move, matrix);
    free_rows(&move.whole);
    free_rows(&move.piece);
    return status;
}

static rap_status check_whole_fits(session *s, rap_rows_report shape, int64_t nnz, const char *path)
{
    const rap_index_type index = s->given.index_type;
    if (index != RAP_INDEX_64 && (shape.global_rows > INT32_MAX || shape.global_cols > INT32_MAX))
        return FAIL(s, RAP_ERROR_OVERFLOW, "%s is written by one rank, which needs --index 64",
                    path);
    if (index == RAP_INDEX_32 && nnz > INT32_MAX)
        return FAIL(s, RAP_ERROR_OVERFLOW, "%s is written by one rank, which needs --index mixed",
                    path);
    return RAP_SUCCESS;
}

static rap_status join_rows(session *s, sparse_move *move, const rap_matrix *matrix,
                            const char *path)
{
    rap_rows *whole = &move->whole;
    const rap_rows *piece = &move->piece;
    rap_rows_report shape = {.struct_size = sizeof shape};
    TRY(rap_matrix_get_rows_report(matrix, &shape));
    int64_t nnz = shape.nnz;
    TRY(sum_over_ranks(s, &nnz, 1));
    TRY(check_whole_fits(s, shape, nnz, path));
    TRY(export_with_lengths(s, matrix, &shape, &move->piece));
    if (is_leader(s)) {
        TRY(allocate_offsets(s, shape.global_rows, whole));
        TRY(allocate_entries(s, nnz, whole));
        whole->cols = shape.global_cols;
    }
    TRY(join_pieces(s, whole->row_offsets, piece->row_offsets, piece->rows,
                    rap_offset_size(s->given.index_type)));
    TRY(join_pieces(s, whole->columns, piece->columns, piece->nnz,
                    rap_column_size(s->given.index_type)));
    return join_pieces(s, whole->values, piece->values, piece->nnz, rap_value_size(value_type(s)));
}

static rap_status write_whole(session *s, const rap_rows *rows, const char *path)
{
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = rows->rows,
                         .cols = rows->cols,
                         .nnz = lengths_to_offsets(rows),
                         .row_offsets = rows->row_offsets,
                         .columns = rows->columns,
                         .values = rows->values,
                         .value_type = rows->value_type,
                         .index_type = rows->index_type};
    rap_matrix *whole = NULL;
    TRY(rap_matrix_wrap(s->ctx, &csr, &whole));
    const rap_status status = rap_matrix_write(whole, path);
    rap_matrix_destroy(whole);
    return status;
}

rap_status gather_and_write_matrix(session *s, const rap_matrix *matrix, const char *path)
{
    sparse_move move = {0};
    rap_status status = join_rows(s, &move, matrix, path);
    if (status == RAP_SUCCESS && is_leader(s))
        status = write_whole(s, &move.whole, path);
    free_rows(&move.whole);
    free_rows(&move.piece);
    return status;
}
