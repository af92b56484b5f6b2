/* The tests' own sparse matrix: zero-based CSR in the widest types. */
#ifndef RAP_TEST_HOST_MATRIX_H
#define RAP_TEST_HOST_MATRIX_H

#include "support/types.h"

typedef struct host_matrix {
    int64_t rows;
    int64_t cols;
    int64_t nnz;
    int64_t *offsets;
    int64_t *columns;
    number *values;
} host_matrix;

/* A matrix without rows, and with room for so many. Fill it with add_entry and end_row. */
host_matrix start_matrix(int64_t most_rows, int64_t cols, int64_t most_entries);
void add_entry(host_matrix *a, int64_t column, number value);
void end_row(host_matrix *a);

host_matrix empty_matrix(int64_t rows, int64_t cols);
host_matrix identity_matrix(int64_t rows);

int64_t longest_row(host_matrix a);

/* The same pattern arrays, with values of its own. */
host_matrix scaled_matrix(host_matrix a, number factor);

/* The same shape and nnz, with one entry in another column. */
host_matrix with_moved_entry(host_matrix a, int64_t entry);

/* Each value may differ by `tolerance` times the largest expected one. NaN matches NaN. */
void assert_values_near(const number *found, const number *expected, int64_t count,
                        double tolerance);
void assert_same_pattern(host_matrix found, host_matrix expected);
void assert_matrix_near(host_matrix found, host_matrix expected, double tolerance);
void assert_same_bits(const number *found, const number *expected, int64_t count);

#endif
