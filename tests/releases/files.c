/* files write   writes known values in every format and value type, into the current folder
 * files read    fails unless those files read back to the same bits
 *
 * A release's library does the first and today's the second, so this uses only the oldest API. */
#include <rapamg/rapamg.h>

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The sparse matrix has an empty row and an empty last column. The dense one is ROWS x 2. */
enum { ROWS = 3, COLS = 5, NNZ = 6, NAME_BYTES = 64 };
static int32_t offsets[ROWS + 1] = {0, 4, 4, NNZ};
static int32_t columns[NNZ] = {0, 1, 2, 3, 0, 2};

/* Real types take the first half, and complex types all. */
static double doubles[2 * NNZ] = {1.0 / 3, -0.0, DBL_MAX, DBL_TRUE_MIN,    -HUGE_VAL, -1e22,
                                  0,       0.1,  DBL_MIN, 1 + DBL_EPSILON, 7,         -2.5e-300};
static float floats[2 * NNZ] = {1.0F / 3, -0.0F, FLT_MAX, FLT_TRUE_MIN,    -HUGE_VALF, -1e22F,
                                0,        0.1F,  FLT_MIN, 1 + FLT_EPSILON, 7,          -2.5e-30F};

typedef struct sample {
    const char *name;
    void *values;
    size_t value_bytes;
    rap_value_type type;
    bool is_real;
} sample;

static const sample samples[] = {
    {"double", doubles, sizeof(double), RAP_VALUE_DOUBLE, true},
    {"float", floats, sizeof(float), RAP_VALUE_FLOAT, true},
    {"complex-double", doubles, 2 * sizeof(double), RAP_VALUE_COMPLEX_DOUBLE, false},
    {"complex-float", floats, 2 * sizeof(float), RAP_VALUE_COMPLEX_FLOAT, false}};

/* One sample's files, plain or compressed. */
typedef struct file_set {
    rap_context *ctx;
    const sample *sample;
    char sparse[NAME_BYTES], dense[NAME_BYTES], csr_text[NAME_BYTES];
} file_set;

static void require(bool condition, const char *path, const char *complaint)
{
    if (!condition) {
        (void)fprintf(stderr, "%s: %s\n", path, complaint);
        exit(EXIT_FAILURE);
    }
}

static void check(const file_set *set, const char *path, rap_status status)
{
    require(status == RAP_SUCCESS, path, rap_context_message(set->ctx));
}

static void write_set(const file_set *set)
{
    const sample *s = set->sample;
    const rap_csr csr = {.struct_size = sizeof csr,
                         .rows = ROWS,
                         .cols = COLS,
                         .nnz = NNZ,
                         .row_offsets = offsets,
                         .columns = columns,
                         .values = s->values,
                         .value_type = s->type};
    const rap_array array = {.struct_size = sizeof array,
                             .rows = ROWS,
                             .cols = NNZ / ROWS,
                             .values = s->values,
                             .value_type = s->type};
    rap_matrix *matrix = NULL;
    rap_dense *dense = NULL;
    rap_vector *vector = NULL;
    check(set, set->sparse, rap_matrix_wrap(set->ctx, &csr, &matrix));
    check(set, set->sparse, rap_matrix_write(matrix, set->sparse));
    check(set, set->dense, rap_dense_wrap(set->ctx, &array, &dense));
    check(set, set->dense, rap_dense_write(dense, set->dense));
    if (s->is_real) {
        check(set, set->csr_text,
              rap_vector_wrap(set->ctx, s->type, COLS, s->values, RAP_MEMORY_HOST, &vector));
        check(set, set->csr_text, rap_matrix_write_csr_text(matrix, vector, set->csr_text));
    }
    rap_vector_destroy(vector);
    rap_dense_destroy(dense);
    rap_matrix_destroy(matrix);
}

static void require_values(const file_set *set, const char *path, const void *values, int64_t count)
{
    require(memcmp(values, set->sample->values, (size_t)count * set->sample->value_bytes) == 0,
            path, "the values differ");
}

static void read_sparse(const file_set *set, const char *path, const rap_file_options *options)
{
    rap_matrix *matrix = NULL;
    rap_csr csr = {.struct_size = sizeof csr};
    check(set, path, rap_matrix_read(set->ctx, path, options, &matrix));
    check(set, path, rap_matrix_get_csr(matrix, &csr));
    require(csr.rows == ROWS && csr.cols == COLS && csr.nnz == NNZ, path, "the shape differs");
    require(memcmp(csr.row_offsets, offsets, sizeof offsets) == 0 &&
                memcmp(csr.columns, columns, sizeof columns) == 0,
            path, "the pattern differs");
    require_values(set, path, csr.values, NNZ);
    rap_matrix_destroy(matrix);
}

static void read_dense(const file_set *set, const char *path, const rap_file_options *options,
                       int64_t rows, int64_t cols)
{
    rap_dense *dense = NULL;
    rap_array array = {.struct_size = sizeof array};
    check(set, path, rap_dense_read(set->ctx, path, options, &dense));
    check(set, path, rap_dense_get_array(dense, &array));
    require(array.rows == rows && array.cols == cols, path, "the shape differs");
    require_values(set, path, array.values, rows * cols);
    rap_dense_destroy(dense);
}

static void read_set(const file_set *set)
{
    const rap_file_options options = {.struct_size = sizeof options,
                                      .value_type = set->sample->type};
    read_sparse(set, set->sparse, &options);
    read_dense(set, set->dense, &options, ROWS, NNZ / ROWS);
    if (set->sample->is_real) {
        read_sparse(set, set->csr_text, &options);
        read_dense(set, set->csr_text, &options, COLS, 1);
    }
}

static file_set name_files(rap_context *ctx, const sample *s, const char *suffix)
{
    file_set set = {.ctx = ctx, .sample = s};
    (void)snprintf(set.sparse, sizeof set.sparse, "%s-sparse.mtx%s", s->name, suffix);
    (void)snprintf(set.dense, sizeof set.dense, "%s-dense.mtx%s", s->name, suffix);
    (void)snprintf(set.csr_text, sizeof set.csr_text, "%s.csr%s", s->name, suffix);
    return set;
}

int main(int argc, char **argv)
{
    const bool is_writing = argc == 2 && strcmp(argv[1], "write") == 0;
    require(is_writing || (argc == 2 && strcmp(argv[1], "read") == 0), argv[0],
            "choose write or read");
    const rap_context_options options = {.struct_size = sizeof options, .backend = RAP_BACKEND_CPU};
    rap_context *ctx = NULL;
    require(rap_context_create_with(&options, &ctx) == RAP_SUCCESS, argv[0], "there is no context");
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        for (int is_compressed = 0; is_compressed <= 1; is_compressed++) {
            const file_set set = name_files(ctx, &samples[i], is_compressed ? ".gz" : "");
            (is_writing ? write_set : read_set)(&set);
        }
    }
    rap_context_destroy(ctx);
    return EXIT_SUCCESS;
}
