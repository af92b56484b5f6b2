/* Problems for the coupled methods, each with all that its method takes. */
#ifndef RAP_TEST_COUPLED_PROBLEM_H
#define RAP_TEST_COUPLED_PROBLEM_H

#include "support/hierarchy.h"

/* A matrix without rows, or NULL, is not given. */
typedef struct coupled_problem {
    host_matrix a;
    rap_amg_options options; /* with the row_kinds of all rows, but without handles */
    int node_rows;           /* that must stay on one rank */
    host_matrix schur_matrix;
    const number *pressure_weights;
    host_matrix gradient;
    int dimensions;
    const number *vertices; /* row by row */
    const host_matrix *interpolations;
    int mode_count;
    int64_t mode_rows;
    const number *modes; /* row by row */
} coupled_problem;

/* Collects entries in any order, and adds up repeated ones. A negative index is skipped. */
typedef struct entry_list {
    int64_t count, room;
    int64_t *rows, *columns;
    number *values;
} entry_list;

entry_list new_entry_list(int64_t room);
void put_entry(entry_list *list, int64_t row, int64_t column, number value);
host_matrix matrix_of_entries(entry_list list, int64_t rows, int64_t cols);

/* How a context gets the handles of a problem: whole, or a rank's rows of them. */
typedef struct operand_maker {
    rap_context *ctx;
    matrix_form form;
    int64_t first_row; /* of A's that the context has */
    /* `is_like_a`: the rows must be dealt as A's are. */
    rap_matrix *(*matrix)(const struct operand_maker *self, host_matrix a, bool is_like_a);
    rap_dense *(*dense)(const struct operand_maker *self, rap_array shape, const number *values,
                        bool is_like_a);
    const void *user;
} operand_maker;

operand_maker whole_operands(rap_context *ctx, matrix_form form);
rap_amg_options options_for(const operand_maker *maker, coupled_problem problem);

hierarchy new_coupled_hierarchy(rap_context *ctx, coupled_problem problem, matrix_form form);
/* In double precision, in a context of its own. */
hierarchy new_plain_coupled_hierarchy(coupled_problem problem);

/* The setup must fail like this. */
void assert_refused(coupled_problem problem, rap_status status, const char *cause);

/* Small problems that between them reach every method and every way of giving its operands. `time`
 * changes the values and keeps the pattern. */
enum { FIRST_WITH_OPERANDS = 5 }; /* those before it have only a matrix */
int coupled_count(void);
coupled_problem coupled_variety(int i, double time);

#endif
