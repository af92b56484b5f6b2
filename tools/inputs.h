/* The command's inputs. All are opened before any is loaded, since one complex file makes the
 * whole run complex. Loading is collective, and each rank gets its own rows. */
#ifndef RAP_TOOLS_INPUTS_H
#define RAP_TOOLS_INPUTS_H

#include "session.h"

/* Starts zeroed. Loading or closing one without a name does nothing. */
typedef struct input {
    const char *name;
    rap_file *file;             /* NULL for a generated problem, and except on the leader */
    rap_problem_report problem; /* zero for a file */
} input;

/* Of a matrix: on all ranks together, and on this one. */
typedef struct row_counts {
    int64_t all, own;
} row_counts;

static inline bool is_generated(const input *source)
{
    return source->problem.block_size > 0;
}

/* `name` may be NULL. */
rap_status open_sparse(session *s, const char *name, input *source);
rap_status open_dense(session *s, const char *name, input *source);
void close_input(input *source);

/* Opens and closes matrices that are loaded later, to find errors and complex values early. */
rap_status preview_matrices(session *s, name_list matrices);

/* Once all inputs are open, tells every rank whether one is complex. */
rap_status agree_on_value_type(session *s);

/* These close the input. `vector` is as in rap_file_read_matrix. */
rap_status load_sparse(session *s, input *source, rap_matrix **matrix, rap_vector **vector);
/* The exception: this is local, and gives the leader the whole and the others NULL. */
rap_status load_dense(input *source, rap_value_type type, rap_dense **dense);
/* One column or one row, with a value for each row. `what` names it in messages. */
rap_status load_vector(session *s, input *source, const char *what, row_counts rows,
                       rap_vector **vector);
/* One or more columns of that length. The caller destroys these, also after a failure. */
rap_status load_columns(session *s, input *source, const char *what, row_counts rows,
                        rap_dense **columns);
/* For what the library takes in any partition: the leader has all rows, and the others none. */
rap_status load_on_leader(session *s, input *source, rap_value_type type, rap_dense **dense);

rap_status open_and_load(session *s, const char *name, input *source, rap_matrix **matrix);
rap_status load_coordinates_of(session *s, const char *spec, rap_dense **coordinates);

bool is_standard_input(const char *name);

#endif
