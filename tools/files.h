/* The command's inputs and outputs. All inputs are opened before any is loaded, since one complex
 * file makes the whole run complex. Loading and writing are collective, and a rank gets or gives
 * its own rows. */
#ifndef RAP_TOOLS_FILES_H
#define RAP_TOOLS_FILES_H

#include "session.h"

#include <limits.h>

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
rap_status share_value_type(session *s);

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

rap_status open_and_load(session *s, const char *name, input *source, rap_matrix **matrix);
rap_status load_coordinates_of(session *s, const char *spec, rap_dense **coordinates);

bool is_standard_input(const char *name);
bool is_standard_output(const char *name);

/* Refuses outputs that plainly cannot be written, before the work is done, and chooses where the
 * report goes. */
rap_status check_outputs(session *s);

/* Refuses outputs that would overwrite an input or each other. It follows check_outputs. */
rap_status refuse_overwrites(session *s);

typedef struct path_text {
    char text[PATH_MAX + NAME_MAX];
} path_text;

/* A file of --write-levels. `letter` is A or P. */
path_text level_path(const char *folder, char letter, int32_t level);

/* The format of -o. */
rap_format output_format(const session *s);

/* Writes -o and reports its size. `vector`, which may be NULL, goes along in CSR text. */
rap_status write_result(session *s, const rap_matrix *matrix, const rap_vector *vector);

/* Does nothing if `name` is NULL. */
rap_status write_dense(session *s, const rap_dense *dense, const char *name);

#endif
