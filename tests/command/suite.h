/* Runs the command as a user does, from a shell. */
#ifndef RAP_TEST_COMMAND_SUITE_H
#define RAP_TEST_COMMAND_SUITE_H

#include "io/scratch.h"

enum { DONE, NOT_CONVERGED, BAD_INPUT, NO_RESOURCES };

typedef struct outcome {
    const char *out, *err;
} outcome;

/* Runs a line of shell in the scratch folder, where `rapamg` is the command on the back end under
 * test, and asserts its exit status. */
outcome run(int status, const char *line);

/* --precision and --index. */
const char *type_flags(test_type type);

/* These assert that `text` is one valid JSON object. A path is like "steps.1.kind"; the value comes
 * as JSON text, or NULL if there is none. */
const char *json_at(const char *text, const char *path);
double json_number(const char *text, const char *path);
void assert_json(const char *text, const char *path, const char *expected);

/* A generated problem, or a file in the scratch folder or with an absolute path. */
host_matrix matrix_named(const char *name, test_type type);
const number *vector_named(const char *name);

/* |b - A x| / |b| for the solution in x.mtx; `b` may be NULL for ones. */
double residual_of_x(host_matrix a, const number *b);

void add_solve_tests(Suite *suite);
void add_hard_input_tests(Suite *suite);
void add_coupled_tests(Suite *suite);
void add_real_matrix_tests(Suite *suite);
void add_product_tests(Suite *suite);
void add_refusal_tests(Suite *suite);
void add_overwrite_tests(Suite *suite);
void add_json_writing_tests(Suite *suite);

#endif
