/* Every rank holds a test's whole matrix, and hands the library its own rows of it. */
#ifndef RAP_TEST_MPI_DISTRIBUTED_H
#define RAP_TEST_MPI_DISTRIBUTED_H

#include "mpi/team.h"
#include "support/objects.h"

#include <rapamg/ranks.h>

/* A rank's consecutive rows or columns. */
typedef struct range {
    int64_t first, count;
} range;

/* How rows are dealt to the team. */
typedef enum dealing {
    UNEVEN,
    WITH_EMPTY_RANKS, /* the first, and in a large team two neighbours and the last */
    WITH_SLIVERS,     /* every other rank has a single node */
    DEALINGS
} dealing;

/* Keeps nodes of `block_size` rows together. */
range own_range(int64_t total, int block_size, dealing how);

/* With global columns. It points into the columns and values of `a`. */
host_matrix rows_of(host_matrix a, range rows);

typedef struct dist_form {
    matrix_form local;
    bool wide_columns;
    dealing dealing;
} dist_form;

/* Double, 32-bit, base 0, wrapped in place. */
dist_form plain_form(dealing how);

/* The rank's rows in guarded buffers. `cols` is the number of columns that it owns. */
rap_rows new_rows(host_matrix mine, int64_t cols, dist_form form);
rap_matrix *import_rows(rap_context *ctx, rap_rows rows, placement place);
/* Deals both the rows and the columns of the whole `a`. */
rap_matrix *new_dist_matrix(rap_context *ctx, host_matrix a, dist_form form);

rap_rows_report rows_report(const rap_matrix *matrix);
/* The rank's rows, with global columns. */
host_matrix export_rows(const rap_matrix *matrix);

/* The ranks' rows and columns must follow each other, and make up those of `whole`. Returns the
 * rows of `whole` that this rank should have. */
host_matrix expected_rows(const rap_matrix *matrix, host_matrix whole);
void assert_same_rows(const rap_matrix *matrix, host_matrix whole);

/* The whole matrix or vector, on every rank. */
host_matrix gather_matrix(const rap_matrix *matrix);
number *gather_vector(const rap_vector *vector);

#endif
