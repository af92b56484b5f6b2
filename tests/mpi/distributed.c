#include "mpi/distributed.h"

enum { PERIOD = 8 };

static const int WEIGHTS[DEALINGS][PERIOD] = {[UNEVEN] = {3, 1, 7, 2, 5, 1, 4, 2},
                                              [WITH_EMPTY_RANKS] = {0, 5, 2, 0, 0, 3, 1, 0},
                                              [WITH_SLIVERS] = {2, 0, 3, 0, 1, 0, 2, 0}};

static int64_t weight_before(int rank, dealing how)
{
    int64_t sum = 0;
    for (int earlier = 0; earlier < rank; earlier++)
        sum += WEIGHTS[how][earlier % PERIOD];
    return sum;
}

static int64_t first_node(int64_t nodes, int rank, dealing how)
{
    const int64_t least = how == WITH_SLIVERS && nodes >= team_size();
    const int64_t total = weight_before(team_size(), how);
    if (total == 0) /* a team of one, which cannot be empty */
        return rank * nodes;
    return least * rank + (nodes - least * team_size()) * weight_before(rank, how) / total;
}

range own_range(int64_t total, int block_size, dealing how)
{
    const int64_t first = first_node(total / block_size, team_rank(), how);
    const int64_t end = first_node(total / block_size, team_rank() + 1, how);
    return (range){first * block_size, (end - first) * block_size};
}

host_matrix rows_of(host_matrix a, range rows)
{
    const int64_t start = a.offsets[rows.first];
    return (host_matrix){.rows = rows.count,
                         .cols = a.cols,
                         .nnz = a.offsets[rows.first + rows.count] - start,
                         .offsets = unpack_indices(a.offsets + rows.first, rows.count + 1,
                                                   sizeof *a.offsets, (int)-start),
                         .columns = a.columns + start,
                         .values = a.values + start};
}

dist_form plain_form(dealing how)
{
    return (dist_form){.local = {.type = DOUBLE_32}, .dealing = how};
}

rap_rows new_rows(host_matrix mine, int64_t cols, dist_form form)
{
    rap_csr csr = new_csr(mine, form.local);
    if (form.wide_columns) {
        form.local.type.index = RAP_INDEX_64;
        csr.columns = new_csr(mine, form.local).columns;
    }
    return (rap_rows){.struct_size = sizeof(rap_rows),
                      .rows = csr.rows,
                      .cols = cols > 0 ? cols : RAP_NONE,
                      .nnz = csr.nnz,
                      .row_offsets = csr.row_offsets,
                      .columns = csr.columns,
                      .values = csr.values,
                      .value_type = csr.value_type,
                      .index_type = csr.index_type,
                      .memory = csr.memory,
                      .base = csr.base,
                      .wide_columns = form.wide_columns};
}

rap_matrix *import_rows(rap_context *ctx, rap_rows rows, placement place)
{
    rap_matrix *matrix = NULL;
    ASSERT_OK(ctx, is_borrowed(place) ? rap_matrix_wrap_rows(ctx, &rows, &matrix)
                                      : rap_matrix_copy_rows(ctx, &rows, &matrix));
    return keep_matrix(matrix);
}

rap_matrix *new_dist_matrix(rap_context *ctx, host_matrix a, dist_form form)
{
    const host_matrix mine = rows_of(a, own_range(a.rows, 1, form.dealing));
    const int64_t cols = own_range(a.cols, 1, form.dealing).count;
    return import_rows(ctx, new_rows(mine, cols, form), form.local.place);
}

rap_rows_report rows_report(const rap_matrix *matrix)
{
    rap_rows_report report = {.struct_size = sizeof report};
    ASSERT_OK(NULL, rap_matrix_get_rows_report(matrix, &report));
    return report;
}

host_matrix export_rows(const rap_matrix *matrix)
{
    const rap_rows_report report = rows_report(matrix);
    const rap_csr csr = csr_of(matrix);
    const size_t offset_size = rap_offset_size(csr.index_type);
    const rap_rows rows = {.struct_size = sizeof rows,
                           .rows = report.rows,
                           .nnz = report.nnz,
                           .row_offsets = new_array(report.rows + 1, offset_size),
                           .columns = new_array(report.nnz, sizeof(int64_t)),
                           .values = new_array(report.nnz, rap_value_size(csr.value_type)),
                           .value_type = csr.value_type,
                           .index_type = csr.index_type,
                           .wide_columns = 1};
    ASSERT_OK(NULL, rap_matrix_export_rows(matrix, &rows));
    return (host_matrix){.rows = rows.rows,
                         .cols = report.global_cols,
                         .nnz = rows.nnz,
                         .offsets = unpack_indices(rows.row_offsets, rows.rows + 1, offset_size, 0),
                         .columns = rows.columns,
                         .values = unpack_values(rows.values, rows.nnz, rows.value_type)};
}

host_matrix expected_rows(const rap_matrix *matrix, host_matrix whole)
{
    const rap_rows_report report = rows_report(matrix);
    ck_assert_int_eq(report.global_rows, whole.rows);
    ck_assert_int_eq(report.global_cols, whole.cols);
    const int64_t rows_before = sum_before_rank(report.rows);
    const int64_t cols_before = sum_before_rank(report.cols);
    ck_assert_int_eq(report.first_row, rows_before);
    ck_assert_int_eq(report.first_col, cols_before);
    if (is_last_rank()) {
        ck_assert_int_eq(rows_before + report.rows, whole.rows);
        ck_assert_int_eq(cols_before + report.cols, whole.cols);
    }
    return rows_of(whole, (range){report.first_row, report.rows});
}

void assert_same_rows(const rap_matrix *matrix, host_matrix whole)
{
    const host_matrix expected = expected_rows(matrix, whole);
    const host_matrix found = export_rows(matrix);
    assert_same_pattern(found, expected);
    assert_same_bits(found.values, expected.values, expected.nnz);
}

/* Row lengths and columns travel as values, which hold them exactly. */
host_matrix gather_matrix(const rap_matrix *matrix)
{
    const host_matrix mine = export_rows(matrix);
    number *lengths = new_array(mine.rows, sizeof *lengths);
    number *columns = new_array(mine.nnz, sizeof *columns);
    for (int64_t i = 0; i < mine.rows; i++)
        lengths[i] = (double)(mine.offsets[i + 1] - mine.offsets[i]);
    for (int64_t k = 0; k < mine.nnz; k++)
        columns[k] = (double)mine.columns[k];
    lengths = gather_values(lengths, mine.rows);
    columns = gather_values(columns, mine.nnz);
    const number *values = gather_values(mine.values, mine.nnz);

    const int64_t rows = rows_report(matrix).global_rows;
    host_matrix whole = start_matrix(rows, mine.cols, sum_of_team(mine.nnz));
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t left = (int64_t)creal(lengths[i]); left > 0; left--)
            add_entry(&whole, (int64_t)creal(columns[whole.nnz]), values[whole.nnz]);
        end_row(&whole);
    }
    return whole;
}

number *gather_vector(const rap_vector *vector)
{
    return gather_values(read_dense(vector), array_of(vector).rows);
}
