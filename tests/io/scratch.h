/* Files for one test. Whatever these functions return is kept, like the harness's objects. */
#ifndef RAP_TEST_IO_SCRATCH_H
#define RAP_TEST_IO_SCRATCH_H

#include "support/objects.h"

#define COORDINATE "%%MatrixMarket matrix coordinate real general\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"

__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);

/* A path in the test's own folder, which is removed when the test ends. */
const char *scratch_path(const char *name);
int scratch_file_count(void);

/* Each returns the file's path. A name that ends in .gz is compressed. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, const void *bytes, size_t count);

/* The bytes as they are, with a zero after them. `count` may be NULL. */
char *file_contents(const char *path, size_t *count);

void assert_contains(const char *text, const char *part);

/* The first complex double type of this build. Prints a skip and returns false if there is none. */
bool find_complex_type(test_type *type);

rap_file_options file_options(test_type type);
rap_matrix *must_read(rap_context *ctx, const char *path, test_type type);
rap_dense *must_read_dense(rap_context *ctx, const char *path, rap_value_type type);
rap_matrix *must_generate(rap_context *ctx, const char *spec, test_type type);

/* `expected` lists all rows * cols values, row by row. */
void assert_entries(host_matrix a, int64_t rows, int64_t cols, const number *expected);
void assert_sorted(host_matrix a);
void assert_identical(host_matrix found, host_matrix expected);

#endif
