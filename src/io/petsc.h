/* PETSc's binary format, as MatView and VecView write it. */
#ifndef RAP_IO_PETSC_H
#define RAP_IO_PETSC_H

#include "io/source.h"
#include "io/triplets.h"

#include <rapamg/io.h>

/* A matrix, or a vector as one column. The arrays are big-endian, and lie in the source's bytes. */
typedef struct rap_petsc_object {
    bool is_vector;
    int64_t rows, cols, entries;
    const char *lengths, *columns; /* NULL for a vector, and in the dense form */
    const char *values;            /* NULL if there is no such object */
} rap_petsc_object;

typedef struct rap_petsc_file {
    rap_context *ctx;
    const char *path, *start, *end;
    size_t index_size, scalar_size;
    bool is_complex;
    rap_petsc_object matrix, vector; /* the first of each */
    int64_t vector_count;
} rap_petsc_file;

bool rap_has_petsc_class(rap_bytes first);

/* Takes the whole file into memory, because only what follows the values tells their type. */
rap_status rap_open_petsc(rap_source *source, rap_format format, rap_petsc_file *file);

/* `vector` may be NULL, and stays empty if the file has none. */
rap_status rap_read_petsc_matrix(const rap_petsc_file *file, rap_entry_list *triplets,
                                 rap_list *vector);

/* The vector that comes with a matrix, else the matrix, else all vectors as columns. */
rap_status rap_read_petsc_dense(const rap_petsc_file *file, rap_entry_list *triplets);

#endif
