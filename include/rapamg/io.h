/* Matrices in files, and the comparison of two matrices.
 *
 * Files are Matrix Market, CSR text, PETSc's binary format or, for a vector, a plain list of
 * numbers. Each may be compressed with gzip; docs/formats.md defines them.
 * Numbers are read and written the same way in every locale. zlib's buffers, under 1 MB for an open
 * file, come from malloc and not from the context's allocator. */
#ifndef RAPAMG_IO_H
#define RAPAMG_IO_H

#include <rapamg/dense.h>
#include <rapamg/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reading. What is read lives in the back end's memory. A sparse matrix has sorted rows, with
 * symmetry expanded, duplicates summed and explicit zeros kept. A dense one is column-major, and
 * zero where the file has no entry; with one column it is a vector.
 *
 * RAP_ERROR_FORMAT comes with the file, the place and the cause. RAP_ERROR_OVERFLOW means that a
 * size does not fit the index type, or a value the value type. */

typedef struct rap_file_options {
    size_t struct_size;
    /* A real file may be read as complex. The reverse is RAP_ERROR_TYPE_MISMATCH. */
    rap_value_type value_type;
    rap_index_type index_type;
    /* CSR text only. Default: the vector's length, else the largest index + 1. RAP_NONE: 0. */
    int64_t cols;
} rap_file_options;

RAP_API rap_status rap_matrix_read(rap_context *ctx, const char *path,
                                   const rap_file_options *options, rap_matrix **matrix);

/* Matrix Market in array or coordinate form, the vector of CSR text, or a plain list. Of a PETSc
 * file: the vector that comes with a matrix, else the matrix, else all vectors as columns. */
RAP_API rap_status rap_dense_read(rap_context *ctx, const char *path,
                                  const rap_file_options *options, rap_dense **dense);

/* Reading in two stages: to learn first whether a file is complex, to name its format, or to get
 * the vector that comes with a matrix. The file is read once from start to end, so it may be a
 * pipe. */
typedef struct rap_file rap_file;

typedef enum rap_format {
    /* PETSc's if the file starts with a class id of PETSc; Matrix Market if it starts with that
     * banner or is named *.mtx[.gz]; else CSR text.
     * A plain list is reported as one of the last two, and rap_file_read_dense reads it. */
    RAP_FORMAT_AUTO = 0,
    RAP_FORMAT_MATRIX_MARKET = 1,
    RAP_FORMAT_CSR_TEXT = 2,
    /* PETSc's binary format, which is only read. It does not record whether values are complex, so
     * that is inferred, or given by one of the next two. All three are reported as this one. */
    RAP_FORMAT_PETSC = 3,
    RAP_FORMAT_PETSC_REAL = 4,
    RAP_FORMAT_PETSC_COMPLEX = 5
} rap_format;

typedef struct rap_file_report {
    size_t struct_size;
    rap_format format; /* never AUTO */
    int32_t is_complex;
} rap_file_report;

/* Opens the file and reads its header. A PETSc file is read whole, and held in memory. */
RAP_API rap_status rap_file_open(rap_context *ctx, const char *path, rap_format format,
                                 rap_file **file);
RAP_API void rap_file_destroy(rap_file *file);

RAP_API rap_status rap_file_get_report(const rap_file *file, rap_file_report *report);

/* One of these two, once, reads the rest. `vector` may be NULL; *vector is NULL unless the file is
 * CSR text or PETSc's, with a vector. */
RAP_API rap_status rap_file_read_matrix(rap_file *file, const rap_file_options *options,
                                        rap_matrix **matrix, rap_vector **vector);
RAP_API rap_status rap_file_read_dense(rap_file *file, const rap_file_options *options,
                                       rap_dense **dense);

/* Writing. Values read back to the same bits, and a path that ends in .gz is compressed. A failed
 * write leaves an existing file as it was. A symbolic link is followed; a pipe or a device, such as
 * /dev/stdout, is written to directly. */

/* Matrix Market, in general coordinate form, and in general array form. */
RAP_API rap_status rap_matrix_write(const rap_matrix *matrix, const char *path);
RAP_API rap_status rap_dense_write(const rap_dense *dense, const char *path);

/* CSR text, which holds real values only. `vector` may be NULL; else it has the matrix's value type
 * and a value for each of its columns. */
RAP_API rap_status rap_matrix_write_csr_text(const rap_matrix *matrix, const rap_vector *vector,
                                             const char *path);

/* Comparison. Entries a and b agree if |a - b| <= absolute + relative * max(|a|, |b|). A missing
 * entry is zero. NaN agrees with nothing, and an infinity only with itself. */

typedef struct rap_compare_options {
    size_t struct_size;
    double absolute_tolerance; /* default 1e-9. RAP_NONE: 0 */
    double relative_tolerance; /* likewise */
} rap_compare_options;

typedef struct rap_compare_report {
    size_t struct_size;
    int64_t differences; /* entries that do not agree; 0 if the matrices are equal */
    int64_t row;         /* of the first difference in row order, from 0; -1 if there is none */
    int64_t col;
    double a[2]; /* the two entries there, as (real, imaginary) */
    double b[2];
    char description[256]; /* the same in words, or "" */
} rap_compare_report;

/* The matrices have the same shape, and any value and index types. That they differ is no error. */
RAP_API rap_status rap_matrix_compare(const rap_matrix *a, const rap_matrix *b,
                                      const rap_compare_options *options,
                                      rap_compare_report *report);

#ifdef __cplusplus
}
#endif
#endif
