/* The kernels that the coupled methods share. Labels and lists of rows have the column type. */
#ifndef RAP_COUPLED_KERNELS_H
#define RAP_COUPLED_KERNELS_H

#include "backend/backend.h"

/* A field among the local columns of A, of which the rank owns `own` from `lower` on. */
typedef struct rap_field_numbering {
    const void *members_before; /* for each column and the end, in the offset type */
    int64_t columns, lower, own;
    void *of_columns, *of_rows, *rows; /* see rap_field */
} rap_field_numbering;

/* Each of the `count` rows of `to` gets the row of `from` that its source names, or zeros for -1.
 */
typedef struct rap_row_copy {
    int64_t count;
    int width;
    const void *sources, *from;
    void *to;
} rap_row_copy;

typedef struct rap_coupled_value_kernels {
    /* Each row's sum of sizes. Reports a row that is not finite; see rap_reported_row. */
    void (*measure_rows)(rap_queue *queue, rap_local_csr a, void *sizes, uint64_t *cell);
    /* 1 for each mark that is wanted, and else 0, in the offset type. */
    void (*count_marks)(rap_queue *queue, int64_t n, const uint8_t *marks, uint8_t wanted,
                        void *counts);
    void (*number_field)(rap_queue *queue, rap_field_numbering job);
    void (*copy_rows)(rap_queue *queue, rap_row_copy job);
    /* See isolation.h. `keeps` has ghosts, and row 0 has its diagonal in `first_column`. */
    void (*isolate_rows)(rap_queue *queue, rap_local_csr a, int64_t first_column, const void *keeps,
                         const void *shifts);
} rap_coupled_value_kernels;

extern const rap_coupled_value_kernels
    *const rap_coupled_value_tables[2][RAP_VALUE_TYPES][RAP_INDEX_TYPES];

#endif
