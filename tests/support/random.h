/* Seeded random test data. */
#ifndef RAP_TEST_RANDOM_H
#define RAP_TEST_RANDOM_H

#include "support/objects.h"

typedef struct generator {
    uint64_t state; /* any seed */
    rap_value_type type;
    /* Default: integers from -3 to 3, whose sums are exact in any order and often cancel. With
     * this, full mantissas, so that the order of a sum shows in its bits. */
    bool inexact;
} generator;

typedef enum row_order {
    ROWS_SORTED,   /* increasing columns */
    ROWS_SHUFFLED, /* distinct columns */
    ROWS_REPEATING,
    ROW_ORDERS
} row_order;

/* From 0 to limit - 1. */
int64_t random_below(generator *random, int64_t limit);
number random_number(generator *random);
number *random_numbers(generator *random, int64_t count);

rap_op random_op(generator *random);
row_order random_order(generator *random);
placement random_placement(generator *random);
matrix_form random_form(generator *random, test_type type);

/* Appends a row. Unless columns may repeat, `length` is at most a->cols. */
void add_random_row(generator *random, host_matrix *a, int64_t length, row_order order);

/* Rows of 0 to `longest` entries. */
host_matrix random_matrix(generator *random, int64_t rows, int64_t cols, int64_t longest,
                          row_order order);
/* A matrix whose op is rows x cols. */
host_matrix random_operand(generator *random, rap_op op, int64_t rows, int64_t cols,
                           int64_t longest);
host_matrix with_random_values(generator *random, host_matrix a);

#endif
