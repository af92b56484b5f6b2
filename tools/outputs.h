/* The command's outputs. Writing is collective, and each rank gives its own rows. */
#ifndef RAP_TOOLS_OUTPUTS_H
#define RAP_TOOLS_OUTPUTS_H

#include "session.h"

#include <limits.h>

bool is_standard_output(const char *name);

/* Refuses outputs that plainly cannot be written, before the work is done, and chooses where the
 * report goes. */
rap_status check_outputs(session *s);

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
